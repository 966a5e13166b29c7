import type { Command } from '../../hosts/host.ts'
import { withoutFeature, withSettings } from '../home/codex-arguments.ts'
import { sqliteHomeArguments } from '../home/home.ts'
import type { Gate } from './start-gate.ts'

/** The title gives a spinner, and the conversation's id and name. Tender knows better than Codex whether a pane is being watched. */
const PANE_SIGNALS = [
  'tui.terminal_title=["spinner","session-id","thread-title"]',
  'tui.notifications=true',
  'tui.notification_method="osc9"',
  'tui.notification_condition="always"',
].flatMap((setting) => ['-c', setting])

/** What a command needs to know of a stand-by. */
export interface StandByIndex {
  /** The SQLite folder, on the home's host. */
  folder: string
  /** Whether a Codex that the agent starts is pointed at it too. */
  lentToTools: boolean
}

export interface CodexStart {
  args: string[]
  cwd: string
  standBy?: StandByIndex | null
  sharedDaemon?: boolean
  pane?: boolean
}

/** The command for a Codex that has passed the gate, or that runs on a stand-by. */
export function codexCommand(gate: Gate, { args, cwd, standBy, sharedDaemon = false, pane }: CodexStart): Command {
  // Any one of the signals would keep Codex embedded, so the shared daemon goes without them.
  const signalling = pane && (standBy || !sharedDaemon) ? withSettings(args, PANE_SIGNALS) : args
  const placed = standBy ? onStandBy(signalling, standBy) : withSettings(signalling, realIndex(gate, sharedDaemon))
  return { file: gate.executable, args: placed, cwd, env: gate.home.env }
}

/**
 * The arguments that keep Codex on the index that was checked. Naming the index keeps Codex embedded. `--no-daemon`
 * would too, but older versions reject it.
 */
function realIndex({ home, supervisor }: Gate, sharedDaemon: boolean): string[] {
  const asItIs = sharedDaemon || supervisor.status.verdict.state === 'unsupported'
  return asItIs && !home.overridden ? [] : sqliteHomeArguments(home.sqliteHome)
}

/**
 * The arguments that put Codex on a stand-by. Codex itself must not get CODEX_SQLITE_HOME: it would start the home's
 * shared daemon on the stand-by.
 */
export function onStandBy(args: string[], { folder, lentToTools }: StandByIndex): string[] {
  const forTools = ['-c', `shell_environment_policy.set.CODEX_SQLITE_HOME=${JSON.stringify(folder)}`]
  const settings = [...sqliteHomeArguments(folder), ...(lentToTools ? forTools : [])]
  // The memories feature deletes the summary of every conversation that its index does not have.
  return withoutFeature(withSettings(args, settings), 'memories')
}
