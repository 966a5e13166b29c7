import { defaultRangeExtractor, useVirtualizer, type Virtualizer } from '@tanstack/react-virtual'
import { type RefObject, useCallback, useLayoutEffect, useRef } from 'react'
import type { DiffLine } from '../../shared/diff-rows.ts'
import { type DiffLayout, lineIn } from './diff-layout.ts'

/** Until an item has been drawn and measured. That of a line is exact unless it wraps. */
const HEIGHTS = { lines: 18, fold: 26, comment: 130 }

/** Draws only the items in view and the `pinned` ones. When the diff changes, the line that is being read stays put. */
export function useDiffScroll(
  scroller: RefObject<HTMLDivElement | null>,
  lines: DiffLine[],
  { items, itemOf }: DiffLayout,
  pinned: number[],
): Virtualizer<HTMLDivElement, HTMLDivElement> {
  // oxlint-disable-next-line react/incompatible-library -- The warning is for React's compiler, which is not used.
  const list = useVirtualizer<HTMLDivElement, HTMLDivElement>({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: (at) => HEIGHTS[items[at]?.kind ?? 'lines'],
    getItemKey: useCallback((at: number) => items[at]?.key ?? at, [items]),
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), ...pinned])].sort((a, b) => a - b),
    overscan: 20,
    useFlushSync: false,
  })
  const drawn = useRef<{ items: DiffLayout['items']; rows: { key: string; start: number; end: number }[] }>(null)
  useLayoutEffect(() => {
    const [element, earlier] = [scroller.current, drawn.current]
    const top = element?.scrollTop ?? 0
    const read = earlier?.items !== items && top > 0 && earlier?.rows.find(({ end }) => end > top)
    const line = read ? lines.findIndex(({ key }) => key === read.key) : -1
    const start = line < 0 ? undefined : list.getOffsetForIndex(itemOf[line] ?? 0, 'start')?.[0]
    if (element && read && start !== undefined) element.scrollTop = start + top - read.start
    const rows = list.getVirtualItems().flatMap(({ index, start, end }) => {
      const key = lines[lineIn(items[index], 0) ?? -1]?.key
      return key === undefined ? [] : { key, start, end }
    })
    drawn.current = { items, rows }
  })
  return list
}
