// One attempt at one finished stand-by, from whatever stage it has reached. The caller holds the lock.
import { messageOf } from '../../../shared/errors.ts'
import { type Indexes, planChanges } from './plan.ts'
import { type Change, type Stage, type StandByRecord, StandByRecords } from './records.ts'
import { applyChange, findForks, forkOn, isMoved, verifyChange } from './changes.ts'
import { type ServedIndex, setArchived } from '../app-server/thread-calls.ts'
import { Threads } from '../index/threads.ts'
import { AppServer, AppServerEnded } from '../app-server/app-server.ts'
import { readWork } from './work.ts'
import { withStandByServer } from './own-server.ts'
import { addRedirect } from './rewinds.ts'
import type { HandedBack, KeptReason } from '../../../shared/codex/stand-by.ts'
import type { Run } from '../../process/run.ts'
import { readRenamings } from '../index/renamings.ts'
import type { Gate } from '../recovery/start-gate.ts'

export interface HandBack {
  run: Run
  gate: Gate
  record: StandByRecord
  /** What has been verified so far. */
  done: HandedBack
  /** By conversation. One that fails holds up no other. */
  failures: Map<string, string>
  /** Called before the record moves on, so that a crash cannot lose a report. */
  report(done: HandedBack, keptBecause: KeptReason | null): void
}

/** Deletes a stand-by that holds no work, and reports what an earlier attempt had verified. */
export function finish({ run, gate, record, report }: HandBack): Promise<void> {
  const records = new StandByRecords(run, gate.home)
  if (record.stage.kind !== 'verified') return records.remove(record)
  const { kind: _, ...done } = record.stage
  return records.remove(record, () => report(done, null))
}

/** Copies a stand-by's work into the real index. `server` runs on the real index. */
export async function transfer(handBack: HandBack, server: AppServer): Promise<void> {
  const { run, gate, record, done, failures, report } = handBack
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
  const forks = await prepareOnStandBy(handBack, indexes, changes)
  await forEachChange(handBack, changes, (change) =>
    apply(handBack, { server, threads: real }, change, forks.get(change.id)),
  )
  if (failures.size > 0) {
    // A later attempt must not undo what the user does meanwhile to those that went well.
    await reach({ kind: 'planned', changes: changes.filter(({ id }) => failures.has(id)) })
    throw new Error([...failures].map(([id, cause]) => `Conversation ${id}: ${cause}`).join('\n'))
  }

  const messages = await standBy.queuedMessages()
  if (messages > 0) {
    report(done, { kind: 'queued', messages })
    return reach({ kind: 'kept' })
  }
  await reach({ kind: 'verified', ...done })
  await records.remove(record, () => report(done, null))
}

/**
 * The part that only the stand-by can do: to fork, and to put files back where the real index expects them. Gives the
 * forks, by their source.
 */
async function prepareOnStandBy(handBack: HandBack, indexes: Indexes, changes: Change[]): Promise<Map<string, string>> {
  const { run, gate, record } = handBack
  const forks = changes.some(({ rewound }) => rewound) ? await findForks(indexes, record) : new Map<string, string>()
  const due: Change[] = []
  await forEachChange(handBack, changes, async (change) => {
    if (change.rewound || (await isMoved(indexes, change.id))) due.push(change)
  })
  if (due.length === 0) return forks
  await withStandByServer(run, gate, record, (server) =>
    forEachChange(handBack, due, async ({ id, rewound }) => {
      const index = { server, threads: indexes.standBy }
      if (rewound && !forks.has(id)) forks.set(id, await forkOn(index, record, id))
      if (await isMoved(indexes, id)) await setArchived(index, id, (await indexes.real.get(id)).archived)
    }),
  )
  return forks
}

async function apply({ run, gate, done }: HandBack, real: ServedIndex, change: Change, fork?: string): Promise<void> {
  const isWhole = await applyChange(gate.home, real, change, fork)
  await verifyChange(gate.home, real.threads, change, fork)
  if (fork) {
    await addRedirect(run, gate.home, change.id, fork)
    done.forks.push({ from: change.id, to: fork, name: change.name ?? '' })
  }
  if (!isWhole) (done.shortTranscripts ??= []).push(fork ?? change.id)
  if (change.keptName) (done.keptNames ??= []).push(change.keptName)
  done.conversations += 1
}

/** Runs a step for each conversation that has not failed yet, and records those that fail in it. */
async function forEachChange(
  { failures }: HandBack,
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
