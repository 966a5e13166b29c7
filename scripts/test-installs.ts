// `npm run test:installs`: installs Tender outside the checkout in each way that a Linux user can, and checks each
// copy. Installing needs the registry, so only the checks pass through the gate.
// With arguments, it checks the apps that installers have put in place instead: each is the path of one's `tender`.
import { cpSync, globSync, mkdirSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { runQuietly } from '../launcher/programs.js'
import { packageRoot } from '../launcher/runtime-folder.js'
import { cleanUp } from '../test/support/clean-up.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { requireStep, runScript, runStep } from './lifetime.js'
import { userEnvironment } from './user-environment.ts'

/** The `tender` of each copy, by a name for it. */
interface Copies {
  packaged: Record<string, string>
  fromNpm: Record<string, string>
  /** The folder of a copy that npm installed as it would on Windows on Arm. It cannot run here. */
  forWindows?: string
}

const installs = tempFolder('tender-installs-')
/** With the project's own Node off PATH, npm and `tender` run on the system's. */
const asUser = { cwd: installs, env: userEnvironment(process.env) }

/** dpkg gets a root of its own, and a copy of this system's list of packages against which to check the dependencies. */
async function installDeb(): Promise<string> {
  const [built, root] = [join(installs, 'built'), join(installs, 'root')]
  const env = { ...process.env, ELECTRON_BUILDER_COMPRESSION_LEVEL: '0' }
  await requireStep(process.execPath, ['scripts/package.ts', '--linux', 'dir', `-c.directories.output=${built}`], {
    env,
  })
  for (const folder of ['info', 'updates']) mkdirSync(join(root, 'var/lib/dpkg', folder), { recursive: true })
  cpSync('/var/lib/dpkg/status', join(root, 'var/lib/dpkg/status'))
  const options = [
    `--root=${root}`,
    `--log=${join(root, 'log')}`,
    '--force-not-root',
    '--force-bad-path',
    '--no-triggers',
  ]
  // It warns of each package of the copied list, whose files it does not have.
  await runQuietly('dpkg', [...options, '--install', ...globSync(join(built, '*.deb'))])
  rmSync(built, { recursive: true })
  return join(root, 'usr/bin/tender')
}

async function npmInstall(name: string, ...source: string[]): Promise<string> {
  const args = [
    'install',
    '--global',
    '--install-links',
    '--prefix',
    join(installs, name),
    '--loglevel=error',
    ...source,
  ]
  await requireStep('npm', args, asUser)
  return join(installs, name, 'bin/tender')
}

async function installTarball(): Promise<string> {
  // Its `prepare` script would build again, and take `out/` from under the tests that run beside this.
  await requireStep('npm', ['pack', packageRoot, '--ignore-scripts', '--loglevel=error'], asUser)
  const tender = await npmInstall('tarball', globSync(join(installs, '*.tgz')).join())
  // An installed copy sets itself up on first use, which needs the registry too.
  const setUp = `await (await import('./tarball/lib/node_modules/tender/launcher/electron.js')).ensureRuntime()`
  await requireStep('node', ['--input-type=module', '--eval', setUp], asUser)
  return tender
}

async function installFromGit(): Promise<string> {
  const tender = await npmInstall('git', `git+${pathToFileURL(packageRoot)}`)
  // The same set-up a second time would prove nothing new.
  const runtimeOf = (name: string) => join(installs, name, 'lib/node_modules/tender/.runtime')
  cpSync(runtimeOf('tarball'), runtimeOf('git'), { recursive: true })
  return tender
}

async function installForWindows(): Promise<string> {
  await npmInstall('windows', '--os=win32', '--cpu=arm64', '--ignore-scripts', ...globSync(join(installs, '*.tgz')))
  return join(installs, 'windows/lib/node_modules/tender')
}

async function copiesToCheck(given: string[]): Promise<Copies> {
  if (given.length > 0) return { packaged: Object.fromEntries(given.map((path) => [path, resolve(path)])), fromNpm: {} }
  return {
    packaged: { 'the deb': await installDeb() },
    fromNpm: { 'a copy from the npm tarball': await installTarball(), 'a copy from a git URL': await installFromGit() },
    forWindows: await installForWindows(),
  }
}

async function installAndCheck(): Promise<number> {
  const copies = await copiesToCheck(process.argv.slice(2))
  const vitest = ['scripts/gate/main.ts', 'node_modules/vitest/vitest.mjs', 'run', '--mode=installs']
  const env = { ...process.env, TENDER_TEST_INSTALLS: JSON.stringify(copies), TENDER_TEST_USER_PATH: asUser.env.PATH }
  return runStep(process.execPath, vitest, { env })
}

await runScript(() => installAndCheck().finally(cleanUp))
