import { messageOf } from '../../shared/errors.ts'
import type { Leftover } from '../../shared/processes.ts'
import type { Children } from './children.ts'
import { isSameIdentity } from './identity.ts'
import { type ChildRecord, outlivesOwner } from './ledger.ts'
import { processTableOf } from './process-table.ts'
import { type StopOutcome, stopAndJoin } from './stop-and-join.ts'
import { isEmpty, surveyChild } from './survey.ts'
import { isOrphan } from './sweep.ts'

/** Lists what this run's children, and those of dead runs, have left running. Removes records with no processes. */
export async function findLeftovers(children: Children, maxDelayMs = 0): Promise<Leftover[]> {
  const { records, unreadable } = await children.ledger.read()
  const relevant = await ownAndOrphaned(records, children)
  const found = await Promise.all(
    relevant.map((record) =>
      leftoversOf(record, children, maxDelayMs).catch((error: unknown) => [
        unreadableLeftover(record, messageOf(error)),
      ]),
    ),
  )
  const unread = unreadable.map(({ id, cause }) =>
    unreadableLeftover({ id, subject: '', label: 'Unreadable record' }, cause),
  )
  return [...found.flat(), ...unread]
}

/** Stops some leftovers of a child, or all of them. Only ever called at the user's request. */
export async function stopLeftovers(
  children: Children,
  childId: string,
  pids: number | number[] | null,
): Promise<StopOutcome> {
  const { records } = await children.ledger.read()
  const [record] = await ownAndOrphaned(
    records.filter(({ id }) => id === childId),
    children,
  )
  if (!record) return { kind: 'joined' }
  const living = children.get(childId)
  const outcome = await stopAndJoin(record, children.stopContext(record), ({ owned, detached }) =>
    [...detached, ...(shouldBeGone(record, children) ? owned : [])].filter(
      (entry) => pids === null || [pids].flat().includes(entry.pid),
    ),
  )
  return living?.outlasted && outcome.kind === 'joined' ? living.stop() : outcome
}

/**
 * Drops a record that cannot be checked, because it is unreadable or its processes are unproven. Signals nothing,
 * and keeps a record that proves a process alive. Only ever called at the user's request.
 */
export async function forgetLeftovers(children: Children, childId: string): Promise<void> {
  const found = (await findLeftovers(children)).filter((leftover) => leftover.childId === childId)
  const doubtful = found.length > 0 && found.every(({ kind }) => kind === 'unreadable' || kind === 'unproven')
  if (doubtful && !children.has(childId)) await children.ledger.remove(childId)
}

function shouldBeGone(record: ChildRecord, children: Children): boolean {
  const living = children.get(record.id)
  return living ? living.outlasted : !children.has(record.id) && !outlivesOwner(record)
}

async function ownAndOrphaned(records: ChildRecord[], children: Children): Promise<ChildRecord[]> {
  const isOurs = async (record: ChildRecord): Promise<boolean> =>
    record.role !== 'guardian' && (isSameIdentity(record.owner, children.self) || isOrphan(record, children))
  const ours = await Promise.all(records.map(isOurs))
  return records.filter((_, index) => ours[index])
}

async function leftoversOf(record: ChildRecord, children: Children, maxDelayMs: number): Promise<Leftover[]> {
  const host = children.hosts.get(record.hostId)
  const survey = await surveyChild(record, host, maxDelayMs)
  const living = children.get(record.id)
  if (isEmpty(survey)) {
    if (living?.outlasted) await living.stop()
    else if (!children.has(record.id)) await children.ledger.remove(record.id)
    return []
  }
  const entries = [
    ...survey.detached.map((entry) => ({ entry, kind: 'detached' as const })),
    ...survey.unproven.map((entry) => ({ entry, kind: 'unproven' as const })),
    ...(shouldBeGone(record, children) ? survey.owned : []).map((entry) => ({ entry, kind: 'outlasted' as const })),
  ]
  const listeners =
    entries.length > 0 ? await processTableOf(host).listeners(entries.map(({ entry }) => entry.pid)) : []
  return entries.map(({ entry: { pid, name }, kind }) => ({
    childId: record.id,
    subject: record.subject,
    label: record.label,
    taskOf: record.role === 'task' ? record.workspace : null,
    kind,
    pid,
    name,
    listeners: listeners.filter((listener) => listener.pid === pid),
  }))
}

function unreadableLeftover(
  { id, subject, label }: Pick<ChildRecord, 'id' | 'subject' | 'label'>,
  cause: string,
): Leftover {
  return { childId: id, subject, label, taskOf: null, kind: 'unreadable', pid: null, name: cause, listeners: [] }
}
