// A passage is a few entries in a row, and one row of the full-text index. Whole conversations would have to be indexed
// again at each turn. Single entries would make a common word match ten times as many rows.
import type { Entry } from '../../shared/conversations.ts'
import type { HistoryDatabase } from './database.ts'
import { termsOf } from './terms.ts'

/** A passage ends with the entry that takes it past this. */
const PASSAGE_CHARACTERS = 1500

/** What of an entry can be searched. */
export function textOf(entry: Entry): string {
  if (entry.kind === 'edit') return entry.paths.join(' ')
  return 'text' in entry ? entry.text : ''
}

/** A passage, ready to be stored. */
export interface NewPassage<Text = string> {
  json: Text
  terms: Text
}

/** Leaves out the entries that a transcript does not show. */
export function passagesOf(entries: Entry[]): NewPassage[] {
  const groups: Entry[][] = []
  let characters = Infinity
  for (const entry of entries) {
    if (entry.kind === 'turn-started' || (entry.kind === 'turn-ended' && entry.outcome === 'done')) continue
    if (characters >= PASSAGE_CHARACTERS) {
      groups.push([])
      characters = 0
    }
    groups.at(-1)?.push(entry)
    characters += textOf(entry).length + 1
  }
  return groups.map((group) => ({ json: JSON.stringify(group), terms: termsOf(group.map(textOf).join('\n')) }))
}

export function readPassage(database: HistoryDatabase, id: number): Entry[] {
  const row = database.get<{ entries: string }>('SELECT entries FROM passages WHERE id = ?', id)
  // A row that is missing is damage too, and is reported as the same error.
  return JSON.parse(row?.entries ?? '') as Entry[]
}
