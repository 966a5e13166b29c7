// What Codex's commands share: they see the index through, and then make it whole.

import { copiedFrom, type CopiedHome } from '../main/codex/doctor/copied-home.ts'
import { mendHome } from '../main/codex/doctor/repair/mend-home.ts'
import { syntaxOf, tenderCommandLine } from '../main/codex/doctor/shell-commands.ts'
import { surveyHome } from '../main/codex/doctor/survey/history-survey.ts'
import { conversationsInReach } from '../main/codex/home/codex-arguments.ts'
import type { Home } from '../main/codex/home/home.ts'
import { copyLabels } from '../main/codex/labels/keep-labels.ts'
import { syncLabels } from '../main/codex/labels/sync-labels.ts'
import type { Recovery } from '../main/codex/recovery/recovery.ts'
import { repairLockOf } from '../main/codex/recovery/repair-lock.ts'
import type { Gate } from '../main/codex/recovery/start-gate.ts'
import type { Supervisor } from '../main/codex/recovery/supervisor.ts'
import { StandBys } from '../main/codex/stand-by/stand-bys.ts'
import type { MendReport, RepairProgress } from '../shared/codex/findings.ts'
import type { HandBackReport } from '../shared/codex/stand-by.ts'
import { copiedHomeText, NOT_STARTED_ON_COPY } from '../shared/codex/words/copied-home.ts'
import { deferredText, mendedText, notMendedText, repairProgressText } from '../shared/codex/words/findings.ts'
import { type LabelReport, wordsOf } from '../shared/codex/words/labels.ts'
import { type Context, logToStderr } from './context.ts'
import { findingsText } from './findings-report.ts'
import { unlessGivenUp } from './hand-back.ts'
import { showLongCheck, unreportedBackups } from './progress-display.ts'

/** Progress goes to standard error as whole lines, no more often than this. */
const PROGRESS_MS = 2000

export interface SeeThroughOptions {
  rebuild?: boolean
  releaseLock?: boolean
  /** Shows the supervisor's work until the function that it returns is called. */
  show(supervisor: Supervisor): () => void
  onHandBack(report: HandBackReport, supervisor: Supervisor): void
}

/** Supervises until the index is ready or the supervisor gives up, and hands finished stand-bys back. */
export async function seeThrough(
  { shutdown }: Context,
  recovery: Recovery,
  home: Home,
  options: SeeThroughOptions,
): Promise<{ supervisor: Supervisor; handedBack: boolean }> {
  const [supervisor] = await Promise.all([recovery.supervisorOf(home), recovery.run.sweep()])
  const standBys = new StandBys(recovery)
  standBys.endWith(shutdown)
  if (options.releaseLock) {
    const repairs = repairLockOf(recovery.run, home)
    await Promise.all([supervisor.releaseUnknownLock(), standBys.releaseUnknownLock(home), repairs.releaseUnknown()])
  }
  const stopNaming = showLongCheck(supervisor)
  // A rebuild, or a finding's command, loses whatever has not been copied by then.
  await copyLabels(recovery.run, home)
  await supervisor.verify()
  await supervisor.want({ retry: true, rebuild: options.rebuild })
  stopNaming()

  const stopShowing = options.show(supervisor)
  await supervisor.until(() => ['idle', 'gave-up'].includes(supervisor.status.phase))
  stopShowing()

  standBys.on('report', (report) => options.onHandBack(report, supervisor))
  const reports = await unlessGivenUp(supervisor, (signal) => standBys.handBack(home, signal))
  return { supervisor, handedBack: !reports?.some(({ kept }) => kept?.reason.kind === 'failed') }
}

export interface Mending extends MendReport {
  labels: LabelReport | null
  /** False if a name, a pin or a goal that was due could not be put back. */
  labelsAreBack: boolean
}

/** Applies the automatic remedies, puts back what a rebuild has lost, and says on standard error what came of both. */
export async function makeWhole(
  recovery: Recovery,
  home: Home,
  supervisor: Supervisor,
  asksCodex = true,
): Promise<Mending> {
  const report = await mendHome(recovery, home, { asksCodex, onProgress: progressPrinter() })
  for (const mended of report.mended) logToStderr(mendedText(mended))
  for (const failed of report.failed) logToStderr(notMendedText(failed))
  if (report.deferred > 0) logToStderr(deferredText(report.deferred))
  try {
    const labels = await restoreLabels(recovery, home, supervisor)
    return { ...report, labels, labelsAreBack: supervisor.isOpen && !labels?.refused }
  } catch (error) {
    logToStderr('Could not keep or put back the names, pins and goals', error)
    return { ...report, labels: null, labelsAreBack: false }
  }
}

/** Puts back the names, pins and goals that a rebuild has lost, and says so on standard error. */
async function restoreLabels(recovery: Recovery, home: Home, supervisor: Supervisor): Promise<LabelReport | null> {
  const onProgress = progressPrinter()
  const report = await unlessGivenUp(supervisor, (signal) => syncLabels(recovery, home, { signal, onProgress }))
  if (report) logToStderr(wordsOf(report))
  return report
}

export type CatchUp = Record<'beforeCodex' | 'afterCodex', () => Promise<void>>

/** Makes an index whole for `tender codex`. A failure is reported, and does not keep Codex from starting. */
export function catchUpOn(recovery: Recovery, home: Home, supervisor: Supervisor): CatchUp {
  let hasRecovered = false
  supervisor.on('recovered', () => (hasRecovered = true))

  async function catchUp(isDue: boolean): Promise<void> {
    for (const warning of unreportedBackups(supervisor)) logToStderr(warning)
    if (!isDue) return
    const isNewIndex = hasRecovered
    hasRecovered = false
    try {
      // A repair checks the whole home first, which is not worth the wait when every file has its row.
      const lacksRows = isNewIndex && (await surveyHome(recovery, home)).missing.length > 0
      await (lacksRows ? makeWhole : restoreLabels)(recovery, home, supervisor)
    } catch (error) {
      logToStderr('Could not check that the index has all your conversations, or keep a copy of their names', error)
    }
  }

  return {
    // This does nothing unless the index has just been built or rebuilt, so a healthy start is not slowed.
    beforeCodex: () => catchUp(hasRecovered),
    // Codex may have rebuilt a database by itself, and the user may have named or pinned something.
    afterCodex: () => supervisor.refresh().then(() => catchUp(supervisor.isOpen)),
  }
}

/**
 * If a Codex with these arguments could write into the home that this one was copied from, has Codex correct the index.
 * Rejects with the remedy if it cannot.
 */
export async function keepTurnsInHome(recovery: Recovery, { home, supervisor }: Gate, args: string[]): Promise<void> {
  const reach = conversationsInReach(args)
  if (reach !== 'any' && reach.length === 0) return
  const look = async (): Promise<CopiedHome | null> => {
    const copy = await copiedFrom(recovery, home, supervisor.status.verdict)
    return reach === 'any' || copy?.conversations.some(({ id }) => reach.includes(id)) ? copy : null
  }
  if (!(await look())) return
  const { findings } = await makeWhole(recovery, home, supervisor)
  const copy = await look()
  if (!copy) return
  // A damaged index has no finding about its paths, and its own remedy is the same.
  const remedies = findings.filter(({ id }) => id === 'stale-paths' || id === 'damaged-database:index')
  const text = findingsText(remedies, fixCommandFor(recovery, home, home.path))
  throw new Error(`${NOT_STARTED_ON_COPY}\n\n${text || copiedHomeText(copy.original, copy.conversations.length)}`)
}

/** `tender doctor --fix`, with the `--home` that this run was given. */
export function fixCommandFor(recovery: Recovery, home: Home, named: string | undefined): string {
  const { local } = recovery.run.hosts
  const where = named === undefined ? [] : ['--home', home.host.id === 'local' ? home.path : named]
  return tenderCommandLine(['doctor', '--fix', ...where], syntaxOf(local.defaultShell(home.env).file, local.path))
}

function progressPrinter(): (progress: RepairProgress) => void {
  let last = { text: '', step: '', at: 0 }
  return (progress) => {
    const text = repairProgressText(progress)
    const isTooSoon = progress.step === last.step && performance.now() - last.at < PROGRESS_MS
    if (progress.step === 'checking' || text === last.text || isTooSoon) return
    last = { text, step: progress.step, at: performance.now() }
    logToStderr(text)
  }
}
