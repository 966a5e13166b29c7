import { activeTab, activeWorkspace } from '../../shared/arrangement.ts'
import type { Direction } from '../../shared/layout.ts'
import type { PaneSpec } from '../../shared/panes.ts'
import { act, call } from '../bridge.ts'
import { activePane, useApp } from '../store.ts'

/** Opens a pane in the workspace that is in view: beside its active pane, or in a new tab. Gives its id. */
export function openPane(spec: PaneSpec, direction?: Direction, prompt?: string): Promise<string> {
  const besidePaneId = activePane(useApp.getState())?.id
  const split = direction && besidePaneId ? { besidePaneId, direction } : null
  return call('pane.open', { workspaceId: workspaceInView(), spec, split, prompt, focus: true })
}

/** Goes to a workspace's pane with this view. If it has none, one is opened beside a given pane, or the active one. */
export function showView(workspaceId: string, spec: PaneSpec, beside?: string): void {
  const { panes, workspaces } = useApp.getState()
  const key = JSON.stringify([workspaceId, spec])
  const open = panes.find((pane) => JSON.stringify([pane.workspaceId, pane.spec]) === key)
  if (open) return act('pane.focus', { paneId: open.id })
  const besidePaneId = beside ?? activeTab(workspaces.find(({ id }) => id === workspaceId))?.activePaneId
  const split = besidePaneId ? ({ besidePaneId, direction: spec.kind === 'changes' ? 'row' : 'column' } as const) : null
  act('pane.open', { workspaceId, spec, split, focus: true })
}

export function workspaceInView(): string | null {
  return activeWorkspace(useApp.getState())?.id ?? null
}
