// Puts a closed pane back where it was, in a workspace that may have changed since.
import type { Arrangement, WorkspaceView } from './arrangement.ts'
import { type Layout, paneIdsIn, percentages, splitsAround, type Tab } from './layout.ts'

/** `tabs` are the workspace's from just before the pane was closed. `newId` names a split, if one needs a new name. */
export function putPaneBack(
  arrangement: Arrangement,
  { workspaceId, tabs: tabsBefore }: { workspaceId: string; tabs: Tab[] },
  paneId: string,
  newId: string,
): Arrangement {
  const at = tabsBefore.findIndex(({ layout }) => paneIdsIn(layout).includes(paneId))
  const before = tabsBefore[at]
  if (!before) throw new Error('That pane was in no tab.')
  const withPaneBack = (workspace: WorkspaceView): WorkspaceView => {
    const { tabs } = workspace
    const index = tabs.findIndex(({ id }) => id === before.id)
    const tab = tabs[index]
    if (tab) {
      const layout = layoutWithPaneBack(tab.layout, before.layout, paneId, newId)
      return { ...workspace, tabs: tabs.with(index, { ...tab, layout, zoomed: false }) }
    }
    const earlier = tabsBefore.slice(0, at).map(({ id }) => id)
    const back: Tab = { id: before.id, layout: { kind: 'pane', id: paneId }, activePaneId: paneId, zoomed: false }
    const place = tabs.findLastIndex(({ id }) => earlier.includes(id)) + 1
    return { ...workspace, tabs: tabs.toSpliced(place, 0, back), activeTabId: workspace.activeTabId ?? back.id }
  }
  const workspaces = arrangement.workspaces.map((one) => (one.id === workspaceId ? withPaneBack(one) : one))
  return { ...arrangement, workspaces }
}

/** The pane takes its old share, on its old side, of the room that the rest of its old split has now. */
function layoutWithPaneBack(now: Layout, before: Layout, paneId: string, newId: string): Layout {
  const pane: Layout = { kind: 'pane', id: paneId }
  const around = splitsAround(before, paneId)
  const split = around.findLast((one) => sharePanes(one, now)) ?? around[0]
  if (!split) return { kind: 'split', id: newId, direction: 'row', children: [now, pane], sizes: [50, 50] }
  const at = split.children.findIndex((child) => sharePanes(child, pane))
  const share = percentages(split.sizes)[at] ?? 50
  const outsiders = paneIdsIn(before).filter((id) => !paneIdsIn(split).includes(id))

  const insertInto = (room: Layout): Layout => {
    const isNeighbour = room.id !== split.id && partIds(before).includes(room.id)
    const joins = room.kind === 'split' && room.direction === split.direction && !isNeighbour
    const [children, sizes] = joins ? [room.children, percentages(room.sizes)] : [[room], [100]]
    const later = split.children.slice(at + 1)
    const next = at === 0 ? 0 : children.findIndex((child) => later.some((one) => sharePanes(one, child)))
    const index = next < 0 ? children.length : next
    return {
      kind: 'split',
      id: !partIds(now).includes(split.id) ? split.id : joins ? room.id : newId,
      direction: split.direction,
      children: children.toSpliced(index, 0, pane),
      sizes: sizes.map((size) => (size * (100 - share)) / 100).toSpliced(index, 0, share),
    }
  }
  // The room is the largest part that holds the old neighbours, and no pane from outside their split.
  const descend = (part: Layout): Layout => {
    if (part.kind === 'pane' || !paneIdsIn(part).some((id) => outsiders.includes(id))) return insertInto(part)
    const inner = part.children.find((child) => sharePanes(child, split))
    return { ...part, children: part.children.map((child) => (child === inner ? descend(child) : child)) }
  }
  return descend(now)
}

function sharePanes(one: Layout, other: Layout): boolean {
  const ids = new Set(paneIdsIn(one))
  return paneIdsIn(other).some((id) => ids.has(id))
}

function partIds(layout: Layout): string[] {
  return [layout.id, ...(layout.kind === 'split' ? layout.children.flatMap(partIds) : [])]
}
