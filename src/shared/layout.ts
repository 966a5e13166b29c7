export type Direction = 'row' | 'column'
export type Side = 'left' | 'right' | 'up' | 'down'

/** How a tab is divided. A split has two or more children, and their sizes in percent. */
export type Layout =
  | { kind: 'pane'; id: string }
  | { kind: 'split'; id: string; direction: Direction; children: Layout[]; sizes: number[] }

export interface Tab {
  id: string
  layout: Layout
  activePaneId: string
  zoomed: boolean
}

/** No divider or command makes a pane smaller than this share of its split. */
export const SMALLEST_PERCENT = 3

export function paneIdsIn(layout: Layout): string[] {
  return layout.kind === 'pane' ? [layout.id] : layout.children.flatMap(paneIdsIn)
}

/** Gives half of `beside`'s room to a new pane. `splitId` names the split, if a new one is needed. */
export function withPane(
  layout: Layout,
  beside: string,
  paneId: string,
  direction: Direction,
  splitId: string,
): Layout {
  const pane: Layout = { kind: 'pane', id: paneId }
  if (layout.kind === 'pane') {
    return layout.id === beside
      ? { kind: 'split', id: splitId, direction, children: [layout, pane], sizes: [50, 50] }
      : layout
  }
  const at = layout.direction === direction ? layout.children.findIndex(({ id }) => id === beside) : -1
  if (at < 0)
    return { ...layout, children: layout.children.map((child) => withPane(child, beside, paneId, direction, splitId)) }
  return {
    ...layout,
    children: layout.children.flatMap((child, index) => (index === at ? [child, pane] : [child])),
    sizes: layout.sizes.flatMap((size, index) => (index === at ? [size / 2, size / 2] : [size])),
  }
}

/** Null when nothing is left. The others share the freed room in proportion. */
export function withoutPane(layout: Layout, paneId: string): Layout | null {
  if (layout.kind === 'pane') return layout.id === paneId ? null : layout
  const kept = layout.children.flatMap((child, index) => {
    const rest = withoutPane(child, paneId)
    return rest ? [{ child: rest, size: layout.sizes[index] ?? 0 }] : []
  })
  if (kept.length < 2) return kept[0]?.child ?? null
  return { ...layout, children: kept.map(({ child }) => child), sizes: percentages(kept.map(({ size }) => size)) }
}

export function withSizes(layout: Layout, splitId: string, sizes: number[]): Layout {
  if (layout.kind === 'pane') return layout
  if (layout.id === splitId && sizes.length === layout.children.length) return { ...layout, sizes: percentages(sizes) }
  return { ...layout, children: layout.children.map((child) => withSizes(child, splitId, sizes)) }
}

/** Gives a pane `percent` more of the nearest split that runs in `direction`. The others give way in proportion. */
export function withPaneGrown(layout: Layout, paneId: string, direction: Direction, percent: number): Layout {
  const split = splitsAround(layout, paneId).findLast((around) => around.direction === direction)
  if (!split) return layout
  const at = split.children.findIndex((child) => paneIdsIn(child).includes(paneId))
  const sizes = percentages(split.sizes)
  const before = sizes[at] ?? 0
  const after = Math.min(100 - SMALLEST_PERCENT * (sizes.length - 1), Math.max(SMALLEST_PERCENT, before + percent))
  const others = (100 - after) / (100 - before)
  const grown = sizes.map((size, index) => (index === at ? after : size * others))
  return withSizes(layout, split.id, grown)
}

/** Gives every column the same width, and every row the same height, as far as the splits allow. */
export function withEvenSizes(layout: Layout): Layout {
  if (layout.kind === 'pane') return layout
  const sizes = percentages(layout.children.map((child) => panesAlong(child, layout.direction)))
  return { ...layout, children: layout.children.map(withEvenSizes), sizes }
}

function panesAlong(layout: Layout, direction: Direction): number {
  if (layout.kind === 'pane') return 1
  const counts = layout.children.map((child) => panesAlong(child, direction))
  return layout.direction === direction ? counts.reduce((sum, count) => sum + count) : Math.max(...counts)
}

/** The splits that hold a pane, the outermost first. */
export function splitsAround(layout: Layout, paneId: string): (Layout & { kind: 'split' })[] {
  const child = layout.kind === 'split' && layout.children.find((inner) => paneIdsIn(inner).includes(paneId))
  return child ? [layout, ...splitsAround(child, paneId)] : []
}

/** The pane that borders on one side of another, along the longest stretch. */
export function neighbourOf(layout: Layout, paneId: string, side: Side): string | null {
  const boxes = boxesOf(layout, { left: 0, right: 1, up: 0, down: 1 })
  const from = boxes.find(({ id }) => id === paneId)
  if (!from) return null
  const [start, end] = side === 'left' || side === 'right' ? (['up', 'down'] as const) : (['left', 'right'] as const)
  const shared = (box: Box): number => Math.min(box[end], from[end]) - Math.max(box[start], from[start])
  const touching = boxes.filter(
    (box) => box !== from && Math.abs(box[OPPOSITE[side]] - from[side]) < 1e-9 && shared(box) > 0,
  )
  return touching.sort((a, b) => shared(b) - shared(a))[0]?.id ?? null
}

type Box = Record<Side, number>

const OPPOSITE = { left: 'right', right: 'left', up: 'down', down: 'up' } as const

function boxesOf(layout: Layout, box: Box): (Box & { id: string })[] {
  if (layout.kind === 'pane') return [{ ...box, id: layout.id }]
  const [start, end] = layout.direction === 'row' ? (['left', 'right'] as const) : (['up', 'down'] as const)
  const shares = percentages(layout.sizes)
  let edge = box[start]
  return layout.children.flatMap((child, index) => {
    const from = edge
    edge += ((box[end] - box[start]) * (shares[index] ?? 0)) / 100
    return boxesOf(child, { ...box, [start]: from, [end]: edge })
  })
}

export function percentages(sizes: number[]): number[] {
  const total = sizes.reduce((sum, size) => sum + size, 0)
  return sizes.map((size) => (size / total) * 100)
}
