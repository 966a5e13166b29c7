import { messageOf } from '../../../shared/errors.ts'
import type { LabelReport } from '../../../shared/words/labels.ts'
import { RequestRefused } from '../../codex/app-server.ts'
import type { Home } from '../../codex/home.ts'
import { call, sectionNamed, setSection, type Side } from '../../codex/thread-calls.ts'
import { nameOf, PINNED, Threads } from '../../codex/threads.ts'
import type { Recovery } from '../recovery.ts'
import { shortCall } from '../short-call.ts'
import { keepLabels } from './keep-labels.ts'
import { keyOf, type Label } from './label.ts'

/**
 * Keeps the copy of an index's names, pins, sections and goals, and has Codex put back those that a rebuild has lost.
 * Null if nothing was due. What is lost is on record before the first call, so a run that is killed loses nothing.
 */
export async function syncLabels(recovery: Recovery, home: Home, signal?: AbortSignal): Promise<LabelReport | null> {
  const kept = await keepLabels(recovery.run, home)
  if (!kept) return null
  const { archived, hasGoals } = kept.reading
  // Codex refuses to name an archived conversation, and unarchiving it would move its file. Those wait for the user.
  const isDue = ({ kind, id }: Label): boolean =>
    kind === 'section' ||
    (kind === 'place' ? archived.has(id) : archived.get(id) === false && (kind === 'name' || hasGoals))
  const due = kept.copy.lost.filter(isDue)
  if (due.length === 0) return null

  const causes = new Set<string>()
  await shortCall(recovery, home, { label: 'Putting names and pins back', signal }, async (server) => {
    const side = { server, threads: await Threads.in(home, home.sqliteHome) }
    for (const label of due) {
      signal?.throwIfAborted()
      await putBack(side, label).catch((error: unknown) => {
        if (!(error instanceof RequestRefused)) throw error
        causes.add(messageOf(error))
      })
    }
  })
  const { lost } = ((await keepLabels(recovery.run, home)) ?? kept).copy
  const stillLost = new Set(lost.map(keyOf))
  const back = due.filter((label) => !stillLost.has(keyOf(label)))
  const count = (counts: (label: Label) => boolean): number => back.filter(counts).length
  return {
    names: count(({ kind }) => kind === 'name'),
    pins: count((label) => label.kind === 'place' && label.section === PINNED),
    sections: count(({ kind }) => kind === 'section'),
    places: count((label) => label.kind === 'place' && label.section !== PINNED),
    goals: count(({ kind }) => kind === 'goal'),
    archived: lost.filter((label) => archived.get(label.id) && !isDue(label)).length,
    refused: due.length - back.length,
    cause: [...causes][0] ?? null,
  }
}

/** Looks again just before each call, since the user may have set a newer value meanwhile. */
async function putBack(side: Side, label: Label): Promise<void> {
  const { threads } = side
  const { id } = label
  if (label.kind === 'section') return void (await sectionNamed(side, id))
  const thread = await threads.find(id)
  if (!thread) return
  if (label.kind === 'name' && nameOf(thread) === null) await call(side, 'name/set', id, { name: label.name })
  if (label.kind === 'place' && (await threads.sectionOf(thread)) === null) await setSection(side, id, label.section)
  if (label.kind === 'goal' && !(await threads.goals(id)).has(id)) await call(side, 'goal/set', id, label.goal)
}
