import type { LabelReport } from '../../../shared/codex/words/labels.ts'
import type { AppServer } from '../app-server/app-server.ts'
import { call, refusalIn, sectionNamed, setSection } from '../app-server/thread-calls.ts'
import type { Home } from '../home/home.ts'
import { nameOf, PINNED, Threads } from '../index/threads.ts'
import type { Recovery } from '../recovery/recovery.ts'
import { type RepairOptions, withRepairLock } from '../recovery/repair-lock.ts'
import { shortCall } from '../recovery/short-call.ts'
import { keepLabels } from './keep-labels.ts'
import { keyOf, type Label } from './label-copy.ts'

/** A Codex that is resuming a conversation rewrites its row, and can undo a name that was set at that moment. */
const ROUNDS = 2

/**
 * Keeps the copy of an index's names, pins, sections and goals, and has Codex put back those that a rebuild has lost.
 * Null if nothing was due. What is lost is on record before the first call, so a run that is killed loses nothing.
 */
export async function syncLabels(
  recovery: Recovery,
  home: Home,
  options: RepairOptions = {},
): Promise<LabelReport | null> {
  const { signal, onProgress } = options
  const onDeferred = (): void => onProgress?.({ step: 'waiting-for-index' })
  const kept = await keepLabels(recovery.run, home)
  if (!kept) return null
  const { archived, hasGoals } = kept.snapshot
  // Codex refuses to name an archived conversation, and unarchiving it would move its file. Those wait for the user.
  const isDue = ({ kind, id }: Label): boolean =>
    kind === 'section' ||
    (kind === 'place' ? archived.has(id) : archived.get(id) === false && (kind === 'name' || hasGoals))
  const due = kept.copy.lost.filter(isDue)
  if (due.length === 0) return null

  const causes = new Set<string>()
  const putAllBack = async (server: AppServer): Promise<void> => {
    const threads = await Threads.in(home, home.sqliteHome)
    for (const label of due) {
      signal?.throwIfAborted()
      await putBack(server, threads, label).catch((error: unknown) => causes.add(refusalIn(error)))
    }
  }
  let { lost } = kept.copy
  let left = due
  for (let round = 0; round < ROUNDS && left.length > 0 && causes.size === 0; round++) {
    // Two Tenders that saw the same rebuild would each create every section.
    await withRepairLock(recovery.run, home, options, () =>
      shortCall(recovery, home, { label: 'Putting names and pins back', signal, onDeferred }, putAllBack),
    )
    lost = ((await keepLabels(recovery.run, home)) ?? kept).copy.lost
    const stillLost = new Set(lost.map(keyOf))
    left = due.filter((label) => stillLost.has(keyOf(label)))
  }
  const notBack = new Set(left)
  const back = due.filter((label) => !notBack.has(label))
  const count = (counts: (label: Label) => boolean): number => back.filter(counts).length
  return {
    names: count(({ kind }) => kind === 'name'),
    pins: count((label) => label.kind === 'place' && label.section === PINNED),
    sections: count(({ kind }) => kind === 'section'),
    places: count((label) => label.kind === 'place' && label.section !== PINNED),
    goals: count(({ kind }) => kind === 'goal'),
    archived: lost.filter((label) => archived.get(label.id) && !isDue(label)).length,
    refused: left.length,
    cause: [...causes][0] ?? null,
  }
}

/** Looks again just before each call, since the user may have set a newer value meanwhile. */
async function putBack(server: AppServer, threads: Threads, label: Label): Promise<void> {
  const { id } = label
  if (label.kind === 'section') return void (await sectionNamed(server, id))
  const thread = await threads.find(id)
  if (!thread) return
  if (label.kind === 'name' && nameOf(thread) === null) await call(server, 'name/set', id, { name: label.name })
  if (label.kind === 'place' && (await threads.sectionOf(thread)) === null) await setSection(server, id, label.section)
  if (label.kind === 'goal' && !(await threads.goals(id)).has(id)) await call(server, 'goal/set', id, label.goal)
}
