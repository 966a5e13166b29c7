// The test gate: `node scripts/gate/main.ts SCRIPT ARGS…` runs a Node script with a throwaway home, a short private
// temporary folder, a display, and only loopback. It fails if the script leaves a process or a temporary file behind.
// Before the script, `--not-root` runs it as an ordinary user, and `--in-memory` keeps those folders off the disk.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ensureRuntime } from '../../launcher/electron.js'
import { type Env, envWithHome } from '../../test/support/hermetic-env.ts'
import { installingPackages } from '../install-packages.js'
import { runScript, runStep, throwIfInterrupted } from '../lifetime.js'
import { reapLeakedProcesses } from './leaked-processes.ts'
import { hasOwnMounts, hasOwnNetwork, restartOnLoopback } from './loopback-only.ts'
import { asOrdinaryUser, type Step } from './not-root.ts'
import { type Display, ensureXvfb, needsVirtualDisplay, startVirtualDisplay } from './virtual-display.ts'

/** A socket's path holds about 100 bytes, and the user's own temporary folder may take most of them. */
const SHORT_ROOT = process.platform === 'win32' ? tmpdir() : '/tmp'

/** A process that is already on its way out, such as a guardian, is no leak. */
const SETTLE_MS = 2000

const LEAKS_SHOWN = 20

const option = ['--not-root', '--in-memory'].find((name) => name === process.argv[2])

/** Fetches what the run needs while there is still a network. */
async function prepare(): Promise<void> {
  process.env.TENDER_RUNTIME = (await installingPackages(ensureRuntime)).kind
  if (needsVirtualDisplay) await ensureXvfb()
  throwIfInterrupted()
  await restartOnLoopback()
  console.error('There is no network namespace here, so outside requests are sent to a closed proxy instead.')
}

async function runWatched(root: string, display?: Display): Promise<number> {
  const token = randomUUID()
  const [home, temporary, compiled] = [join(root, 'h'), join(root, 't'), join(root, 'compiled')]
  for (const folder of [home, temporary, compiled]) mkdirSync(folder)
  const env: Env = { ...envWithHome(home), TMPDIR: temporary, TEMP: temporary, TMP: temporary, TENDER_TEST_RUN: token }
  if (display) Object.assign(env, { DISPLAY: display.name, TENDER_TEST_VIRTUAL_DISPLAY: '1' })
  // Tools would otherwise keep their caches in the temporary folder, where they would count as leaks.
  Object.assign(env, { NODE_COMPILE_CACHE: compiled, PWTEST_CACHE_DIR: join(root, 'cache') })

  const step: Step = { command: [process.execPath, ...process.argv.slice(option ? 3 : 2)], cwd: process.cwd(), env }
  const {
    command: [file, ...args],
    ...options
  } = option === '--not-root' ? asOrdinaryUser(step, root) : step

  const [outcome] = await Promise.allSettled([runStep(file, args, options)])
  const settleMs = outcome.status === 'fulfilled' ? SETTLE_MS : 0
  const processes = await reapLeakedProcesses(token, { spared: display?.pid, settleMs })
  if (outcome.status === 'rejected') throw outcome.reason

  // What a folder holds tells more of who left it than its random name does.
  const files = readdirSync(temporary, { recursive: true, encoding: 'utf8' }).slice(0, LEAKS_SHOWN)
  for (const command of processes) console.error(`Leaked process: ${command}`)
  for (const name of files) console.error(`Leaked file: ${join(temporary, name)}`)
  return outcome.value || (processes.length + files.length > 0 ? 1 : 0)
}

/** Tests that run git are a quarter faster on a tmpfs. */
async function runInMemory(root: string, display?: Display): Promise<number> {
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'mode=700', 'tmpfs', root])
  return runWatched(root, display).finally(() => execFileSync('umount', ['--lazy', root]))
}

await runScript(async () => {
  if (!hasOwnNetwork) await prepare()
  const display = needsVirtualDisplay ? await startVirtualDisplay() : undefined
  try {
    const root = realpathSync.native(mkdtempSync(join(SHORT_ROOT, 'gate')))
    const run = option === '--in-memory' && hasOwnMounts ? runInMemory : runWatched
    return await run(root, display).finally(() => rmSync(root, { recursive: true, force: true }))
  } finally {
    await display?.stop()
  }
})
