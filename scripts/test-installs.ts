// `npm run test:installs`: installs Tender outside the checkout in each way that a Linux user can, and checks each
// copy. Installing needs the registry, so only the checks pass through the gate.
import { cpSync, globSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { cleanUp } from '../test/support/clean-up.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { requireStep, runScript, runStep } from './lifetime.js'
import { packageRoot } from '../launcher/runtime-folder.js'
import { userEnvironment } from './user-environment.ts'

const installs = tempFolder('tender-installs-')
/** With the project's own Node off PATH, npm and `tender` run on the system's. */
const asUser = { cwd: installs, env: userEnvironment(process.env) }

async function unpackPackage(): Promise<void> {
  const [built, unpacked] = [join(installs, 'built'), join(installs, 'package')]
  await requireStep(process.execPath, ['scripts/package.ts', '--linux', 'tar.gz', `-c.directories.output=${built}`])
  mkdirSync(unpacked)
  await requireStep('tar', ['-xzf', ...globSync(join(built, '*.tar.gz')), '-C', unpacked, '--strip-components=1'])
  rmSync(built, { recursive: true })
}

function npmInstall(name: string, source: string): Promise<void> {
  const args = ['install', '--global', '--install-links', '--prefix', join(installs, name), '--loglevel=error', source]
  return requireStep('npm', args, asUser)
}

async function installTarball(): Promise<void> {
  await requireStep('npm', ['pack', packageRoot, '--loglevel=error'], asUser)
  await npmInstall('tarball', globSync(join(installs, '*.tgz')).join())
  // An installed copy sets itself up on first use, which needs the registry too.
  const setUp = `await (await import('./tarball/lib/node_modules/tender/launcher/electron.js')).ensureRuntime()`
  await requireStep('node', ['--input-type=module', '--eval', setUp], asUser)
}

async function installFromGit(): Promise<void> {
  await npmInstall('git', `git+${pathToFileURL(packageRoot)}`)
  // The same set-up a second time would prove nothing new.
  const runtimeOf = (name: string) => join(installs, name, 'lib/node_modules/tender/.runtime')
  cpSync(runtimeOf('tarball'), runtimeOf('git'), { recursive: true })
}

async function installAndCheck(): Promise<number> {
  await unpackPackage()
  await installTarball()
  await installFromGit()
  const vitest = ['scripts/gate/main.ts', 'node_modules/vitest/vitest.mjs', 'run', '--mode=installs']
  const env = { ...process.env, TENDER_TEST_INSTALLS: installs, TENDER_TEST_USER_PATH: asUser.env.PATH }
  return runStep(process.execPath, vitest, { env })
}

await runScript(() => installAndCheck().finally(cleanUp))
