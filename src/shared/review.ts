import type { LineAnchor } from './line-anchor.ts'

export const COMMENT_CHARACTERS = 20_000

/** In one workspace. */
export const MOST_COMMENTS = 500

/** The lines that a comment is on. */
export interface CommentedLines {
  path: string
  /** The file's path at the base, by which it is found after a rename. */
  origin: string
  /** `before` if all of them are removed lines, which are numbered as at the base. */
  side: 'before' | 'after'
  first: LineAnchor
  last: LineAnchor
  /** As they were last seen. */
  quote: string[]
  /** The removed lines of a range that has others too. */
  removed: string[]
}

export interface ReviewComment extends CommentedLines {
  id: string
  /** Empty until it is first saved. */
  text: string
  /** What is being typed in its place. A comment that has a draft is not sent. */
  draft: string | null
  /** Its lines have been rewritten or deleted, or are no longer removed. */
  isOutdated: boolean
}

/** What the user has noted about a workspace's changes, and not yet sent. */
export interface Review {
  /** The workspace's. */
  id: string
  comments: ReviewComment[]
  /** The paths of the files that are as they were when they were marked. */
  viewed: string[]
}

/** How diffs are shown, in every workspace. */
export interface DiffStyle {
  isWrapped: boolean
  isSideBySide: boolean
}

export function isFinished({ draft }: ReviewComment): boolean {
  return draft === null
}

/** A text's lines as git counts them, without their ends. */
export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/)
}

/** An agent can read the rest in the file. */
const QUOTED = { lines: 200, characters: 1000 }

/** The lines, with the middle of a very long range and the end of a very long line left out. */
export function quoteOf(lines: string[]): string[] {
  const [half, over] = [QUOTED.lines / 2, lines.length - QUOTED.lines]
  const kept = over > 1 ? [...lines.slice(0, half), `[… ${over} more lines …]`, ...lines.slice(-half)] : lines
  return kept.map((line) => (line.length > QUOTED.characters ? `${line.slice(0, QUOTED.characters)}[…]` : line))
}
