import { constants } from 'node:os'
import { join } from 'node:path'
import type { Exit } from '../shared/processes.ts'
import { SETTINGS_FILE, SETTINGS_FORMAT } from '../shared/settings.ts'
import { indexNotice } from '../shared/words/index-notices.ts'
import { TERMINAL } from '../shared/words/stand-by.ts'
import type { Home } from '../main/codex/home.ts'
import type { Command } from '../main/hosts/host.ts'
import { inThisTerminal } from '../main/process/spawners.ts'
import { readStored } from '../main/process/stored-file.ts'
import { opensIndex, sqliteOverrideIn } from '../main/recovery/codex-arguments.ts'
import { codexCommand } from '../main/recovery/codex-command.ts'
import type { Recovery } from '../main/recovery/recovery.ts'
import { StandBys } from '../main/recovery/stand-by/stand-bys.ts'
import { approachGate, type Gate } from '../main/recovery/start-gate.ts'
import { type Context, EXIT, locateForCodex, logToStderr, openRecovery } from './context.ts'
import { showProgress } from './progress-display.ts'
import { noticeText } from './status-report.ts'

export interface CodexOptions {
  now?: boolean
}

export async function codex(context: Context, args: string[], options: CodexOptions): Promise<number> {
  const recovery = await openRecovery(context)
  const home = await locateForCodex(recovery, { sqliteOverride: sqliteOverrideIn(args) })
  const cwd = process.cwd()
  if (!opensIndex(args)) {
    return statusOf(await runHere(recovery, home, { file: await recovery.findCodex(home), args, cwd, env: home.env }))
  }

  const standBys = new StandBys(recovery)
  standBys.endWith(context.shutdown)
  const gate = await approachGate(recovery, home, { retry: true })
  const standBy = options.now && !gate.supervisor.isOpen ? await standBys.create(gate) : null
  if (standBy) logToStderr(TERMINAL.onStandBy)
  else if (!(await waitAt(gate))) return EXIT.failed

  const settings = await readStored(join(recovery.run.dataFolder, SETTINGS_FILE), SETTINGS_FORMAT)
  const sharedDaemon = settings.kind === 'found' && settings.value.sharedDaemon
  const exit = await runHere(recovery, home, codexCommand(gate, { args, cwd, standBy, sharedDaemon }), standBy?.id)
  if (standBy) await standBys.release(standBy)
  if (await gate.supervisor.leaveClaimant()) logToStderr(TERMINAL.claimantLeft)
  return statusOf(exit)
}

/** False if the supervisor gives up. */
async function waitAt({ supervisor }: Gate): Promise<boolean> {
  if (supervisor.isOpen) return true
  const stopShowing = showProgress(supervisor)
  await supervisor.until(() => supervisor.isOpen || supervisor.status.phase === 'gave-up')
  stopShowing()
  const { status } = supervisor
  if (status.failure) console.error(`${noticeText(indexNotice(status, Date.now()))}\n${status.failure.detail}`)
  return supervisor.isOpen
}

async function runHere({ run }: Recovery, { host, key }: Home, command: Command, standBy?: string): Promise<Exit> {
  const spec = { host, command, role: 'terminal', subject: key, label: 'Codex', standBy } as const
  return (await run.children.start(spec, inThisTerminal())).child.ended
}

function statusOf({ code, signal }: Exit): number {
  return code ?? 128 + constants.signals[signal as NodeJS.Signals]
}
