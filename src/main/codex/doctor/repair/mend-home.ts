import type { Finding, FindingKind, MendReport } from '../../../../shared/codex/findings.ts'
import { messageOf } from '../../../../shared/errors.ts'
import { complaintIn, type Generation, tryCodex } from '../../home/codex-cli.ts'
import type { Home } from '../../home/home.ts'
import { largeLogIn } from '../../index/log-database.ts'
import { copyLabels } from '../../labels/keep-labels.ts'
import type { Recovery } from '../../recovery/recovery.ts'
import { type RepairOptions, withRepairLock } from '../../recovery/repair-lock.ts'
import { checkHome, type CheckOptions } from '../check-home.ts'
import { processesHolding } from '../file-holders.ts'
import { lackOfSpace, leastSpace } from '../findings/disk-space.ts'
import { previewCandidates } from '../findings/hidden-conversations.ts'
import { type HistorySurvey, surveyHome } from '../survey/history-survey.ts'
import { type Repair, repairCall, repairIndex, waitForIndex } from './index-repair.ts'

/** New Codex exits without a checkpoint about one time in four, because it closes its connections side by side. */
const CLEAN_RUNS = 8

/** SQLite's journal grows to 4 MB before it is written back, so a write can fail with more free than it needs. */
const SHORT_OF_SPACE_BYTES = 10e6

export type MendOptions = RepairOptions & Pick<CheckOptions, 'shell' | 'asksCodex' | 'nameOfPane'>

/**
 * Applies every automatic remedy, once the index is ready, however long that takes. It keeps no record of its own: each
 * run does what a fresh check shows, and so finishes one that was killed. A remedy that fails is in the report.
 */
export async function mendHome(recovery: Recovery, home: Home, options: MendOptions = {}): Promise<MendReport> {
  const isReady = await waitForIndex(recovery, home, options)
  // Once a row is back without its name, nothing tells that from a name which the user has taken off.
  await copyLabels(recovery.run, home)
  const findings = await checkFully(recovery, home, options)
  const report: MendReport = { mended: [], failed: [], deferred: 0, findings }
  if (!isReady || findings.some(({ id }) => id === 'damaged-database:index')) return report
  const due = findings.filter(({ fixable }) => fixable)
  try {
    if (due.length === 0) return { ...report, deferred: (await surveyHome(recovery, home)).deferred }
    await withRepairLock(recovery.run, home, options, () => mendUnderLock(recovery, home, options, report))
  } catch (error) {
    options.signal?.throwIfAborted()
    report.failed = due.map(({ kind, count }) => ({ kind, count, cause: messageOf(error) }))
  }
  return due.length === 0 ? report : { ...report, findings: await checkFully(recovery, home, options, true) }
}

/**
 * Applies an `ask-first` remedy. Call it only on the user's word. It does nothing if the finding has gone since they
 * were shown it, as when they have signed in again meanwhile. Gives what is left, and rejects in Codex's words.
 */
export async function applyRemedy(
  recovery: Recovery,
  home: Home,
  finding: Pick<Finding, 'id'>,
  options: MendOptions = {},
): Promise<Finding[]> {
  const findings = await checkFully(recovery, home, options)
  const remedy = findings.find(({ id }) => id === finding.id)?.remedy
  if (!remedy) return findings
  if (remedy.kind !== 'ask-first') throw new Error(`The remedy for ${finding.id} is not one that asks first.`)

  options.onProgress?.({ step: 'signing-out' })
  const codex = await tryCodex(recovery.run.children, home, await recovery.findCodex(home))
  options.signal?.throwIfAborted()
  const result = await codex.run(['logout'])
  if (result.code !== 0) throw new Error(`Codex did not sign out. ${complaintIn(result)}`)
  return checkFully(recovery, home, options)
}

function checkFully(recovery: Recovery, home: Home, options: MendOptions, afterRepair = false): Promise<Finding[]> {
  options.onProgress?.({ step: 'checking' })
  return checkHome(recovery, home, { ...options, depth: 'full', afterRepair })
}

async function mendUnderLock(recovery: Recovery, home: Home, options: MendOptions, report: MendReport): Promise<void> {
  const space = await leastSpace(home)
  if (space?.state === 'full') throw new Error(lackOfSpace(space.folder, space.freeBytes))
  const { generation } = await tryCodex(recovery.run.children, home, await recovery.findCodex(home))
  // Another Tender may have done some of it meanwhile.
  const survey = await surveyHome(recovery, home)
  const before = await workIn(home, generation, survey)
  const repair: Repair = { ...options, recovery, home, generation, refusals: new Map() }
  let failure: string | undefined
  try {
    if ([...before.keys()].some((kind) => kind !== 'large-log')) {
      await repairCall(repair, (server) => repairIndex(repair, server, survey))
    }
    for (let runs = 0; runs < CLEAN_RUNS && (await journalToEmpty(home)).length > 0; runs++) {
      options.onProgress?.({ step: 'mending', kind: 'large-log', done: 0, total: 1 })
      await repairCall(repair, async () => {})
    }
  } catch (error) {
    options.signal?.throwIfAborted()
    failure = messageOf(error)
  }

  // Codex answers as usual when it could not write a row, so only the index shows what was done.
  const afterwards = await surveyHome(recovery, home)
  const after = await workIn(home, generation, afterwards)
  report.deferred = afterwards.deferred
  for (const [kind, items] of before) {
    const left = new Set(after.get(kind))
    const count = items.filter((item) => left.has(item)).length
    if (count < items.length) report.mended.push({ kind, count: items.length - count })
    if (count > 0) report.failed.push({ kind, count, cause: await causeOf(home, failure ?? repair.refusals.get(kind)) })
  }
}

/** What the automatic remedies have to do, as the ids of conversations, or the path of the log. */
async function workIn(home: Home, generation: Generation, survey: HistorySurvey): Promise<Map<FindingKind, string[]>> {
  const idsOf = (conversations: { id: string }[]): string[] => conversations.map(({ id }) => id)
  const { listable, halfListed } = await previewCandidates({ home, generation }, survey)
  const work: [FindingKind, string[]][] = [
    ['stale-paths', generation === 'old' ? idsOf(survey.stale) : []],
    ['missing-rows', idsOf(survey.missing)],
    ['unlisted', [...idsOf(listable), ...halfListed]],
    ['large-log', await journalToEmpty(home)],
  ]
  return new Map(work.filter(([, items]) => items.length > 0))
}

async function journalToEmpty(home: Home): Promise<string[]> {
  const log = await largeLogIn(home)
  return log?.isJournal && (await processesHolding(home.host, log.path)).length === 0 ? [log.path] : []
}

async function causeOf(home: Home, words = 'Codex gave no reason.'): Promise<string> {
  const space = await leastSpace(home)
  return space && space.freeBytes < SHORT_OF_SPACE_BYTES ? lackOfSpace(space.folder, space.freeBytes) : words
}
