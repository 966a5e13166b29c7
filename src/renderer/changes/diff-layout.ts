import { type DiffLine, type DiffRow, diffRowsOf, type Span, spanOf } from '../../shared/diff-rows.ts'
import type { ReviewComment } from '../../shared/review.ts'

/** One entry of the scrolling list. */
export type Item = { key: string } & (DiffRow | { kind: 'comment'; comment: ReviewComment; line: number })

export interface DiffLayout {
  items: Item[]
  /** For each line, the index of its item. */
  itemOf: Int32Array
  /** For each line, whether a comment is on it. */
  isCommented: Uint8Array
}

/** Puts each comment below the row of its last line. `unfolded` are spans of lines of the base. */
export function layOut(
  lines: DiffLine[],
  comments: ReviewComment[],
  unfolded: Span[],
  isSideBySide: boolean,
): DiffLayout {
  const placed = comments.map((comment) => ({ comment, span: spanOf(lines, comment) }))
  const indexOf = (before: number): number => lines.findIndex((line) => line.kind !== 'added' && line.before === before)
  const open = unfolded.map(([first, last]): Span => [indexOf(first), indexOf(last)])
  const layout: DiffLayout = {
    items: [],
    itemOf: new Int32Array(lines.length),
    isCommented: new Uint8Array(lines.length),
  }
  const below = new Map<number, ReviewComment[]>()
  for (const { comment, span } of placed) {
    below.set(span[1], [...(below.get(span[1]) ?? []), comment])
    if (!comment.isOutdated) layout.isCommented.fill(1, span[0], span[1] + 1)
  }
  for (const row of diffRowsOf(lines, [...open, ...placed.map(({ span }) => span)], isSideBySide)) {
    const own = row.kind === 'fold' ? [row.span[0]] : [...new Set(row.cells)].filter((cell) => cell !== null)
    if (row.kind === 'fold') layout.itemOf.fill(layout.items.length, row.span[0], row.span[1] + 1)
    for (const line of own) layout.itemOf[line] = layout.items.length
    layout.items.push({ ...row, key: `${row.kind} ${lines[own[0] ?? 0]?.key}` })
    for (const line of own)
      for (const comment of below.get(line) ?? [])
        layout.items.push({ kind: 'comment', key: comment.id, comment, line })
  }
  return layout
}

/** The line of an item in one column, or else in the other. Null for a comment. */
export function lineIn(item: Item | undefined, column: number): number | null {
  if (item?.kind === 'lines') return item.cells[column] ?? item.cells.find((cell) => cell !== null) ?? null
  return item?.kind === 'fold' ? item.span[0] : null
}
