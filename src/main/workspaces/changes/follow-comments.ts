// Moves comments to where their lines are now.
import type { ChangedFile, Hunk } from '../../../shared/changes.ts'
import { anchorAt, comparable, findAnchor, fullScoreOf } from '../../../shared/line-anchor.ts'
import { type CommentedLines, linesOf, quoteOf, type ReviewComment } from '../../../shared/review.ts'
import { diffOf, workingBytesOf } from './file-diff.ts'
import type { Checkout, TreeChanges } from './read-changes.ts'

/** How many new files are searched for the lines of one that has gone. */
const FILES_SEARCHED = 200

export type Placement = CommentedLines & Pick<ReviewComment, 'isOutdated'>

interface Side {
  lines: string[]
  keys: string[]
  hunks: Hunk[]
}

/** Gives a function that places a comment as of one look. It reads each file once. */
export function commentPlacer(checkout: Checkout, look: TreeChanges): (comment: CommentedLines) => Promise<Placement> {
  const files = new Map(look.files.map((file) => [file.path, file]))
  const read = new Map<string, Promise<Side | null>>()
  const sideOf = (path: string, side: CommentedLines['side']): Promise<Side | null> => {
    const key = `${side} ${path}`
    if (!read.has(key)) read.set(key, readSide(checkout, look, path, files.get(path), side))
    return read.get(key) ?? Promise.resolve(null)
  }
  return async ({ path, origin, side, first, last, quote, removed }) => {
    const comment = { path, origin, side, first, last, quote, removed }
    const renamed = look.files.find(({ from }) => from === origin)?.path
    let home: string | undefined
    for (const candidate of new Set([path, renamed ?? origin, origin])) {
      const text = await sideOf(candidate, side)
      const placed = text && placeIn(comment, text)
      if (placed) return { ...placed, path: candidate }
      if (text) home ??= candidate
    }
    // Git knows of no rename for a file that the base lacks, or that was also much changed.
    const added =
      home || side === 'before' ? [] : look.files.filter(({ status }) => status === 'added' || status === 'untracked')
    for (const file of added.slice(0, FILES_SEARCHED)) {
      const text = await sideOf(file.path, side)
      const isAmongItsNeighbours = text && (findAnchor(first, text.keys)?.score ?? -1) >= fullScoreOf(first) / 2
      const placed = isAmongItsNeighbours && placeIn(comment, text)
      if (placed) return { ...placed, path: file.path, origin: file.path }
    }
    return { ...comment, path: home ?? path, isOutdated: true }
  }
}

function placeIn(comment: CommentedLines, { lines, keys, hunks }: Side): Placement | null {
  const [first, last] = [findAnchor(comment.first, keys)?.line, findAnchor(comment.last, keys)?.line]
  if (first === undefined || last === undefined || last < first) return null
  if (comment.side === 'before' && !hunks.some(([from, to]) => from <= last && first < to)) return null
  const quote = quoteOf(lines.slice(first, last + 1))
  return { ...comment, first: anchorAt(keys, first), last: anchorAt(keys, last), quote, isOutdated: false }
}

/** Null if the file is not there, or has no removed lines to show. */
async function readSide(
  checkout: Checkout,
  look: TreeChanges,
  path: string,
  file: ChangedFile | undefined,
  side: CommentedLines['side'],
): Promise<Side | null> {
  const sideWith = (text: string, hunks: Hunk[] = []): Side => {
    const lines = linesOf(text)
    return { lines, keys: comparable(lines), hunks }
  }
  if (side === 'before') {
    const diff = file && (await diffOf(checkout, look, file))
    return diff?.kind === 'text' ? sideWith(diff.before, diff.hunks) : null
  }
  const bytes = await workingBytesOf(checkout, path)
  // A file that git converts from another encoding was shown as git has it.
  const diff = file && bytes?.includes(0) ? await diffOf(checkout, look, file) : null
  return bytes && sideWith(diff?.kind === 'text' ? diff.after : bytes.toString())
}
