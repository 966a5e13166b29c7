// Lays a diff out as lines, and those as rows on the screen.
import type { Hunk } from './changes.ts'
import { anchorAt, comparable } from './line-anchor.ts'
import { type CommentedLines, quoteOf } from './review.ts'

/** How many unchanged lines are shown around a change, and the fewest that are worth folding. */
const FOLDING = { margin: 3, least: 4 }

export interface DiffLine {
  /** Counts from the base, and so stays the same while the file is edited elsewhere. */
  key: string
  kind: 'same' | 'removed' | 'added'
  text: string
  /** Its number on each side, from 0. On a side that lacks it, that of the next line. */
  before: number
  after: number
  /** The index of the line that it replaces, or that replaces it. */
  partner?: number
}

/** Both ends are included. */
export type Span = [first: number, last: number]

/** The numbers are indexes of lines. A row has one cell, or two side by side. */
export type DiffRow = { kind: 'lines'; cells: (number | null)[] } | { kind: 'fold'; span: Span }

export function diffLinesOf(before: string[], after: string[], hunks: Hunk[]): DiffLine[] {
  const lines: DiffLine[] = []
  let [a, b] = [0, 0]
  const end: Hunk = [before.length, before.length, after.length, after.length]
  for (const [fromA, toA, fromB, toB] of [...hunks, end]) {
    for (; a < fromA; a++, b++) lines.push({ key: `${a}`, kind: 'same', text: after[b] ?? '', before: a, after: b })
    const [removed, pairs] = [toA - fromA, Math.min(toA - fromA, toB - fromB)]
    for (; a < toA; a++) {
      const partner = a - fromA < pairs ? lines.length + removed : undefined
      lines.push({ key: `${a}`, kind: 'removed', text: before[a] ?? '', before: a, after: b, partner })
    }
    for (; b < toB; b++) {
      const partner = b - fromB < pairs ? lines.length - removed : undefined
      lines.push({ key: `${fromA}+${b - fromB}`, kind: 'added', text: after[b] ?? '', before: a, after: b, partner })
    }
  }
  return lines
}

/** Unchanged lines are folded, but for those near a change or in one of the `open` spans. */
export function diffRowsOf(lines: DiffLine[], open: Span[], isSideBySide: boolean): DiffRow[] {
  const isShown = new Uint8Array(lines.length)
  const show = (first: number, last: number): void =>
    void isShown.fill(1, Math.max(0, first - FOLDING.margin), last + FOLDING.margin + 1)
  for (const [at, { kind }] of lines.entries()) if (kind !== 'same') show(at, at)
  for (const [first, last] of open) show(first, last)
  const rows: DiffRow[] = []
  for (let at = 0; at < lines.length; at++) {
    const next = isShown[at] ? at : isShown.indexOf(1, at)
    const hidden = (next < 0 ? lines.length : next) - at
    const { kind, partner = null } = lines[at] ?? {}
    if (hidden >= FOLDING.least) rows.push({ kind: 'fold', span: [at, (at += hidden - 1)] })
    else if (!isSideBySide) rows.push({ kind: 'lines', cells: [at] })
    else if (kind !== 'added') rows.push({ kind: 'lines', cells: [at, kind === 'same' ? at : partner] })
    else if (partner === null) rows.push({ kind: 'lines', cells: [null, at] })
  }
  return rows
}

/** The indexes of the lines that a comment is on. For lines that are gone, the nearest to where they were. */
export function spanOf(lines: DiffLine[], { side, first, last }: CommentedLines): Span {
  const lacking = side === 'before' ? 'added' : 'removed'
  const indexOf = (number: number): number => {
    const at = lines.findIndex((line) => line.kind !== lacking && line[side] >= number)
    return at < 0 ? lines.length - 1 : at
  }
  return [indexOf(first.line), indexOf(last.line)]
}

/** What a comment on some lines is anchored to: those that the file still has, or else the removed ones. */
export function commentedLinesOf(
  selected: DiffLine[],
  texts: Record<CommentedLines['side'], string[]>,
): Omit<CommentedLines, 'path' | 'origin'> {
  const present = selected.filter(({ kind }) => kind !== 'removed')
  const [side, lines] = present.length > 0 ? (['after', present] as const) : (['before', selected] as const)
  const [first, last] = [lines[0]?.[side] ?? 0, lines.at(-1)?.[side] ?? 0]
  const keys = comparable(texts[side])
  const removed = side === 'before' ? [] : selected.filter(({ kind }) => kind === 'removed')
  return {
    side,
    first: anchorAt(keys, first),
    last: anchorAt(keys, last),
    quote: quoteOf(texts[side].slice(first, last + 1)),
    removed: quoteOf(removed.map(({ text }) => text)),
  }
}
