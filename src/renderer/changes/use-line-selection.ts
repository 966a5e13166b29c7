import { useMemo, useState } from 'react'
import type { DiffLine } from '../../shared/diff-rows.ts'

/** Lines are named by their keys, so that a selection stays on them while the file is edited. */
interface Stored {
  anchor: string
  head: string
  /** Where the head was, for when its line is gone. */
  index: number
  column: number
}

export interface LineSelection {
  /** The indexes of the line where it began, and of the one that the keys move. */
  anchor: number
  head: number
  /** Side by side, 0 is the base and 1 the file as it is now. */
  column: number
  has(index: number): boolean
  lines(): DiffLine[]
  select(head: number, anchor?: number, column?: number): void
}

/** The selected lines of a diff. At first that is its first changed line. */
export function useLineSelection(lines: DiffLine[], isSideBySide: boolean): LineSelection {
  const [stored, setStored] = useState<Stored | null>(null)
  const [anchor, head] = useMemo(() => {
    const indexOf = (key: string): number => lines.findIndex((line) => line.key === key)
    if (!stored)
      return Array<number>(2).fill(
        Math.max(
          0,
          lines.findIndex(({ kind }) => kind !== 'same'),
        ),
      )
    const [from, to] = [indexOf(stored.anchor), indexOf(stored.head)]
    const found = to < 0 ? Math.min(stored.index, lines.length - 1) : to
    return [from < 0 ? found : from, found]
  }, [lines, stored]) as [number, number]
  const column = { removed: 0, added: 1, same: stored?.column ?? 1 }[lines[anchor]?.kind ?? 'same']
  const [first, last] = [Math.min(anchor, head), Math.max(anchor, head)]
  const isInColumn = (line: DiffLine | undefined): boolean =>
    !isSideBySide || line?.kind !== (column === 0 ? 'added' : 'removed')
  return {
    anchor,
    head,
    column,
    has: (index) => first <= index && index <= last && isInColumn(lines[index]),
    lines: () => lines.slice(first, last + 1).filter(isInColumn),
    select: (to, from = to, side = column) =>
      setStored({ anchor: lines[from]?.key ?? '', head: lines[to]?.key ?? '', index: to, column: side }),
  }
}
