// Brings the work of finished stand-bys into the real index, each from whatever stage it has reached.
import type { HandBackReport, HandedBack, KeptReason } from '../../../shared/codex/stand-by.ts'
import { doubtText, noSpaceText } from '../../../shared/codex/words/stand-by.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Run } from '../../process/run.ts'
import { spaceIn } from '../../storage/disk-space.ts'
import { AppServer, AppServerEnded } from '../app-server/app-server.ts'
import { type ServedIndex, setArchived } from '../app-server/thread-calls.ts'
import type { Home } from '../home/home.ts'
import { exists } from '../home/host-files.ts'
import { readRenamings } from '../index/renamings.ts'
import { Threads } from '../index/threads.ts'
import type { Recovery } from '../recovery/recovery.ts'
import { shortCall } from '../recovery/short-call.ts'
import type { Gate } from '../recovery/start-gate.ts'
import { applyChange, findForks, forkOn, isMoved, verifyChange } from './changes.ts'
import { holdsWork, leftoverCall, whatIsUsing } from './in-use.ts'
import { withStandByServer } from './own-server.ts'
import { type Indexes, planChanges } from './plan.ts'
import { type Change, type Stage, type StandByRecord, StandByRecords } from './records.ts'
import { addRedirect } from './rewinds.ts'
import { type Pause, withHandBackLock } from './waits.ts'
import { readWork } from './work.ts'

/** Less than a stand-by's databases need to be opened. */
const FULL_BELOW_BYTES = 256 * 1024

/** One hand-back of all of an index's finished stand-bys, under its lock and through one app-server. */
export interface Round {
  recovery: Recovery
  home: Home
  /** Those that have been given so far. */
  reports: HandBackReport[]
  onReport(report: HandBackReport): void
  pause: Pause
  /** The caller's. */
  signal?: AbortSignal
  /** The shutdown's. */
  ending: AbortSignal
}

/** One attempt at one stand-by. */
interface Attempt {
  round: Round
  gate: Gate
  record: StandByRecord
  /** What has been verified so far. */
  done: HandedBack
  /** By conversation. One that fails holds up no other. */
  failures: Map<string, string>
}

/** The stand-bys that are finished. Those of which that cannot be told are reported as kept. */
export async function dueIn(round: Round): Promise<StandByRecord[]> {
  const { recovery, home } = round
  const due: StandByRecord[] = []
  for (const record of await new StandByRecords(recovery.run, home).list()) {
    // One that is kept for its queue has been reported, and is looked at again only once its folder is gone.
    if (record.stage.kind === 'kept' && (await exists(home, record.folder))) continue
    const use = await whatIsUsing(recovery.run, home, record)
    if (use === null) due.push(record)
    else if (!('pid' in use) && record.stage.kind !== 'making') reportFailure(round, [record], doubtText(use))
  }
  return due
}

/** Rejects only if the caller's signal is aborted. */
export async function runRound(round: Round, gate: Gate): Promise<void> {
  const { recovery, home, pause, signal, ending } = round
  const pauseUntilShutdown: Pause = (wait) => pause(wait).then(() => ending.throwIfAborted())
  try {
    await withHandBackLock(recovery.run, home, pauseUntilShutdown, () => handBackAll(round, gate))
  } catch (error) {
    signal?.throwIfAborted()
    reportFailure(round, await dueIn(round), await causeOf(recovery.run, error))
  }
}

async function handBackAll(round: Round, gate: Gate): Promise<void> {
  const { recovery, home, pause, signal, ending } = round
  const { run } = recovery
  const due = await dueIn(round)
  for (let call; (call = await leftoverCall(run, home, due)); await pause(call)) {
    if (ending.aborted) return
    if (!('pid' in call)) return reportFailure(round, due, doubtText(call))
  }

  // One that fails holds up no other.
  const tryOne = async (record: StandByRecord, work: (attempt: Attempt) => Promise<void>): Promise<void> => {
    const done = { conversations: 0, forks: [] }
    await work({ round, gate, record, done, failures: new Map() }).catch(async (error: unknown) =>
      reportFailure(round, [record], await causeOf(run, error), done),
    )
  }
  const withWork: StandByRecord[] = []
  for (const record of due) {
    if (await holdsWork(home, record)) withWork.push(record)
    else await tryOne(record, finish)
  }
  const last = withWork.at(-1)
  if (!last || ending.aborted) return
  // The server is on record under the last one, which is still there for as long as any is.
  await shortCall(recovery, home, { label: "Adding a stand-by's work", standBy: last.id, signal }, async (server) => {
    for (const record of withWork) if (!ending.aborted) await tryOne(record, (attempt) => transfer(attempt, server))
  })
}

/** Deletes a stand-by that holds no work, and reports what an earlier attempt had verified. */
function finish({ round, record }: Attempt): Promise<void> {
  const records = new StandByRecords(round.recovery.run, round.home)
  if (record.stage.kind !== 'verified') return records.remove(record)
  const { kind: _, ...done } = record.stage
  return records.remove(record, () => report(round, record, done, null))
}

/** Copies a stand-by's work into the real index. `server` runs on the real index. */
async function transfer(attempt: Attempt, server: AppServer): Promise<void> {
  const { round, gate, record, done, failures } = attempt
  const { run } = round.recovery
  const { home } = gate
  const records = new StandByRecords(run, home)
  const reach = (stage: Stage): Promise<void> => records.write({ ...record, stage })
  const [real, standBy] = await Promise.all([Threads.in(home, home.sqliteHome), Threads.in(home, record.folder)])
  const damage = await home.reader.findDamage(standBy.database)
  if (damage) throw new Error(`The stand-by's database is damaged: ${damage}`)
  const [work, renamings] = await Promise.all([readWork(home, record.folder), readRenamings(home)])
  const indexes = { run, home, real, standBy, work, renamings }

  const changes = record.stage.kind === 'planned' ? record.stage.changes : await planChanges(indexes, server)
  // Carrying the changes out destroys the evidence for them, so they are put on record first.
  if (record.stage.kind !== 'planned') await reach({ kind: 'planned', changes })
  const forks = await prepareOnStandBy(attempt, indexes, changes)
  await forEachChange(attempt, changes, (change) =>
    apply(attempt, { server, threads: real }, change, forks.get(change.id)),
  )
  if (failures.size > 0) {
    // A later attempt must not undo what the user does meanwhile to those that went well.
    await reach({ kind: 'planned', changes: changes.filter(({ id }) => failures.has(id)) })
    throw new Error([...failures].map(([id, cause]) => `Conversation ${id}: ${cause}`).join('\n'))
  }

  const messages = await standBy.queuedMessages()
  if (messages > 0) {
    report(round, record, done, { kind: 'queued', messages })
    return reach({ kind: 'kept' })
  }
  await reach({ kind: 'verified', ...done })
  await records.remove(record, () => report(round, record, done, null))
}

/** Does what only the stand-by can: forks, and puts files where the real index expects them. Gives forks by source. */
async function prepareOnStandBy(attempt: Attempt, indexes: Indexes, changes: Change[]): Promise<Map<string, string>> {
  const { round, gate, record } = attempt
  const forks = changes.some(({ rewound }) => rewound) ? await findForks(indexes, record) : new Map<string, string>()
  const due: Change[] = []
  await forEachChange(attempt, changes, async (change) => {
    if (change.rewound || (await isMoved(indexes, change.id))) due.push(change)
  })
  if (due.length === 0) return forks
  await withStandByServer(round.recovery.run, gate, record, (server) =>
    forEachChange(attempt, due, async ({ id, rewound }) => {
      const index = { server, threads: indexes.standBy }
      if (rewound && !forks.has(id)) forks.set(id, await forkOn(index, record, id))
      if (await isMoved(indexes, id)) await setArchived(index, id, (await indexes.real.get(id)).archived)
    }),
  )
  return forks
}

async function apply({ round, gate, done }: Attempt, real: ServedIndex, change: Change, fork?: string): Promise<void> {
  const isWhole = await applyChange(gate.home, real, change, fork)
  await verifyChange(gate.home, real.threads, change, fork)
  if (fork) {
    await addRedirect(round.recovery.run, gate.home, change.id, fork)
    done.forks.push({ from: change.id, to: fork, name: change.name ?? '' })
  }
  if (!isWhole) (done.shortTranscripts ??= []).push(fork ?? change.id)
  if (change.keptName) (done.keptNames ??= []).push(change.keptName)
  done.conversations += 1
}

/** Runs a step for each conversation that has not failed yet, and records those that fail in it. */
async function forEachChange(
  { failures }: Attempt,
  changes: Change[],
  step: (change: Change) => Promise<void>,
): Promise<void> {
  for (const change of changes.filter(({ id }) => !failures.has(id))) {
    await step(change).catch((error: unknown) => {
      if (error instanceof AppServerEnded) throw error
      failures.set(change.id, messageOf(error))
    })
  }
}

/** Describes a failure for the user. On a full disk, SQLite and Codex may say no more than "disk I/O error". */
async function causeOf({ dataFolder }: Run, error: unknown): Promise<string> {
  const disk = await spaceIn(dataFolder)
  const isFull = disk !== null && disk.freeBytes < FULL_BELOW_BYTES
  return isFull ? `${messageOf(error)}\n${noSpaceText(dataFolder)}` : messageOf(error)
}

/** Reports as kept those of the stand-bys that have no report yet. */
function reportFailure(round: Round, records: StandByRecord[], cause: string, done?: HandedBack): void {
  // A hand-back that the shutdown has cut short is no failure. The next run finishes it.
  if (round.ending.aborted) return
  for (const record of records.filter(({ id }) => !round.reports.some(({ standBy }) => standBy === id))) {
    report(round, record, done ?? { conversations: 0, forks: [] }, { kind: 'failed', cause })
  }
}

/** Called before the record moves on, so that a crash cannot lose a report. */
function report(round: Round, { id, folder }: StandByRecord, done: HandedBack, reason: KeptReason | null): void {
  const made = { standBy: id, home: round.home.path, ...done, kept: reason && { folder, reason } }
  round.reports.push(made)
  round.onReport(made)
}
