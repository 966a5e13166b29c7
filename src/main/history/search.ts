// Finds the conversations that hold all the words, each anywhere in it.
import type { Entry } from '../../shared/conversations.ts'
import type { HistoryHit, HistoryResults, HistorySearch } from '../../shared/history/history.ts'
import { findMatches, type QueryWord, queryWords } from '../../shared/history/matches.ts'
import { withoutMarkdown } from '../../shared/without-markdown.ts'
import { Catalog, type CatalogItem, filtered } from './catalog.ts'
import { type HistoryDatabase, PASSAGE_IDS } from './database.ts'
import { readPassage, textOf } from './passages.ts'
import { rank, WEIGHTS, type WordPostings } from './ranking.ts'
import { type FoundSnippet, snippetOf } from './snippet.ts'
import { conversationByKey } from './summaries.ts'
import { queryFor } from './terms.ts'

/** So many of the best are ordered again by their snippets, whatever the limit is. */
const REORDERED = 50

/** How many of a conversation's passages are read for a snippet that holds all the words. */
const SNIPPET_TRIES = 3

type Word = QueryWord & WordPostings

interface BestPassage {
  id: number
  snippet: FoundSnippet | null
}

/** Null as soon as `isStale` says so, which is asked between steps of a few milliseconds. */
export function search(
  database: HistoryDatabase,
  request: HistorySearch,
  isStale: () => boolean,
): HistoryResults | null {
  const { query, limit } = request
  const catalog = Catalog.of(database)
  let items = filtered(catalog.items, request)
  const words: Word[] = []
  // A long word is likely to be rare, and may leave nothing to look for.
  for (const word of queryWords(query).sort((a, b) => b.folded.length - a.folded.length)) {
    if (isStale()) return null
    const { prefix, whole } = queryFor(word)
    const postings = catalog.postings(database, prefix)
    items = items.filter((item) => postings.count(item.place) > 0)
    if (items.length === 0) return { hits: [], hasMore: false }
    words.push({ ...word, prefix: postings, whole: whole === null ? null : catalog.postings(database, whole) })
  }
  if (words.length === 0) {
    const hits = items.slice(0, limit).flatMap((item) => hitOf(database, item, null))
    return { hits, hasMore: items.length > limit }
  }

  const found: { item: CatalogItem; passage: BestPassage; score: number }[] = []
  for (const { item, score } of rank(items, words, catalog.items.length, Date.now())) {
    if (isStale()) return null
    if (!words.every((word) => word.whole !== null || reallyHolds(database, item, word))) continue
    const passage = bestPassage(database, item, words)
    const isTogether = found.length < REORDERED && passage.snippet?.words === words.length
    if (
      found.push({ item, passage, score: score + (isTogether ? WEIGHTS.inOneSnippet : 0) }) > Math.max(limit, REORDERED)
    )
      break
  }
  const best = found.sort((a, b) => b.score - a.score).slice(0, limit)
  return { hits: best.flatMap(({ item, passage }) => hitOf(database, item, passage)), hasMore: found.length > limit }
}

/** The terms of a long word can all be in a passage that lacks the word. */
function reallyHolds(database: HistoryDatabase, item: CatalogItem, word: Word): boolean {
  return word.prefix.of(item.place).some((id) => findMatches(textAt(database, id), [word]).length > 0)
}

/** Prefers the passage with the most words, and the rarest, and then the earliest. The title comes last, being shown anyway. */
function bestPassage(database: HistoryDatabase, item: CatalogItem, words: Word[]): BestPassage {
  const worth = new Map<number, number>()
  for (const { prefix, whole } of words) {
    for (const id of prefix.of(item.place)) {
      const value =
        id % PASSAGE_IDS === 0
          ? 0
          : 1 + ((whole?.includes(item.place, id) ? 1 : 0) + 1 / prefix.conversations) / (2 * words.length + 1)
      worth.set(id, (worth.get(id) ?? 0) + value)
    }
  }
  let best: BestPassage = { id: item.key * PASSAGE_IDS, snippet: null }
  let tries = 0
  for (const [id] of [...worth].sort(([idA, a], [idB, b]) => b - a || idA - idB)) {
    if (best.snippet && (best.snippet.words === words.length || tries >= SNIPPET_TRIES)) break
    const snippet = snippetAt(database, id, words)
    if (snippet && snippet.words > (best.snippet?.words ?? 0)) best = { id, snippet }
    tries += 1
  }
  return best
}

/** Without Markdown's marks, unless a word would go with them, as one in a link's address does. */
function snippetAt(database: HistoryDatabase, id: number, words: Word[]): FoundSnippet | null {
  const plain = snippetOf(textAt(database, id, plainTextOf), words)
  if (plain?.words === words.length) return plain
  const written = snippetOf(textAt(database, id), words)
  return (written?.words ?? 0) > (plain?.words ?? 0) ? written : plain
}

function plainTextOf(entry: Entry): string {
  return entry.kind === 'agent' || entry.kind === 'user' ? withoutMarkdown(entry.text) : textOf(entry)
}

function textAt(database: HistoryDatabase, id: number, toText = textOf): string {
  if (id % PASSAGE_IDS === 0) return conversationByKey(database, id / PASSAGE_IDS)?.summary.title ?? ''
  return readPassage(database, id).map(toText).join('\n')
}

function hitOf(database: HistoryDatabase, { key }: CatalogItem, passage: BestPassage | null): HistoryHit[] {
  const id = passage?.id ?? key * PASSAGE_IDS
  const summary = conversationByKey(database, key)?.summary
  const holder = Math.floor(id / PASSAGE_IDS)
  const conversation = (holder === key ? summary : conversationByKey(database, holder)?.summary)?.conversation
  if (!summary || !conversation) return []
  const snippet = passage?.snippet ? { text: passage.snippet.text, marks: passage.snippet.marks } : null
  return [{ ...summary, snippet, openAt: { conversation, passage: id % PASSAGE_IDS || 1 } }]
}
