import type { Home } from '../../codex/home.ts'
import { listRollouts, modifiedAt, rolloutExists } from '../../codex/rollout-files.ts'
import type { Threads } from '../../codex/threads.ts'

const ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/

/**
 * The real index's rows for conversations that were deleted on a stand-by, where a delete leaves no trace. A file that
 * went missing before `since`, or with its whole folder, or that has only moved, was not deleted there.
 */
export async function findGhosts(home: Home, real: Threads, since: number): Promise<{ id: string }[]> {
  const changed = new Map<string, boolean>()
  const missing: { id: string }[] = []
  for (const { id, path } of await real.paths()) {
    const folder = home.host.path.dirname(path)
    if (!changed.has(folder)) changed.set(folder, ((await modifiedAt(home, folder)) ?? 0) >= since)
    if (changed.get(folder) && !(await rolloutExists(home, path))) missing.push({ id })
  }
  if (missing.length === 0) return []
  const onDisk = new Set((await listRollouts(home)).map((path) => ID.exec(home.host.path.basename(path))?.[0]))
  return missing.filter(({ id }) => !onDisk.has(id))
}
