// The rule of the search: a typed word matches where a word of the text, or a part of one, begins with it. Letter case,
// accents and the punctuation inside a word do not count, so `upload_retry` matches `handleUploadRetry`.
import { partsOf } from './word-parts.ts'

/** Offsets into a string, as `slice` takes them. */
export interface Range {
  start: number
  end: number
}

export interface Match extends Range {
  /** The number of the typed word. */
  word: number
}

export interface QueryWord {
  typed: string
  folded: string
}

/** The distinct words of what was typed. Punctuation by itself counts only where there is nothing else. */
export function queryWords(query: string): QueryWord[] {
  const all = query.match(/\S+/g) ?? []
  const withLetters = all.filter((typed) => /[\p{L}\p{N}\p{ExtPict}]/u.test(typed))
  const words = (withLetters.length > 0 ? withLetters : all).map((typed) => ({ typed, folded: foldedWord(typed) }))
  return [...new Map(words.map((word) => [word.folded, word])).values()]
}

function foldedWord(word: string): string {
  return partsOf(word).reduce((joined, { folded }) => joined + folded, '')
}

/** Every match, in the order of their starts. Each covers whole parts, and they may overlap. */
export function findMatches(text: string, words: QueryWord[]): Match[] {
  const matches: Match[] = []
  for (const { textWord, index } of words.length > 0 ? candidates(text, words) : []) {
    const parts = partsOf(textWord)
    for (const [first, { start }] of parts.entries()) {
      for (const [word, { folded }] of words.entries()) {
        let matched = 0
        for (let at = first, part = parts[at]; part; part = parts[++at]) {
          if (part.folded.startsWith(folded.slice(matched))) {
            matches.push({ start: index + start, end: index + part.end, word })
            break
          }
          if (!folded.startsWith(part.folded, matched)) break
          matched += part.folded.length
        }
      }
    }
  }
  return matches
}

/** The words of a text that can hold a match: those with a typed word's first letters, and those that are not ASCII. */
function* candidates(text: string, words: QueryWord[]): Generator<{ textWord: string; index: number }> {
  const openings = words.map(({ typed, folded }) => {
    const letters = /^[a-z\d]{1,4}/.exec(folded)?.[0]
    return letters
      ? [...letters].join(String.raw`[^a-z\d\s]*`)
      : `\\u${typed.charCodeAt(0).toString(16).padStart(4, '0')}`
  })
  const candidate = new RegExp(String.raw`(?:${openings.join('|')}|[^\s\0-\x7f])\S*`, 'gi')
  for (const found of text.matchAll(candidate)) {
    let { index } = found
    while (index > 0 && /\S/.test(text.charAt(index - 1))) index--
    yield { textWord: text.slice(index, found.index + found[0].length), index }
  }
}

/** What to mark in a text for a query: in order, and with no overlap. */
export function marksIn(text: string, query: string): Range[] {
  return merged(findMatches(text, queryWords(query)))
}

export function merged(ranges: Range[]): Range[] {
  const result: Range[] = []
  for (const { start, end } of ranges) {
    const last = result.at(-1)
    if (last && start <= last.end) last.end = Math.max(last.end, end)
    else result.push({ start, end })
  }
  return result
}
