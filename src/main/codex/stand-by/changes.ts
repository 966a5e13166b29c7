// Each step looks at the indexes first, so that a change can be carried out again from any point.
import { isDeepStrictEqual } from 'node:util'
import type { Home } from '../home/home.ts'
import type { Change, Indexes } from './plan.ts'
import { rolloutExists } from '../index/rollout-files.ts'
import { call, givePreview, refusalIn, type ServedIndex, setArchived, setSection } from '../app-server/thread-calls.ts'
import { nameOf, type Threads } from '../index/threads.ts'
import { Traces } from './traces.ts'
import { fillTranscript } from './transcript.ts'

/** Whether the stand-by has moved the file that the real index points at, which that index cannot then touch. */
export async function isMoved({ home, real, standBy }: Indexes, id: string): Promise<boolean> {
  const [theirs, ours] = await Promise.all([real.find(id), standBy.get(id)])
  return theirs !== null && theirs.archived !== ours.archived && !(await rolloutExists(home, theirs.rollout_path))
}

/** Gives whether the real index shows the conversation's whole transcript. */
export async function applyChange(
  home: Home,
  real: ServedIndex,
  change: Change,
  fork: string | undefined,
): Promise<boolean> {
  const { name, keptName, section, goal, archived } = change
  const id = fork ?? change.id
  if (!(await real.threads.find(id))) await call(real.server, 'read', id)
  // Codex refuses both for an archived conversation.
  if (name || goal) await setArchived(real, id, false)
  // With goals switched off, a fork is found only by the id in its notice.
  if (fork && name) await givePreview(real.server, fork, name).catch(refusalIn)
  if (name) await call(real.server, 'name/set', id, { name })
  if (goal) await call(real.server, 'goal/set', id, goal)
  const isWhole = await fillTranscript(home, real, new Traces(home, home.sqliteHome), id)
  await setArchived(real, id, archived)
  if (fork && keptName) {
    await setArchived(real, change.id, false)
    await call(real.server, 'name/set', change.id, { name: keptName.name })
  }
  if (fork) await setArchived(real, change.id, archived)
  if (section) await setSection(real.server, id, section)
  return isWhole
}

/** Throws unless the real index, read by Tender itself, now shows the change. */
export async function verifyChange(home: Home, real: Threads, change: Change, fork: string | undefined): Promise<void> {
  const thread = await real.get(fork ?? change.id)
  const shown = {
    file: await rolloutExists(home, thread.rollout_path),
    'archived state': thread.archived === change.archived,
    name: !change.name || [nameOf(thread), thread.title].includes(change.name),
    pin: !change.section || (await real.sectionOf(thread)) === change.section,
    goal: !change.goal || isDeepStrictEqual((await real.goals()).get(thread.id), change.goal),
  }
  const [missing] = Object.entries(shown).find(([, isShown]) => !isShown) ?? []
  if (missing) throw new Error(`The index does not show its ${missing}.`)
}
