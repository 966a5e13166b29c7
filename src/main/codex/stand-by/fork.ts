import * as z from 'zod'
import type { Indexes } from './plan.ts'
import type { StandByRecord } from './records.ts'
import { isCompressed, rolloutsByConversation, readSessionMeta } from '../index/rollout-files.ts'
import { setArchived, type ServedIndex } from '../app-server/thread-calls.ts'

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
  return (await standBy.server.request('thread/fork', params, z.object({ thread: z.object({ id: z.string() }) })))
    .thread.id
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
