// Decides whether words that a pane printed are true. An agent that reads a bug report prints the same ones.
import { isInterrupted } from '../../../shared/codex/index-status.ts'
import type { DiagnosisView } from '../../../shared/codex/panes.ts'
import type { Failure, Hint } from '../../../shared/codex/start-failures.ts'
import type { Homes } from '../../codex/accounts/homes.ts'
import { failureOf } from '../../codex/home/failure.ts'
import type { Home } from '../../codex/home/home.ts'
import { hasHistory, isTooLongForDaemon } from '../../codex/index/home-contents.ts'
import { logDatabaseFault } from '../../codex/index/log-database.ts'
import { freshBackupOf } from '../../codex/recovery/backup-watch.ts'
import { explain } from '../../codex/recovery/giving-up.ts'
import type { Recovery } from '../../codex/recovery/recovery.ts'
import { shortCall } from '../../codex/recovery/short-call.ts'
import type { Supervisor } from '../../codex/recovery/supervisor.ts'
import type { Host } from '../../hosts/host.ts'

/** An index diagnosis follows its supervisor, and so stays current. */
export type Diagnosis =
  | Exclude<DiagnosisView, { kind: 'index' }>
  | (Omit<DiagnosisView & { kind: 'index' }, 'index'> & { supervisor: Supervisor })

/** The pane that printed a hint. */
export interface HintSource {
  host: Host
  /** The home of the pane, or the system's for a shell. */
  homeId: string
}

/** Null when the facts do not bear the hint out. A home that Tender does not know is only read. */
export async function diagnose(
  hint: Hint,
  source: HintSource,
  homes: Homes,
  recovery: Recovery,
): Promise<Diagnosis | null> {
  const named = await homeNamed(hint.folder, source, homes)
  if (!named) return null
  const { home, homeId } = named
  const known = homeId !== null
  const supervisor = await recovery.supervisorOf(home)
  if (hint.cause === 'backfill' && hint.folder !== null && known) await recovery.builds.confirm(home)
  await supervisor.refresh()
  if (hint.cause === 'damaged' && known) await supervisor.verify()
  const { verdict, failure: givenUp } = supervisor.status

  const unfinished = isInterrupted(verdict) || (verdict.state === 'unindexed' && verdict.database !== null)
  if (unfinished || givenUp?.kind === 'damaged' || ['busy', 'damaged', 'unreadable'].includes(verdict.state)) {
    if (hint.folder === null) return null
    if (known) await supervisor.want({ retry: true })
    // The text names the SQLite folder. Indexing that as a home, if it is none, would record an empty history.
    const offer = known ? 'none' : (await hasHistory(home)) ? 'supervise' : 'add-home'
    return { kind: 'index', supervisor, homeId, offer }
  }
  if (hint.cause === 'damaged' && hint.folder !== null) {
    const backup = await freshBackupOf(home)
    if (backup) return { kind: 'rebuilt', backup }
  }
  const failure = await confirm(hint, home, known && supervisor.isOpen ? recovery : null)
  return failure && { kind: 'failure', failure: await explain(failure, home, verdict) }
}

/** `homeId` is null for a home that is not in the list. */
async function homeNamed(
  folder: string | null,
  { host, homeId }: HintSource,
  homes: Homes,
): Promise<{ home: Home; homeId: string | null } | null> {
  const own = await homes.locate(homeId, host).catch(() => null)
  if (folder === null) return own && { home: own, homeId }
  if (!host.path.isAbsolute(folder)) return null
  // A program that wraps its own lines may drop or add spaces in a path.
  const squeeze = (path: string): string => path.replace(/\s/g, '')
  const spellings = [folder, await host.realPath(folder).catch(() => folder)].map(squeeze)
  for (const { located: home, view } of [{ located: own, view: { id: homeId } }, ...homes.all]) {
    const isNamed =
      home?.host === host && [home.path, home.sqliteHome].some((path) => spellings.includes(squeeze(path)))
    if (isNamed) return { home, homeId: view.id }
  }
  const stranger = await homes.locatePath(host, folder).catch(() => null)
  return stranger && { home: stranger, homeId: null }
}

/** `recovery` is given where Tender may start Codex to see for itself. */
async function confirm({ cause, folder }: Hint, home: Home, recovery: Recovery | null): Promise<Failure | null> {
  switch (cause) {
    case 'backfill':
      return null
    case 'not-ready':
      return logDatabaseFault(home)
    case 'config':
      return home.configProblem === null ? null : { kind: cause, detail: home.configProblem, paths: [] }
    case 'path-too-long':
      return isTooLongForDaemon(home)
        ? { kind: cause, detail: `${home.path} has ${Buffer.byteLength(home.path)} bytes.`, paths: [] }
        : null
  }
  if (folder === null || recovery === null) return null
  try {
    return await shortCall(recovery, home, { label: 'Checking a failed start' }, async () => null)
  } catch (error) {
    // Codex 0.146's app-server leaves the cause out, so there the pane's words supply it.
    const failure = failureOf(error)
    return failure.kind === 'exits' ? { ...failure, kind: cause } : failure
  }
}
