import { join } from 'node:path'
import type { StandByWait } from '../../../shared/codex/stand-by.ts'
import { messageOf } from '../../../shared/errors.ts'
import { livenessOf } from '../../process/identity.ts'
import type { ChildRecord } from '../../process/ledger.ts'
import type { Run } from '../../process/run.ts'
import { surveyChild } from '../../process/survey.ts'
import type { Home } from '../home/home.ts'
import { exists } from '../home/host-files.ts'
import { rolloutsByConversation } from '../index/rollout-files.ts'
import { Threads } from '../index/threads.ts'
import { type ListedRecord, type StandByRecord, StandByRecords } from './records.ts'
import { isLoggedAsOpen } from './traces.ts'
import { madeAtOf, readWork, showsWorkOn } from './work.ts'

/** What keeps a stand-by from being handed back: a Codex that runs on it or may yet, or a doubt about that. */
export async function whatIsUsing(
  run: Run,
  home: Home,
  { id, stage, damage }: ListedRecord,
): Promise<StandByWait | null> {
  const { records, unreadable } = await run.children.ledger.read()
  const users = records.filter(({ standBy, role }) => standBy === id && role !== 'call')
  const running = await firstRunning(run, users, 'codex')
  if (running) return running
  const file = new StandByRecords(run, home).pathOf(id)
  if (damage) return damage.isNewer ? { kind: 'newer', file } : { kind: 'unknown', cause: damage.cause, file }
  if ('owner' in stage && stage.owner) {
    const { pid } = stage.owner
    const liveness = await livenessOf(stage.owner, run.hosts.local)
    if (liveness.kind === 'alive') return { kind: 'tender', pid }
    if (liveness.kind === 'unknown') {
      return { kind: 'unknown', cause: `Its Tender, process ${pid}, cannot be checked: ${liveness.cause}`, file }
    }
  }
  const [first] = unreadable
  return first ? { kind: 'unknown', cause: first.cause, file: childFile(run, first.id) } : null
}

/** False if it has been verified already, if Codex never ran on it, or if the user has deleted it. */
export async function holdsWork(home: Home, { stage, folder }: StandByRecord): Promise<boolean> {
  return (stage.kind === 'open' || stage.kind === 'planned') && exists(home, folder)
}

/** The stand-bys that have ended, and whose work is not in the real index yet. */
export async function finishedStandBys(run: Run, home: Home): Promise<ListedRecord[]> {
  const finished: ListedRecord[] = []
  for (const record of await new StandByRecords(run, home).list()) {
    if ((await holdsWork(home, record)) && (await whatIsUsing(run, home, record)) === null) finished.push(record)
  }
  return finished
}

/**
 * The conversations in the indexes of a home's stand-bys, which are for the hand-back to add. One that the real index
 * learnt of sooner could still be rewound, and would then resume with the turn that was undone. Null with no stand-by.
 * Each has the time at which its stand-by was made.
 */
export async function standByConversations(run: Run, home: Home): Promise<Map<string, number> | null> {
  const { reader } = home
  const records = await new StandByRecords(run, home).list()
  const pending = records.filter(({ stage }) => stage.kind !== 'kept' && stage.kind !== 'verified')
  if (pending.length === 0) return null
  const ids = new Map<string, number>()
  for (const { folder } of pending) {
    // One that cannot be read is not made yet, or will never be handed back. A file in use is left alone in any case.
    const { database } = await reader.inspect(folder)
    const rows = database ? await reader.query(database, 'SELECT id FROM threads').catch(() => []) : []
    const madeAt = await madeAtOf(home, folder)
    for (const { id } of rows) ids.set(String(id), Math.min(madeAt, ids.get(String(id)) ?? madeAt))
  }
  return ids
}

/** A Codex that an earlier hand-back started, and that has outlived its Tender. The caller holds the lock. */
export async function leftoverCall(run: Run, home: Home, due: StandByRecord[]): Promise<StandByWait | null> {
  const { records } = await run.children.ledger.read()
  const isCall = ({ role, subject, standBy }: ChildRecord): boolean =>
    role === 'call' && subject === home.key && due.some(({ id }) => id === standBy)
  return firstRunning(run, records.filter(isCall), 'call')
}

/** Whether a stand-by holds work on a conversation that the real index may not have yet. Unknown counts as yes. */
export async function hasWorkedOn(home: Home, { folder, stage }: StandByRecord, id: string): Promise<boolean> {
  if (stage.kind === 'planned') return stage.changes.some((change) => change.id === id)
  if (stage.kind !== 'open') return false
  if (stage.resumes === id) return true
  try {
    const thread = await (await Threads.in(home, folder)).find(id)
    if (thread === null) return false
    const work = await readWork(home, folder)
    return work.earlier === null || showsWorkOn(work, thread) || (await isLoggedAsOpen(home, folder, id))
  } catch {
    return true
  }
}

/** For a stand-by that has worked on the conversation. Only a rewind gives a conversation a second file. */
export async function mayHaveRewound(home: Home, { stage }: StandByRecord, id: string): Promise<boolean> {
  if (stage.kind === 'planned') return stage.changes.some((change) => change.id === id && change.rewound)
  return ((await rolloutsByConversation(home)).get(id) ?? []).length > 1
}

async function firstRunning(run: Run, children: ChildRecord[], kind: 'codex' | 'call'): Promise<StandByWait | null> {
  for (const child of children) {
    try {
      const { owned, detached, unproven } = await surveyChild(child, run.hosts.get(child.hostId))
      // A dev server that the agent left has no use for the index. Another Codex may have.
      const codexes = [...detached, ...unproven].filter(({ name }) => name.startsWith('codex'))
      const user = owned.find(({ pid }) => pid === child.leader.pid) ?? owned[0] ?? codexes[0]
      if (user) return { kind, pid: user.pid }
    } catch (error) {
      return { kind: 'unknown', cause: messageOf(error), file: childFile(run, child.id) }
    }
  }
  return null
}

function childFile({ dataFolder }: Run, id: string): string {
  return join(dataFolder, 'children', `${id}.json`)
}
