import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'
import * as z from 'zod'
import type { Home } from '../../codex/home.ts'
import type { StandByRecord } from './records.ts'
import { listRollouts, modifiedAt } from '../../codex/rollout-files.ts'
import { setArchived, type Side } from '../../codex/thread-calls.ts'

const openingSchema = z.object({
  payload: z.object({ id: z.string(), forked_from_id: z.string(), thread_source: z.string() }),
})

/** Forks a conversation on the stand-by, the only index that knows its file since the rewind. Not repeatable. */
export async function forkOn(standBy: Side, record: StandByRecord, id: string): Promise<string> {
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
export async function findForks(home: Home, record: StandByRecord): Promise<Map<string, string>> {
  const forks = new Map<string, string>()
  for (const path of await listRollouts(home)) {
    if (!path.endsWith('.jsonl') || ((await modifiedAt(home, path)) ?? 0) < record.createdAt) continue
    const opening = await openingOf(home.host.outsidePath(path))
    if (opening?.thread_source === markOf(record)) forks.set(opening.forked_from_id, opening.id)
  }
  return forks
}

/** Tells this hand-back's forks from the user's own, and from another stand-by's. */
function markOf({ id }: StandByRecord): string {
  return `tender-${id}`
}

async function openingOf(path: string): Promise<z.infer<typeof openingSchema>['payload'] | null> {
  const input = createReadStream(path)
  try {
    for await (const line of createInterface({ input })) return openingSchema.parse(JSON.parse(line)).payload
  } catch (error) {
    if (!(error instanceof z.ZodError || error instanceof SyntaxError)) throw error
  } finally {
    input.destroy()
  }
  return null
}
