import { isInterrupted, type Verdict } from '../../../shared/codex/index-status.ts'
import type { Home } from '../home/home.ts'
import { sizeOf } from '../home/host-files.ts'
import { hasHistory } from '../index/home-contents.ts'

/**
 * Decides which of two homes that lead to one index a claimant runs on. Codex marks an index complete once it has
 * read the history of its own home, so a folder that holds only the index must never replace the real home.
 */
export async function homeToIndex(present: Home, offered: Home, isWanted: boolean): Promise<Home> {
  if (offered.path === present.path) return offered
  const [presentRank, offeredRank] = await Promise.all([rankOf(present), rankOf(offered)])
  return offeredRank > presentRank || (offeredRank === presentRank && !isWanted) ? offered : present
}

/** The home that an unfinished index belongs to, if `home` has no history and may be only the folder of that index. */
export async function otherHomeOf(home: Home, verdict: Verdict): Promise<string | null> {
  if (!isInterrupted(verdict) || verdict.database === null || (await hasHistory(home))) return null
  const [row] = await home.reader.query(verdict.database, 'SELECT rollout_path FROM threads LIMIT 1').catch(() => [])
  const owner = /^(.*)[\\/](?:archived_)?sessions[\\/]/.exec(String(row?.rollout_path))?.[1]
  return owner && (await hasHistory({ ...home, path: owner })) ? owner : null
}

/** A home with conversations ranks above one without, and that above one that is gone. */
async function rankOf(home: Home): Promise<number> {
  if (await hasHistory(home)) return 2
  return (await sizeOf(home, home.path)) === null ? 0 : 1
}
