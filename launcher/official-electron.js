import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { npmCommand, runQuietly } from './programs.js'
import { makeAtomically, packageRoot, runtimeFolder, SetUpError } from './runtime-folder.js'

/** @type {string} */
const version = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).devDependencies.electron

// Electron is a development dependency, as installers bring their own. A copy installed by npm fetches it on first use.
const inCheckout = join(packageRoot, 'node_modules', 'electron')
const fetched = join(runtimeFolder, `electron-${version}`)
const electronPackage = existsSync(inCheckout) ? inCheckout : join(fetched, 'node_modules', 'electron')

/** The executable, if it has been downloaded. Asking the package itself would start the download. */
export function findOfficial() {
  const pointer = join(electronPackage, 'path.txt')
  const executable = existsSync(pointer) && join(electronPackage, 'dist', readFileSync(pointer, 'utf8'))
  return executable && existsSync(executable) ? executable : undefined
}

/** Returns the executable. */
export async function installOfficial() {
  if (!process.features.require_module) {
    throw new SetUpError(`Electron's installer needs Node 20.19, or 22.12 or later, and this is ${process.version}.`)
  }
  console.error(`Downloading Electron ${version}…`)
  return download().catch((error) => {
    const advice = 'If GitHub is out of reach, set ELECTRON_MIRROR to a mirror of its downloads.'
    throw new SetUpError(`Electron ${version} could not be downloaded. ${error.message}\n${advice}`, {
      cause: error.cause,
    })
  })
}

async function download() {
  if (!existsSync(electronPackage)) {
    await makeAtomically(fetched, async (scratch) => {
      const prefix = join(scratch, 'electron')
      await runQuietly(...npmCommand('install', '--global=false', '--prefix', prefix, `electron@${version}`))
      return prefix
    })
  }
  await runQuietly(process.execPath, [join(electronPackage, 'install.js')])
  return join(electronPackage, 'dist', readFileSync(join(electronPackage, 'path.txt'), 'utf8'))
}
