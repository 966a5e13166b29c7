// Where each pane is, and which is in view, as pure functions.
import { type Direction, type Layout, paneIdsIn, type Tab, withoutPane, withPane, withSizes } from './layout.ts'
import type { Workspace } from './workspace.ts'

export interface WorkspaceView extends Workspace {
  tabs: Tab[]
  activeTabId: string | null
}

export interface Arrangement {
  workspaces: WorkspaceView[]
  activeWorkspaceId: string | null
}

export function activeWorkspace({ workspaces, activeWorkspaceId }: Arrangement): WorkspaceView | undefined {
  return workspaces.find(({ id }) => id === activeWorkspaceId)
}

export function activeTab(workspace: WorkspaceView | undefined): Tab | undefined {
  return workspace?.tabs.find(({ id }) => id === workspace.activeTabId)
}

export function visiblePaneIds(arrangement: Arrangement): string[] {
  const tab = activeTab(activeWorkspace(arrangement))
  return !tab ? [] : tab.zoomed ? [tab.activePaneId] : paneIdsIn(tab.layout)
}

/** Adds a workspace. It comes into view only if there is no other. */
export function addWorkspace({ workspaces, activeWorkspaceId }: Arrangement, workspace: Workspace): Arrangement {
  return {
    workspaces: [...workspaces, { ...workspace, tabs: [], activeTabId: null }],
    activeWorkspaceId: activeWorkspaceId ?? workspace.id,
  }
}

export function dropWorkspace(arrangement: Arrangement, workspaceId: string): Arrangement {
  const [workspaces, activeWorkspaceId] = without(arrangement.workspaces, workspaceId, arrangement.activeWorkspaceId)
  return { workspaces, activeWorkspaceId }
}

/** Where a new pane goes, if not into a tab of its own. */
export interface Split {
  besidePaneId: string
  direction: Direction
}

/** Adds a pane to a workspace, and leaves the focus where it is. `newId` names the split or the tab. */
export function addPane(
  arrangement: Arrangement,
  workspaceId: string,
  paneId: string,
  split: Split | null,
  newId: string,
): Arrangement {
  const workspaces = arrangement.workspaces.map((workspace) => {
    if (workspace.id !== workspaceId) return workspace
    const tab = split && workspace.tabs.find(({ layout }) => paneIdsIn(layout).includes(split.besidePaneId))
    if (tab) {
      const layout = withPane(tab.layout, split.besidePaneId, paneId, split.direction, newId)
      return withTab(workspace, { ...tab, layout, zoomed: false })
    }
    const added: Tab = { id: newId, layout: { kind: 'pane', id: paneId }, activePaneId: paneId, zoomed: false }
    return { ...workspace, tabs: [...workspace.tabs, added], activeTabId: workspace.activeTabId ?? newId }
  })
  return { ...arrangement, workspaces }
}

export function dropPane(arrangement: Arrangement, paneId: string): Arrangement {
  return changeTabOf(arrangement, paneId, (tab, workspace) => {
    const layout = withoutPane(tab.layout, paneId)
    if (!layout) {
      const [tabs, activeTabId] = without(workspace.tabs, tab.id, workspace.activeTabId)
      return { ...workspace, tabs, activeTabId }
    }
    const panes = paneIdsIn(tab.layout).map((id) => ({ id }))
    const [, activePaneId] = without(panes, paneId, tab.activePaneId)
    return withTab(workspace, { ...tab, layout, activePaneId: activePaneId ?? tab.activePaneId, zoomed: false })
  })
}

/** Makes a pane active, and brings its tab and its workspace into view. */
export function focusPane(arrangement: Arrangement, paneId: string): Arrangement {
  let { activeWorkspaceId } = arrangement
  const { workspaces } = changeTabOf(arrangement, paneId, (tab, workspace) => {
    activeWorkspaceId = workspace.id
    return { ...withTab(workspace, { ...tab, activePaneId: paneId }), activeTabId: tab.id }
  })
  return { workspaces, activeWorkspaceId }
}

/** If a pane is the active one of its workspace, makes its successor active instead. The workspace in view stays. */
export function succeedInView(arrangement: Arrangement, paneId: string, successorId: string): Arrangement {
  const isActive = arrangement.workspaces.some((workspace) => activeTab(workspace)?.activePaneId === paneId)
  return isActive
    ? { ...focusPane(arrangement, successorId), activeWorkspaceId: arrangement.activeWorkspaceId }
    : arrangement
}

export function toggleZoom(arrangement: Arrangement, paneId: string): Arrangement {
  return changeTabOf(arrangement, paneId, (tab, workspace) =>
    withTab(workspace, { ...tab, activePaneId: paneId, zoomed: tab.layout.kind === 'split' && !tab.zoomed }),
  )
}

export function resizeSplit(arrangement: Arrangement, splitId: string, sizes: number[]): Arrangement {
  const workspaces = arrangement.workspaces.map((workspace) => ({
    ...workspace,
    tabs: workspace.tabs.map((tab) => ({ ...tab, layout: withSizes(tab.layout, splitId, sizes) })),
  }))
  return { ...arrangement, workspaces }
}

/** Changes the layout of the tab that holds a pane. */
export function changeLayout(
  arrangement: Arrangement,
  paneId: string,
  change: (layout: Layout) => Layout,
): Arrangement {
  return changeTabOf(arrangement, paneId, (tab, workspace) =>
    withTab(workspace, { ...tab, layout: change(tab.layout) }),
  )
}

function changeTabOf(
  arrangement: Arrangement,
  paneId: string,
  change: (tab: Tab, workspace: WorkspaceView) => WorkspaceView,
): Arrangement {
  const workspaces = arrangement.workspaces.map((workspace) => {
    const tab = workspace.tabs.find(({ layout }) => paneIdsIn(layout).includes(paneId))
    return tab ? change(tab, workspace) : workspace
  })
  return { ...arrangement, workspaces }
}

function withTab(workspace: WorkspaceView, tab: Tab): WorkspaceView {
  return { ...workspace, tabs: workspace.tabs.map((other) => (other.id === tab.id ? tab : other)) }
}

/** Removes an item, and gives the active id. If that item was active, the one before takes over, or else the next. */
function without<T extends { id: string }>(items: T[], id: string, activeId: string | null): [T[], string | null] {
  const rest = items.filter((item) => item.id !== id)
  const at = items.findIndex((item) => item.id === id)
  return [rest, activeId === id ? (rest[Math.max(0, at - 1)]?.id ?? null) : activeId]
}
