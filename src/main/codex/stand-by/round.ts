import { statfs } from 'node:fs/promises'
import { messageOf } from '../../../shared/errors.ts'
import type { HandBackReport, HandedBack, KeptReason } from '../../../shared/codex/stand-by.ts'
import { doubtText, foreignLock, noSpaceText } from '../../../shared/codex/words/stand-by.ts'
import type { Home } from '../home/home.ts'
import { exists } from '../home/host-files.ts'
import type { Recovery } from '../recovery/recovery.ts'
import { shortCall } from '../recovery/short-call.ts'
import type { Gate } from '../recovery/start-gate.ts'
import { finish, type HandBack, transfer } from './hand-back.ts'
import { holdsWork, leftoverCall, whatIsUsing } from './in-use.ts'
import { type StandByRecord, StandByRecords } from './records.ts'
import { acquireHandBackLock, handBackLock, type Pause } from './waits.ts'
import type { Run } from '../../process/run.ts'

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
  const lock = handBackLock(recovery.run, home)
  try {
    const doubt = await acquireHandBackLock(lock, (wait) => pause(wait).then(() => ending.throwIfAborted()))
    if (doubt !== null) return reportFailure(round, await dueIn(round), foreignLock(doubt))
    await handBackAll(round, gate).finally(() => lock.release())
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
  const attempt = async (record: StandByRecord, work: (handBack: HandBack) => Promise<void>): Promise<void> => {
    const done = { conversations: 0, forks: [] }
    const handBack = { run, gate, record, done, failures: new Map(), report: report.bind(null, round, record) }
    await work(handBack).catch(async (error: unknown) =>
      reportFailure(round, [record], await causeOf(run, error), done),
    )
  }
  const withWork: StandByRecord[] = []
  for (const record of due) {
    if (await holdsWork(home, record)) withWork.push(record)
    else await attempt(record, finish)
  }
  const last = withWork.at(-1)
  if (!last || ending.aborted) return
  // The server is on record under the last one, which is still there for as long as any is.
  await shortCall(recovery, home, { label: "Adding a stand-by's work", standBy: last.id, signal }, async (server) => {
    for (const record of withWork) if (!ending.aborted) await attempt(record, (handBack) => transfer(handBack, server))
  })
}

/** Describes a failure for the user. On a full disk, SQLite and Codex may say no more than "disk I/O error". */
async function causeOf({ dataFolder }: Run, error: unknown): Promise<string> {
  const disk = await statfs(dataFolder).catch(() => null)
  const isFull = disk !== null && disk.bavail * disk.bsize < FULL_BELOW_BYTES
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

function report(round: Round, { id, folder }: StandByRecord, done: HandedBack, reason: KeptReason | null): void {
  const made = { standBy: id, home: round.home.path, ...done, kept: reason && { folder, reason } }
  round.reports.push(made)
  round.onReport(made)
}
