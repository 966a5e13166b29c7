// A Codex with an index of a new name starts that one afresh, and leaves the names and pins behind in the earlier one.
import { isInterrupted } from '../../../shared/codex/index-status.ts'
import { databaseOf, indexesIn, inspectIndex } from '../index/databases.ts'
import type { Home } from '../home/home.ts'
import { type LabelCopy, updatedCopy } from './label-copy.ts'
import { databaseIdOf, readLabels } from './read-labels.ts'

/**
 * Brings a copy up to date with the index that it was made from, if Codex now uses another. With no copy, it makes one
 * from the earlier index, but only while the new one is unfinished: later, the user may have taken a label off there.
 */
export async function copyOfEarlierIndex(home: Home, copy: LabelCopy | null): Promise<LabelCopy | null> {
  const { host, reader, sqliteHome } = home
  const own = await databaseOf(home, 'index')
  const others = (await indexesIn(home)).filter((name) => host.path.join(sqliteHome, name) !== own)
  if (others.length === 0) return copy
  if (!copy) {
    const verdict = await inspectIndex(home)
    if (verdict.state !== 'unindexed' && !isInterrupted(verdict)) return null
  }
  for (const name of others.toReversed()) {
    const path = host.path.join(sqliteHome, name)
    if (copy && (await databaseIdOf(home, path).catch(() => null)) !== copy.builds.index) continue
    const snapshot = await readLabels(home, name).catch(() => null)
    if (!snapshot || (await reader.findDamage(path))) continue
    return updatedCopy(copy, snapshot, { isDeleted: () => false, latestNames: new Map() })
  }
  return copy
}
