// The order of the hits. Each weight is what a conversation gains at most.
import type { CatalogItem, Postings } from './catalog.ts'
import { PASSAGE_IDS } from './database.ts'

export const WEIGHTS = {
  /** These three are shared among the words, and a rare word has the larger share. */
  inTitle: 3,
  wholeWord: 2,
  often: 1.5,
  /** These two need all the words. */
  inOnePassage: 2,
  inOneSnippet: 2,
  recent: 1.5,
}

/** The age at which half of `recent` is left. */
const HALF_RECENT_MS = 30 * 86_400_000

export interface WordPostings {
  prefix: Postings
  /** Null where it is not known. */
  whole: Postings | null
}

export interface Ranked {
  item: CatalogItem
  score: number
}

/** The best first. Every item must be among the postings of every word. */
export function rank(items: CatalogItem[], words: WordPostings[], total: number, now: number): Ranked[] {
  const rarities = words.map(({ prefix }) => Math.log(1 + total / prefix.size))
  const allRarity = rarities.reduce((sum, rarity) => sum + rarity, 0)
  const ranked = items.map((item) => {
    let score = WEIGHTS.recent / (1 + Math.max(0, now - item.updatedAt) / HALF_RECENT_MS)
    let shared: number[] | undefined
    for (const [at, { prefix, whole }] of words.entries()) {
      const ids = prefix.get(item) ?? []
      // As in BM25, each further match adds less, and a long conversation needs more of them.
      const often = ids.length / (ids.length + Math.sqrt(item.passages))
      const own =
        WEIGHTS.often * often +
        (ids.includes(item.key * PASSAGE_IDS) ? WEIGHTS.inTitle : 0) +
        (whole?.has(item) ? WEIGHTS.wholeWord : 0)
      score += (own * (rarities[at] ?? 0)) / allRarity
      shared = shared ? inBoth(shared, ids) : ids
    }
    return { item, score: score + (shared?.length ? WEIGHTS.inOnePassage : 0) }
  })
  return ranked.sort((a, b) => b.score - a.score)
}

/** Both lists must be in ascending order. */
function inBoth(a: number[], b: number[]): number[] {
  let at = 0
  return a.filter((id) => {
    while ((b[at] ?? Infinity) < id) at++
    return b[at] === id
  })
}
