// Takes a fresh clone to a built app. It runs on the system's Node, before the project's own is installed.
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { requireStep, runScript } from './lifetime.js'
import { packageRoot } from './runtime/folder.js'
import { npmCommand } from './runtime/programs.js'

const modules = join(packageRoot, 'node_modules')

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {}
}

function dependenciesAreInstalled() {
  // A linked folder belongs to another checkout, and npm would empty it.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return true
  const installed = packagesIn(join(modules, '.package-lock.json'))
  return Object.entries(packagesIn(join(packageRoot, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  )
}

await runScript(async () => {
  const inRoot = { cwd: packageRoot }
  if (!dependenciesAreInstalled()) {
    console.error('Installing dependencies…')
    // npm would warn of each tool that wants a newer Node than the system's, though they run on the project's own.
    await requireStep(...npmCommand('install', '--no-save', '--include=dev', '--loglevel=error'), inRoot)
  }
  const node = join(modules, 'node', 'bin', 'node')
  await requireStep(node, [join(modules, 'electron-vite/bin/electron-vite.js'), 'build', '--logLevel=warn'], inRoot)
  return 0
})
