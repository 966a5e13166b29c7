// `npm run demo`: Tender on a throwaway home that real Codex has left wedged. It needs no account.
import { join } from 'node:path'
import { ensureRuntime } from '../launcher/electron.js'
import { packageRoot } from '../launcher/runtime-folder.js'
import { cleanUp } from '../test/support/clean-up.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import { writeSampleHistory } from '../test/support/sample-history.ts'
import { stubModel } from '../test/support/stub-model.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { wedge } from '../test/support/wedge.ts'
import { hasDisplay } from './display.ts'
import { installingPackages } from './install-packages.js'
import { requireStep, runScript, runStep, throwIfInterrupted } from './lifetime.js'

/** Enough history for the progress bar to be seen moving. */
const HISTORY = { conversations: 1000, bytesEach: 200_000 }
/** In the window, time to open a Codex pane and read its card. */
const LEASE_SECONDS = { window: 30, terminal: 8 }
const DESKTOP_SESSION = /^(WAYLAND_DISPLAY|XDG_(RUNTIME_DIR|SESSION_TYPE|CURRENT_DESKTOP)|DBUS_SESSION_BUS_ADDRESS)$/
const ANSWER = 'Hello from the demo’s loopback model. This Codex is real, and its history index is whole again.'

const tender = join(packageRoot, 'bin', 'tender.js')

async function wedgedHome(leaseSecondsLeft: number) {
  console.log(
    `Writing ${HISTORY.conversations} conversations to a throwaway home, and killing Codex as it indexes them…`,
  )
  const home = codexHome({ ...HISTORY, model: await stubModel({ answer: ANSWER }) })
  writeSampleHistory(home)
  await wedge(home, { leaseSecondsLeft })
  console.log(`The home is wedged. Codex's 15-minute wait is cut to ${leaseSecondsLeft} seconds for the demo.`)
  const env = { ...home.env, TENDER_CODEX: currentCodex.binary, TENDER_DATA_DIR: tempFolder(), TMPDIR: tempFolder() }
  return { cwd: home.project, env }
}

async function inWindow(): Promise<number> {
  const { kind } = await installingPackages(ensureRuntime)
  throwIfInterrupted()
  const { cwd, env } = await wedgedHome(LEASE_SECONDS.window)
  const session = Object.fromEntries(Object.entries(process.env).filter(([name]) => DESKTOP_SESSION.test(name)))
  console.log(
    'Open a Codex pane, and watch it recover. Search History for "upload retry". Quit Tender to end the demo.',
  )
  const args = [tender, 'open', cwd, ...process.argv.slice(2)]
  return runStep(process.execPath, args, { env: { ...env, ...session, TENDER_RUNTIME: kind } })
}

async function inTerminal(): Promise<number> {
  console.log('With no display, the demo plays in this terminal.')
  const options = await wedgedHome(LEASE_SECONDS.terminal)
  console.log('\n$ tender status')
  await runStep(process.execPath, [tender, 'status'], options)
  for (const command of ['history search upload retry', 'recover', 'status']) {
    console.log(`\n$ tender ${command}`)
    await requireStep(process.execPath, [tender, ...command.split(' ')], options)
  }
  return 0
}

await runScript(() => (hasDisplay ? inWindow() : inTerminal()).finally(cleanUp))
