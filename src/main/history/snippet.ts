import type { Snippet } from '../../shared/history/history.ts'
import { findMatches, type Match, merged, type QueryWord } from '../../shared/history/matches.ts'
import { oneLine } from '../../shared/one-line.ts'

/** In characters. The first match comes early, so that a narrow list still shows it. */
const SNIPPET = { before: 30, length: 180 }

export interface FoundSnippet extends Snippet {
  /** How many of the typed words it holds. */
  words: number
}

/** The stretch of a text that holds the most of the words. Null if it holds none. */
export function snippetOf(text: string, words: QueryWord[]): FoundSnippet | null {
  const best = densest(findMatches(text, words), words.length)
  if (!best) return null
  let start = Math.max(0, best.start - SNIPPET.before)
  let end = Math.min(text.length, start + SNIPPET.length)
  // Cut at spaces where there are some.
  if (start > 0) start += text.slice(start, best.start).search(/\s/) + 1
  if (end < text.length) end -= /\s\S{0,20}$/.exec(text.slice(best.end, end))?.[0].length ?? 0
  const line = oneLine(text.slice(start, end).replace(/\p{Cs}/gu, ''))
  const opening = start > 0 ? '…' : ''
  const marks = merged(findMatches(line, words)).map((mark) => ({
    start: mark.start + opening.length,
    end: mark.end + opening.length,
  }))
  return { text: `${opening}${line}${end < text.length ? '…' : ''}`, marks, words: best.words }
}

function densest(matches: Match[], wanted: number): (Match & { words: number }) | null {
  let best: (Match & { words: number }) | null = null
  for (const [at, first] of matches.entries()) {
    const seen = new Set([first.word])
    for (let next = at + 1, match = matches[next]; match; match = matches[++next]) {
      if (match.end - first.start > SNIPPET.length - SNIPPET.before) break
      seen.add(match.word)
    }
    if (seen.size > (best?.words ?? 0)) best = { ...first, words: seen.size }
    if (seen.size === wanted) break
  }
  return best
}
