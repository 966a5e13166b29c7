// Turns text into FTS5's terms, and a typed word into FTS5's query. A term starts at each part of a word and runs on
// through the later parts: `src/uploadRetry.ts` gives `srcuploadretryts`, `uploadretryts`, `retryts` and `ts`. Every
// search is therefore one for prefixes, and the index needs no positions.
import type { QueryWord } from '../../shared/history/matches.ts'
import { isUnspaced, partsOf, type WordPart } from '../../shared/history/word-parts.ts'

/** The most letters in a term. A longer word is found by several terms, and then checked against the text. */
const TERM_LENGTH = 20

/** Each letter of Chinese or Thai starts a term, so those terms are kept to three letters. */
const UNSPACED_LENGTH = 7

/** No unspaced script comes before Thai. */
const FIRST_UNSPACED = '\u0e00'

/** Any word but a plain one, such as `(Retry),`, of which FTS5's `ascii` tokenizer makes the right term by itself. */
const NOT_PLAIN = /(?<!\S)(?![("'`*[]{0,3}[A-Za-z][a-z]{0,19}[)"'`*\].,:;!?]{0,4}(?!\S))\S+|[^\S\0-\x7f]/g

/** The text to give to FTS5. */
export function termsOf(text: string): string {
  return text.replace(NOT_PLAIN, (word) => {
    if (word.trim() === '') return ' '
    const parts = partsOf(word)
    let terms = ''
    for (let first = 0; first < parts.length; first++) terms += `${termAt(parts, first)} `
    return terms
  })
}

export interface WordQuery {
  /** For `MATCH`. A term holds no ASCII punctuation and is quoted, so nothing that was typed is syntax. */
  prefix: string
  /** Matches only where the word ends. Null for a word that is longer than a term, whose `prefix` may match too much. */
  whole: string | null
}

export function queryFor({ typed, folded }: QueryWord): WordQuery {
  const parts = partsOf(typed)
  const opening = termAt(parts, 0)
  if (opening === folded) return { prefix: `"${opening}"*`, whole: `"${opening}"` }
  // A change of case is no sure start of a part in the text, since the word may be typed in any case.
  const isSureStart = ({ start, folded: letters }: WordPart, at: number): boolean =>
    start !== parts[at - 1]?.end || isUnspaced(letters)
  const terms = parts.flatMap((part, at) => (isSureStart(part, at) ? termAt(parts, at) : []))
  const needed = terms.filter((term, at) => at === 0 || !terms[at - 1]?.endsWith(term))
  return { prefix: needed.map((term) => `"${term}"*`).join(' AND '), whole: null }
}

function termAt(parts: WordPart[], first: number): string {
  let letters = ''
  for (let at = first; at < parts.length && letters.length < 2 * TERM_LENGTH; at++) letters += parts[at]?.folded
  if (!/[^\0-\u0dff]/.test(letters)) return letters.slice(0, TERM_LENGTH)
  let [term, length] = ['', 0]
  for (const letter of letters) {
    term += letter
    length += letter >= FIRST_UNSPACED && isUnspaced(letter) ? UNSPACED_LENGTH : 1
    if (length >= TERM_LENGTH) break
  }
  return term
}
