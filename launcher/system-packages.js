import { accessSync, constants } from 'node:fs'
import { delimiter, join } from 'node:path'
import { SetUpError } from './runtime-folder.js'
import { runQuietly } from './programs.js'

/** Debian 13 and Ubuntu 24.04 renamed two of them. These bring in all else that Electron links to. */
const ELECTRON_PACKAGES = ['libgtk-3-0t64 | libgtk-3-0', 'libasound2t64 | libasound2', 'libnss3', 'libgbm1']
const FONT_PACKAGE = 'fonts-dejavu-core'

/** @param {string} program */
export function isOnPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK)
      return true
    } catch {
      return false
    }
  })
}

/**
 * Makes sure that programs are on PATH.
 * @param {Record<string, string>} packageOf The Debian package of each program.
 */
export async function ensurePrograms(packageOf) {
  const missing = Object.entries(packageOf).filter(([program]) => !isOnPath(program))
  if (missing.length === 0) return
  await install(
    missing.map(([program]) => program),
    missing.map(([, name]) => name),
  )
}

/**
 * Makes sure that Linux has the libraries that an Electron executable links to.
 * @param {string} executable
 */
export async function ensureLibraries(executable) {
  if (process.platform !== 'linux') return
  const linked = await runQuietly('ldd', [executable], { env: { ...process.env, LC_ALL: 'C' } })
  const missing = new Set(linked.match(/\S+(?= => not found)/g))
  if (missing.size > 0) await install([...missing], [...ELECTRON_PACKAGES, FONT_PACKAGE])
}

/**
 * Installs as root, and gives anyone else the command.
 * @param {string[]} missing
 * @param {string[]} packages
 */
async function install(missing, packages) {
  const problem = `This system lacks ${missing.join(', ')}.`
  const wanted = packages.join(', ')
  if (!isOnPath('apt-get')) throw new SetUpError(`${problem} Install your system's packages for: ${wanted}`)
  if (process.getuid?.() !== 0) {
    throw new SetUpError(`${problem} To install:\n\n  sudo apt-get update && sudo apt-get satisfy '${wanted}'\n`)
  }
  console.error(`${problem} Installing…`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  await runQuietly('apt-get', ['update'], { env })
  await runQuietly('apt-get', ['satisfy', '--yes', '--no-install-recommends', wanted], { env })
}
