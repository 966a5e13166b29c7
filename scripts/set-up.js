// Takes a fresh clone to a built app. It runs on the system's Node, before the project's own is installed.
import { existsSync, lstatSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { requireStep, runScript } from './lifetime.js'
import { packageRoot, SetUpError } from '../launcher/runtime-folder.js'
import { npmCommand } from '../launcher/programs.js'

/** This is also the `prepare` script, which npm calls from inside the installation that this one starts. */
const INSTALLING = 'TENDER_SET_UP_INSTALLING'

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

async function installDependencies() {
  console.error('Installing dependencies…')
  // While preparing `npm install --global GIT_URL`, npm hands that flag down, and so has installed nothing here.
  const here = ['--global=false', `--prefix=${packageRoot}`]
  // npm would warn of each tool that wants a newer Node than the system's, though they run on the project's own.
  const install = npmCommand('install', ...here, '--no-save', '--include=dev', '--loglevel=error')
  await requireStep(...install, { cwd: packageRoot, env: { ...process.env, [INSTALLING]: '1' } })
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
  if (!dependenciesAreInstalled()) await installDependencies()
  const build = [join(modules, 'electron-vite/bin/electron-vite.js'), 'build', '--logLevel=warn']
  await requireStep(join(modules, 'node', 'bin', 'node'), build, { cwd: packageRoot })
  return 0
})
