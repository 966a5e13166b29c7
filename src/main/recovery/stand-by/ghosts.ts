// A delete on a stand-by leaves a row in the real index. `thread/delete` removes that row, but also any file that it
// finds, even in the home that this one was copied from. A row that stays is harmless, so every doubt leaves it.
import { exists, rolloutsByConversation, rolloutExists } from '../../codex/rollout-files.ts'
import type { Indexes } from './plan.ts'
import { Traces } from './traces.ts'

/**
 * The conversations that were deleted on the stand-by: it has no row for them, and either their file was there when it
 * was made or its log shows the request. A file that went earlier, or with its whole folder, was not deleted there.
 */
export async function findGhosts({ home, real, standBy, work }: Indexes): Promise<{ id: string }[]> {
  const files = await rolloutsByConversation(home).catch(() => null)
  if (files === null) return []
  const logged = await work.traces.loggedDeletes().catch(() => '')
  const ghosts: { id: string }[] = []
  for (const { id, path } of await real.paths()) {
    if (files.has(id) || !(work.earlier?.has(id) || logged.includes(id)) || (await standBy.find(id))) continue
    if (await exists(home, home.host.path.dirname(path))) ghosts.push({ id })
  }
  return ghosts
}

/** Whether `thread/delete` would find no file, of the conversation or of those that it spawned. Ask right before it. */
export async function hasNoFileToLose({ home, real }: Indexes, id: string): Promise<boolean> {
  const traces = new Traces(home, home.sqliteHome)
  const family = new Set([id])
  for (const member of family) for (const child of await traces.spawnedBy(member)) family.add(child)
  const files = await rolloutsByConversation(home)
  for (const member of family) {
    const thread = await real.find(member)
    if (files.has(member) || (thread && (await rolloutExists(home, thread.rollout_path)))) return false
  }
  return true
}
