import type { FindingKind } from '../../../../shared/codex/findings.ts'
import type { AppServer } from '../../app-server/app-server.ts'
import { call, givePreview, refusalIn, scanHistory } from '../../app-server/thread-calls.ts'
import type { Generation } from '../../home/codex-cli.ts'
import type { Home } from '../../home/home.ts'
import type { Recovery } from '../../recovery/recovery.ts'
import type { RepairOptions } from '../../recovery/repair-lock.ts'
import { shortCall } from '../../recovery/short-call.ts'
import { failOnGiveUp } from '../../recovery/start-gate.ts'
import { standByConversations } from '../../stand-by/in-use.ts'
import { previewCandidates } from '../findings/hidden-conversations.ts'
import { type HistorySurvey, surveyHome } from '../survey/history-survey.ts'

/** A scan of this many files takes as long as reading one conversation by its id, which walks the history too. */
const FILES_SCANNED_PER_READ = 20

/** Old Codex's cursor counts in seconds, so a page's edge can hide a file. Pages of another size have other edges. */
const PAGE_SIZES = [100, 73]

/** A page of a scan reads a hundred conversations whole, and some are hundreds of megabytes. */
const ANSWER_MS = 600_000

/** Waits until the index is complete. False if its supervisor has given up, or if its rows cannot be read. */
export async function waitForIndex(recovery: Recovery, home: Home, options: RepairOptions): Promise<boolean> {
  const supervisor = await recovery.supervisorOf(home)
  await supervisor.want()
  const isSettled = (): boolean => supervisor.isOpen || supervisor.status.phase === 'gave-up'
  if (!isSettled()) options.onProgress?.({ step: 'waiting-for-index' })
  await supervisor.until(isSettled, options.signal)
  return supervisor.isOpen && supervisor.status.verdict.state === 'ready'
}

/** What a repair of one index works with. */
export interface Repair extends RepairOptions {
  recovery: Recovery
  home: Home
  generation: Generation
  /** Codex's first refusal of each kind of repair. */
  refusals: Map<FindingKind, string>
}

/** A short call that fails when the supervisor gives up, where any other would wait for the user's Retry. */
export async function repairCall(repair: Repair, use: (server: AppServer) => Promise<void>): Promise<void> {
  const { recovery, home, signal, onProgress } = repair
  signal?.throwIfAborted()
  const onDeferred = (): void => onProgress?.({ step: 'waiting-for-index' })
  const options = { label: `Mending ${home.path}`, onDeferred, timeoutMs: ANSWER_MS }
  await failOnGiveUp(await recovery.supervisorOf(home), (givenUp) =>
    shortCall(recovery, home, { ...options, signal: signal ? AbortSignal.any([signal, givenUp]) : givenUp }, use),
  )
}

/** One pass of Codex over what is wrong in an index. Safe to run again after a kill: each step surveys afresh. */
export async function repairIndex(repair: Repair, server: AppServer, first: HistorySurvey): Promise<void> {
  let survey = first
  for (const limit of repair.generation === 'old' ? PAGE_SIZES : []) {
    if (survey.stale.length > 0) survey = await scanFor(repair, 'stale-paths', server, survey, limit)
  }
  const total = survey.missing.length
  // Of a rewound conversation's files, a scan can take the branch that was undone. A read takes the latest.
  for (const { id, isRewound } of survey.missing)
    if (isRewound) await notingRefusal(repair, 'missing-rows', call(server, 'read', id))
  if (total * FILES_SCANNED_PER_READ > survey.fileCount) survey = await scanFor(repair, 'missing-rows', server, survey)
  for (const [at, { id }] of survey.missing.entries()) {
    report(repair, 'missing-rows', total - survey.missing.length + at, total)
    // Reading a conversation that has no row adds one.
    await notingRefusal(repair, 'missing-rows', call(server, 'read', id))
  }
  if (survey.missing.length > 0) survey = await surveyHome(repair.recovery, repair.home)

  const { listable, halfListed } = await previewCandidates(repair, survey)
  const conversations = [...halfListed.map((id) => ({ id, title: null })), ...listable]
  for (const [at, { id, title }] of conversations.entries()) {
    report(repair, 'unlisted', at, conversations.length)
    const request = title === null ? call(server, 'goal/clear', id) : givePreview(server, id, title)
    await notingRefusal(repair, 'unlisted', request)
  }
}

/** Scans until every conversation that is wanted has gone by, and surveys again. */
async function scanFor(
  repair: Repair,
  kind: 'stale-paths' | 'missing-rows',
  server: AppServer,
  survey: HistorySurvey,
  limit = 100,
): Promise<HistorySurvey> {
  const { recovery, home, refusals } = repair
  // A scan adds every file that it meets, also those that must wait.
  if (survey.deferred > 0 || (await standByConversations(recovery.run, home))) {
    if (kind === 'stale-paths') refusals.set(kind, 'That has to wait until no new conversation is open.')
    return survey
  }
  const files = kind === 'stale-paths' ? survey.stale : survey.missing
  const wanted = new Set(files.map(({ id }) => id))
  const total = wanted.size
  const scan = async (archived: boolean): Promise<void> => {
    const inFolder = files.filter(({ path }) => /[\\/]archived_sessions[\\/]/.test(path) === archived)
    const here = new Set(inFolder.map(({ id }) => id))
    if (here.size === 0) return
    for await (const page of scanHistory(server, archived, limit)) {
      for (const { id } of page) if (here.delete(id)) wanted.delete(id)
      report(repair, kind, total - wanted.size, total)
      if (here.size === 0) return
    }
  }
  report(repair, kind, 0, total)
  for (const archived of [false, true]) await notingRefusal(repair, kind, scan(archived))
  return surveyHome(recovery, home)
}

function report({ signal, onProgress }: Repair, kind: FindingKind, done: number, total: number): void {
  signal?.throwIfAborted()
  onProgress?.({ step: 'mending', kind, done, total })
}

async function notingRefusal({ refusals }: Repair, kind: FindingKind, request: Promise<void>): Promise<void> {
  const refusal = await request.then(() => null, refusalIn)
  if (refusal !== null && !refusals.has(kind)) refusals.set(kind, `Codex said: ${refusal}`)
}
