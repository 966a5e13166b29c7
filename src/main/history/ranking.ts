// The order of the hits. Each weight is what a conversation gains at most.
import type { CatalogItem } from './catalog.ts'
import { PASSAGE_IDS } from './database.ts'
import type { Postings } from './postings.ts'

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

/** A search seldom looks beyond so many, so the rest are sorted only if it does. */
const SORTED_FIRST = 200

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
export function* rank(items: CatalogItem[], words: WordPostings[], total: number, now: number): Generator<Ranked> {
  const rarityOf = ({ prefix }: WordPostings): number => Math.log(1 + total / prefix.conversations)
  const allRarity = words.reduce((sum, word) => sum + rarityOf(word), 0)
  const shares = words.map((word) => ({ prefix: word.prefix, whole: word.whole, share: rarityOf(word) / allRarity }))
  const [first, ...others] = words.map(({ prefix }) => prefix)
  const ranked = items.map((item) => {
    const { place } = item
    let score = WEIGHTS.recent / (1 + Math.max(0, now - item.updatedAt) / HALF_RECENT_MS)
    for (const { prefix, whole, share } of shares) {
      // As in BM25, each further match adds less, and a long conversation needs more of them.
      const count = prefix.count(place)
      score += (share * WEIGHTS.often * count) / (count + Math.sqrt(item.passages))
      if (prefix.includes(place, item.key * PASSAGE_IDS)) score += share * WEIGHTS.inTitle
      if (whole?.count(place)) score += share * WEIGHTS.wholeWord
    }
    return { item, score: score + (first?.sharesPassage(place, others) ? WEIGHTS.inOnePassage : 0) }
  })
  const least = new Float64Array(ranked.map(({ score }) => score)).sort().at(-SORTED_FIRST) ?? 0
  for (const isAmongFirst of [true, false])
    yield* ranked.filter(({ score }) => score >= least === isAmongFirst).sort((a, b) => b.score - a.score)
}
