import type { Home } from '../home/home.ts'
import { readSessionMeta, rolloutIdOf } from '../index/rollout-files.ts'

/** For each file of a conversation, the file that it continues, if any. Both are rollout ids. */
export type Bases = Map<string, string | undefined>

export async function readBases(home: Home, files: string[]): Promise<Bases> {
  const bases: Bases = new Map()
  for (const path of files) bases.set(rolloutIdOf(path), (await readSessionMeta(home, path))?.history_base?.thread_id)
  return bases
}

/** Whether `later` is `earlier`, or came from it through rewinds. */
export function continues(bases: Bases, later: string, earlier: string): boolean {
  const lineage = new Set([later])
  for (const rollout of lineage) lineage.add(bases.get(rollout) ?? rollout)
  return lineage.has(earlier)
}
