import path from 'node:path'
import { choicesIn, opensIndex, resumedIn } from '../main/codex/home/codex-arguments.ts'
import { CodexError } from '../main/codex/home/failure.ts'
import { signInEnvironment } from '../main/codex/home/sign-in.ts'
import { copyLabels } from '../main/codex/labels/keep-labels.ts'
import { codexCommand } from '../main/codex/recovery/codex-command.ts'
import { dataFolderFault } from '../main/codex/recovery/data-folder-fault.ts'
import { approachGate, type Gate } from '../main/codex/recovery/start-gate.ts'
import type { StandBy } from '../main/codex/stand-by/records.ts'
import { CannotResume } from '../main/codex/stand-by/resume.ts'
import { StandBys } from '../main/codex/stand-by/stand-bys.ts'
import { admitTo } from '../main/workspaces/seal.ts'
import { noStandByText, unrecordedWarning } from '../shared/codex/words/index-notices.ts'
import { TERMINAL } from '../shared/codex/words/stand-by.ts'
import { type Context, EXIT, locateForCodex, logToStderr, openRecovery } from './context.ts'
import { printReport, resumingAs, standByFor, unlessGivenUp } from './hand-back.ts'
import { endLike, runInTerminal } from './in-terminal.ts'
import { type CatchUp, catchUpOn, keepTurnsInHome } from './mending.ts'
import { showLongCheck, showProgress } from './progress-display.ts'
import { gaveUpText } from './status-report.ts'

export interface CodexOptions {
  now?: boolean
  /** Start on a damaged database, which Codex may then go on using or rebuild. */
  startAnyway?: boolean
}

export async function codex(context: Context, args: string[], options: CodexOptions): Promise<number> {
  const { shutdown } = context
  // No progress is shown on a stand-by, and its walk of the history would slow Codex's start.
  let wantProgress: () => void = () => {}
  const progressAfter = options.now ? new Promise<void>((go) => (wantProgress = go)) : undefined
  const recovery = await openRecovery(context, { progressAfter })
  const { run } = recovery
  const blameDataFolder = (error: unknown): never => {
    const fault = dataFolderFault(run, error)
    throw fault ? new CodexError(fault.kind, fault.detail, fault.paths) : error
  }
  const cwd = process.cwd()
  const home = await locateForCodex(recovery, choicesIn(args, cwd, path)).catch(blameDataFolder)
  // On record with its folder, so that a worktree is not deleted from under it or from under what it detaches.
  const place = { hostId: home.host.id, path: await home.host.realPath(cwd) }
  const spec = { host: home.host, subject: home.key, label: 'Codex', workspace: place.path, admit: admitTo(run, place) }
  const onUnrecorded = (error: unknown): void => logToStderr(unrecordedWarning(run.dataFolder), error)
  if (!opensIndex(args)) {
    const env = args.includes('login') ? await signInEnvironment(home) : home.env
    const command = { file: await recovery.findCodex(home), args, cwd, env }
    return endLike(await runInTerminal(run.children, { ...spec, command, onUnrecorded }), shutdown)
  }

  const standBys = new StandBys(recovery).on('report', printReport)
  standBys.endWith(shutdown)
  const supervisor = await recovery.supervisorOf(home)
  const catchUp = catchUpOn(recovery, home, supervisor)
  const stopShowing = showLongCheck(supervisor)
  if (options.startAnyway) await copyLabels(run, home)
  const request = { retry: true, startAnyway: options.startAnyway }
  const [gate] = await Promise.all([approachGate(recovery, home, request), run.sweep()])
  const onStandBy = options.now ? await standByIfNeeded(gate, standBys, args).catch(blameDataFolder) : null
  const standBy = onStandBy?.standBy
  if (!standBy) wantProgress()
  const passed =
    onStandBy?.args ??
    (await unlessGivenUp(supervisor, async (signal) => {
      await gate.opened(signal).finally(supervisor.isOpen ? null : showProgress(supervisor))
      await catchUp.beforeCodex()
      await keepTurnsInHome(recovery, gate, args)
      return afterEarlierWork(gate, standBys, args, signal)
    }).catch(blameDataFolder))
  stopShowing()
  if (passed === null) {
    console.error(gaveUpText(supervisor.status))
    return EXIT.failed
  }

  const { sharedDaemon } = await context.settings()
  const command = codexCommand(gate, { args: passed, cwd, standBy, sharedDaemon })
  // A stand-by's record is all that keeps it from being handed back while Codex works on it.
  const use = standBy ? { standBy: standBy.id } : { onUnrecorded }
  const exit = await runInTerminal(run.children, { ...spec, command, ...use }).catch(blameDataFolder)
  // Whatever goes wrong from here on, the status is Codex's.
  if (shutdown.begun) return endLike(exit, shutdown)
  if (standBy) {
    await standBys
      .release(standBy)
      .then(() => afterStandBy(gate, standBys, catchUp))
      .catch((error: unknown) => logToStderr(TERMINAL.handBackLater, error))
  } else {
    await catchUp.afterCodex()
  }
  return endLike(exit, shutdown)
}

/** Null if none is needed, or if none can be had, in which case it says why. */
async function standByIfNeeded(
  gate: Gate,
  standBys: StandBys,
  args: string[],
): Promise<{ standBy: StandBy; args: string[] } | null> {
  const { home, supervisor } = gate
  // On a ready index only a first start is in the way. It is short, and may yet find damage.
  const isKnown = (): boolean =>
    supervisor.isOpen || supervisor.status.failure !== null || supervisor.status.verdict.state !== 'ready'
  if (!isKnown()) await supervisor.until(isKnown).finally(showProgress(supervisor))
  if (supervisor.isOpen) return null
  if (home.pinnedBy !== null) {
    logToStderr(noStandByText(home.pinnedBy))
    return null
  }
  try {
    const onStandBy = await standByFor(standBys, gate, args)
    logToStderr(TERMINAL.onStandBy)
    return onStandBy
  } catch (error) {
    if (!(error instanceof CannotResume)) throw error
    logToStderr(error.message)
    return null
  }
}

/** Waits for the work of earlier stand-bys to be in the index. Gives the arguments with which to go on. */
async function afterEarlierWork(
  gate: Gate,
  standBys: StandBys,
  args: string[],
  signal: AbortSignal,
): Promise<string[]> {
  // A failure here keeps only a conversation of that stand-by's from being resumed, which `resumable` sees to.
  await standBys.handBack(gate.home, signal).catch((error: unknown) => {
    signal.throwIfAborted()
    logToStderr(TERMINAL.handBackLater, error)
  })
  const resumed = resumedIn(args)
  if (resumed === null) return args
  return resumingAs(args, await standBys.resumable(gate.home, resumed, signal))
}

async function afterStandBy({ home, supervisor }: Gate, standBys: StandBys, catchUp: CatchUp): Promise<void> {
  await supervisor.refresh()
  if (supervisor.status.verdict.state === 'ready') {
    await catchUp.afterCodex()
    if (await unlessGivenUp(supervisor, (signal) => standBys.handBack(home, signal))) return
  }
  logToStderr((await supervisor.leaveClaimant()) ? TERMINAL.claimantLeft : TERMINAL.handBackLater)
}
