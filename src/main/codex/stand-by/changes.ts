// Carries out a hand-back's changes. Each step reads the indexes first, so it is safe to run again after a kill.
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { call, givePreview, refusalIn, type ServedIndex, setArchived, setSection } from '../app-server/thread-calls.ts'
import type { Home } from '../home/home.ts'
import { isCompressed, readSessionMeta, rolloutExists, rolloutsByConversation } from '../index/rollout-files.ts'
import { nameOf, type Threads } from '../index/threads.ts'
import type { Indexes } from './plan.ts'
import type { Change, StandByRecord } from './records.ts'
import { fillTranscript } from './traces.ts'

/** Forks a conversation on the stand-by, the only index that knows its file since the rewind. Not repeatable. */
export async function forkOn(standBy: ServedIndex, record: StandByRecord, id: string): Promise<string> {
  await setArchived(standBy, id, false)
  const { model, model_provider, reasoning_effort } = await standBy.threads.get(id)
  const params = {
    threadId: id,
    threadSource: markOf(record),
    excludeTurns: true,
    // A fork would otherwise take these from the config.
    model,
    modelProvider: model_provider || null,
    config: reasoning_effort ? { model_reasoning_effort: reasoning_effort } : null,
  }
  const reply = await standBy.server.request('thread/fork', params, z.object({ thread: z.object({ id: z.string() }) }))
  return reply.thread.id
}

/** The forks that earlier attempts have made, by their source. Codex writes the file first, so the files are asked. */
export async function findForks({ home, work }: Indexes, record: StandByRecord): Promise<Map<string, string>> {
  const forks = new Map<string, string>()
  for (const [id, paths] of await rolloutsByConversation(home)) {
    const path = paths.find((candidate) => !isCompressed(candidate))
    const opening = path && !work.earlier?.has(id) ? await readSessionMeta(home, path) : null
    if (opening?.forked_from_id && opening.thread_source === markOf(record)) forks.set(opening.forked_from_id, id)
  }
  return forks
}

/** Tells this hand-back's forks from the user's own, and from another stand-by's. */
function markOf({ id }: StandByRecord): string {
  return `tender-${id}`
}

/** Whether the stand-by has moved the file that the real index points at, which that index cannot then touch. */
export async function isMoved({ home, real, standBy }: Indexes, id: string): Promise<boolean> {
  const [theirs, ours] = await Promise.all([real.find(id), standBy.get(id)])
  return theirs !== null && theirs.archived !== ours.archived && !(await rolloutExists(home, theirs.rollout_path))
}

/** Gives whether the real index shows the conversation's whole transcript. */
export async function applyChange(home: Home, real: ServedIndex, change: Change, fork?: string): Promise<boolean> {
  const { name, keptName, section, goal, archived } = change
  const id = fork ?? change.id
  if (!(await real.threads.find(id))) await call(real.server, 'read', id)
  // Codex refuses both for an archived conversation.
  if (name || goal) await setArchived(real, id, false)
  // With goals switched off, a fork is found only by the id in its notice.
  if (fork && name) await givePreview(real.server, fork, name).catch(refusalIn)
  if (name) await call(real.server, 'name/set', id, { name })
  if (goal) await call(real.server, 'goal/set', id, goal)
  const isWhole = await fillTranscript(home, real, home.sqliteHome, id)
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
export async function verifyChange(home: Home, real: Threads, change: Change, fork?: string): Promise<void> {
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
