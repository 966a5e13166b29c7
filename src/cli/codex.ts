import { resolve } from 'node:path'
import { indexNotice } from '../shared/words/index-notices.ts'
import { TERMINAL } from '../shared/words/stand-by.ts'
import { opensIndex, resumedIn, sqliteOverrideIn } from '../main/recovery/codex-arguments.ts'
import { codexCommand } from '../main/recovery/codex-command.ts'
import { StandBys } from '../main/recovery/stand-by/stand-bys.ts'
import { approachGate, type Gate } from '../main/recovery/start-gate.ts'
import { admitTo } from '../main/workspaces/seal.ts'
import { type Context, EXIT, locateForCodex, logToStderr, openRecovery } from './context.ts'
import { printReport, unlessGivenUp } from './hand-back.ts'
import { endLike, runInTerminal } from './in-terminal.ts'
import { showProgress } from './progress-display.ts'
import { noticeText } from './status-report.ts'

export interface CodexOptions {
  now?: boolean
}

export async function codex(context: Context, args: string[], options: CodexOptions): Promise<number> {
  const { shutdown } = context
  const recovery = await openRecovery(context)
  const { run } = recovery
  const cwd = process.cwd()
  const home = await locateForCodex(recovery, { sqliteOverride: overrideOf(args) })
  // On record with its folder, so that a worktree is not deleted from under it or from under what it detaches.
  const place = { hostId: home.host.id, path: await home.host.realPath(cwd) }
  const spec = { host: home.host, subject: home.key, label: 'Codex', workspace: place.path, admit: admitTo(run, place) }
  if (!opensIndex(args)) {
    const command = { file: await recovery.findCodex(home), args, cwd, env: home.env }
    return endLike(await runInTerminal(run.children, { ...spec, command }), shutdown)
  }

  const standBys = new StandBys(recovery).on('report', printReport)
  standBys.endWith(shutdown)
  const [gate] = await Promise.all([approachGate(recovery, home, { retry: true }), run.sweep()])
  const { supervisor } = gate
  // On a ready index only a first start is in the way. It is short, and may yet find damage.
  if (options.now && supervisor.status.verdict.state === 'ready')
    await supervisor.until(() => supervisor.isOpen || supervisor.status.failure !== null)
  const standBy = options.now && !supervisor.isOpen ? await standBys.create(gate) : null
  if (standBy) logToStderr(TERMINAL.onStandBy)
  const passed = standBy ? args : await unlessGivenUp(supervisor, (signal) => pass(gate, standBys, args, signal))
  if (passed === null) {
    const { status } = supervisor
    console.error([noticeText(indexNotice(status, Date.now())), status.failure?.detail].filter(Boolean).join('\n'))
    return EXIT.failed
  }

  const { sharedDaemon } = await context.settings()
  const command = codexCommand(gate, { args: passed, cwd, standBy, sharedDaemon })
  const exit = await runInTerminal(run.children, { ...spec, command, standBy: standBy?.id })
  if (standBy && !shutdown.begun) {
    // Whatever goes wrong from here on, the status is Codex's.
    await standBys
      .release(standBy)
      .then(() => afterStandBy(gate, standBys))
      .catch((error: unknown) => logToStderr(TERMINAL.handBackLater, error))
  }
  return endLike(exit, shutdown)
}

/** Codex takes a relative folder on its command line from where it is started. */
function overrideOf(args: string[]): string | undefined {
  const folder = sqliteOverrideIn(args)
  return folder === undefined || /^~($|[\\/])/.test(folder) ? folder : resolve(folder)
}

/** Waits for the index, and for earlier work to be in it. Gives the arguments with which to go on. */
async function pass(gate: Gate, standBys: StandBys, args: string[], signal: AbortSignal): Promise<string[]> {
  if (!gate.supervisor.isOpen) await gate.opened(signal).finally(showProgress(gate.supervisor))
  await standBys.handBack(gate.home, signal)
  const resumed = resumedIn(args)
  if (resumed === null) return args
  const id = await standBys.resumable(gate.home, resumed, signal, () => logToStderr(TERMINAL.stillOpen))
  if (id !== resumed) logToStderr(TERMINAL.resumingFork(id))
  return args.map((arg) => (arg === resumed ? id : arg))
}

async function afterStandBy({ home, supervisor }: Gate, standBys: StandBys): Promise<void> {
  await supervisor.refresh()
  if (supervisor.status.verdict.state === 'ready') {
    if (await unlessGivenUp(supervisor, (signal) => standBys.handBack(home, signal))) return
  }
  logToStderr((await supervisor.leaveClaimant()) ? TERMINAL.claimantLeft : TERMINAL.handBackLater)
}
