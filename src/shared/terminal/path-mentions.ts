// Finds what may be the path of a file in a terminal's text. Brackets, quotes and spaces can be round a path or in it,
// so every reading is offered, and the disk decides.

export interface PathMention {
  /** Offsets in the text, of the path with its line and column. */
  start: number
  end: number
  path: string
  line?: number
  column?: number
}

/** What may stand between two paths, or between a path and its sentence. */
const PUNCTUATION =
  /[\s()[\]{}<>"'`,;:=|*@#!?\u2018-\u201f\u2500-\u257f\u3000-\u3004\u3008-\u3011\uff01-\uff0f\uff1a-\uff1f]/

/** These scripts put no space between a path and the word beside it. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u

/** `:12:3`, TypeScript's `(12,3)`, Python's `", line 12` and GitHub's `#L12C3`. */
const POSITION =
  /^(?::(\d{1,9})(?::(\d{1,9}))?|\((\d{1,9})(?:, ?(\d{1,9}))?\)|["']?,? line (\d{1,9})|#L(\d{1,9})(?:C(\d{1,9}))?)/

/** Its last word has a folder or an extension. */
const LOOKS_LIKE_A_FILE = /(?:[\\/][^\s\\/]+|\.[\p{L}\p{N}]+)$/u

/** A colon belongs only after a drive or `file`, and Windows allows none of the others. */
const NOT_A_PATH = /(?<!^[a-z]|^file|^file:\/\/\/[a-z]):|["<>|*`\u2500-\u257f]/i

/** macOS's name for a screenshot has four. */
const MOST_SPACES = 5
const LONGEST_PATH = 1024

/** A row of punctuation has an end at every character, and each would be paired with every start. */
const MOST_ENDS = 32

/** How many readings of one row are looked up. */
export const MOST_MENTIONS = 100

/**
 * The readings that touch the offsets `from` up to `to`, with the fewest words first. A line break may be one that a
 * program made to wrap a long path, and is left out of the path with its indentation.
 */
export function pathMentionsIn(text: string, from = 0, to = text.length): PathMention[] {
  const isEdge = (at: number): boolean => {
    const [before = ' ', after = ' '] = [text[at - 1], text[at]]
    const changesScript = UNSPACED.test(before) !== UNSPACED.test(after) && !/[\\/]/.test(before) && after !== '.'
    return PUNCTUATION.test(before) || PUNCTUATION.test(after) || changesScript
  }
  const offsets = Array.from({ length: text.length + 1 }, (_, at) => at)
  const starts = offsets.filter((at) => at < to && /[\p{L}\p{N}_.~/\\@([$+-]/u.test(text[at] ?? '') && isEdge(at))
  const endsSentence = (at: number): boolean =>
    text[at] === '.' && isEdge(at + 1) && !/[\p{L}\p{N}]/u.test(text[at + 1] ?? '')
  const ends = offsets.filter((at) => /[^\s.]/.test(text[at - 1] ?? '') && (isEdge(at) || endsSentence(at)))

  const bySpaces = Array.from({ length: MOST_SPACES + 1 }, (): PathMention[] => [])
  for (const start of starts) {
    let tried = 0
    for (const end of ends) {
      if (end <= start) continue
      if (++tried > MOST_ENDS) break
      const path = text.slice(start, end).replace(/ *\n */g, '')
      const spaces = path.split(/\s/).length - 1
      if (
        spaces > MOST_SPACES ||
        path.length > LONGEST_PATH ||
        (path.length > 'file:///C:'.length && NOT_A_PATH.test(path))
      )
        break
      const [position = '', ...groups] = POSITION.exec(text.slice(end, end + 32)) ?? []
      if (end + position.length <= from || NOT_A_PATH.test(path) || !hasBalancedBrackets(path)) continue
      const [line, column] = groups.filter(Boolean).map(Number)
      if (position ? /\D/.test(path) : LOOKS_LIKE_A_FILE.test(path))
        bySpaces[spaces]?.push({ start, end: end + position.length, path, line, column })
    }
  }
  return bySpaces.flat().slice(0, MOST_MENTIONS)
}

function hasBalancedBrackets(path: string): boolean {
  return path.split(/[([{]/).length === path.split(/[)\]}]/).length
}

/** Of those that overlap, the longest. */
export function longestOf<Mention extends PathMention>(mentions: Mention[]): Mention[] {
  const kept: Mention[] = []
  for (const mention of mentions.toSorted((a, b) => b.end - b.start - (a.end - a.start)))
    if (kept.every(({ start, end }) => mention.end <= start || end <= mention.start)) kept.push(mention)
  return kept
}
