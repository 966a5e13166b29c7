// Takes a fresh clone to a built app. It runs on the system's Node, before the project's own is installed.
// With --tests it also installs the programs that only tests run.
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { npmCommand, runQuietly } from '../launcher/programs.js'
import { packageRoot, SetUpError } from '../launcher/runtime-folder.js'
import { requireStep, runScript } from './lifetime.js'

/** This is also the `prepare` script, which npm calls from inside the installation that this one starts. */
const INSTALLING = 'TENDER_SET_UP_INSTALLING'

const TEST_PROGRAMS = join(packageRoot, 'test', 'programs')

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  return existsSync(lockFile) ? JSON.parse(readFileSync(lockFile, 'utf8')).packages : {}
}

/** @param {string} folder Holds a package.json and its lock file. */
function dependenciesAreInstalled(folder) {
  const modules = join(folder, 'node_modules')
  // A linked folder belongs to another checkout, and npm would empty it.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return true
  const installed = packagesIn(join(modules, '.package-lock.json'))
  return Object.entries(packagesIn(join(folder, 'package-lock.json'))).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  )
}

/**
 * @param {string} folder
 * @param {string} what
 */
async function ensureDependencies(folder, what) {
  if (dependenciesAreInstalled(folder)) return
  console.error(`Installing ${what}…`)
  // While preparing `npm install --global GIT_URL`, npm hands that flag down, and so has installed nothing here.
  const here = ['--global=false', `--prefix=${folder}`]
  // npm would warn of each tool that wants a newer Node than the system's, though they run on the project's own.
  const install = npmCommand('install', ...here, '--no-save', '--include=dev', '--loglevel=error')
  await requireStep(...install, { cwd: folder, env: { ...process.env, [INSTALLING]: '1' } })
}

/** Without the flag, npm reports success and leaves `tender` as a link into a clone that it has deleted. */
function refuseBrokenGlobalInstall() {
  const { npm_config_global: global, npm_config_install_links: copies, _PACOTE_NO_PREPARE_: fromGit } = process.env
  if (fromGit && global === 'true' && copies !== 'true') {
    throw new SetUpError('To install Tender globally from git, npm needs one more flag: --install-links')
  }
}

await runScript(async () => {
  if (process.env[INSTALLING]) return 0
  refuseBrokenGlobalInstall()
  await ensureDependencies(packageRoot, 'dependencies')
  if (process.argv.includes('--tests')) await ensureDependencies(TEST_PROGRAMS, 'the programs that tests run')
  const modules = join(packageRoot, 'node_modules')
  const node = join(modules, 'node', 'bin', 'node')
  // Not as `postinstall`, which also runs where Tender is installed already built, without its build tools.
  await runQuietly(node, [join(modules, 'patch-package/index.js'), '--error-on-fail'], { cwd: packageRoot })
  const build = [join(modules, 'electron-vite/bin/electron-vite.js'), 'build', '--logLevel=warn']
  await requireStep(node, build, { cwd: packageRoot })
  return 0
})
