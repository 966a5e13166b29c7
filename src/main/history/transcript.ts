import type { Passage, TranscriptPage, TranscriptRequest } from '../../shared/history/history.ts'
import { type HistoryDatabase, PASSAGE_IDS } from './database.ts'
import { readPassage, textOf } from './passages.ts'
import { conversationByRef } from './summaries.ts'

/** A page ends, on each side, with the passage that takes it past either of these. */
const PAGE = { characters: 30_000, entries: 100 }

/** Some passages of a conversation, however long it is. A number past the end, as after a rewind, means the last. */
export function transcriptPage(database: HistoryDatabase, request: TranscriptRequest): TranscriptPage | null {
  const found = conversationByRef(database, request.conversation)
  if (!found) return null
  const read = (first: number, step: 1 | -1): Passage[] => {
    const passages: Passage[] = []
    let [characters, count] = [0, 0]
    for (let number = first; number >= 1 && number <= found.passages; number += step) {
      const entries = readPassage(database, found.key * PASSAGE_IDS + number)
      passages.push({ number, entries })
      characters += entries.reduce((sum, entry) => sum + textOf(entry).length, 0)
      count += entries.length
      if (characters >= PAGE.characters || count >= PAGE.entries) break
    }
    return passages
  }
  const { direction } = request
  const at = direction === 'later' ? request.passage : Math.min(request.passage, found.passages)
  const before = direction === 'later' ? [] : read(direction === 'around' ? at - 1 : at, -1).reverse()
  const passages = [...before, ...(direction === 'earlier' ? [] : read(at, 1))]
  const [first, last] = [passages[0]?.number ?? 1, passages.at(-1)?.number ?? found.passages]
  return {
    summary: found.summary,
    passages,
    earlier: first > 1 ? first - 1 : null,
    later: last < found.passages ? last + 1 : null,
  }
}
