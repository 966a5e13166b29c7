import { activeWorkspace } from '../../shared/arrangement.ts'
import type { Direction } from '../../shared/layout.ts'
import type { PaneSpec } from '../../shared/panes.ts'
import { call } from '../bridge.ts'
import { activePane, useApp } from '../store.ts'

/** Opens a pane in the workspace that is in view: beside its active pane, or in a new tab. Gives its id. */
export function openPane(spec: PaneSpec, direction?: Direction, prompt?: string): Promise<string> {
  const besidePaneId = activePane(useApp.getState())?.id
  const split = direction && besidePaneId ? { besidePaneId, direction } : null
  return call('pane.open', { workspaceId: workspaceInView(), spec, split, prompt, focus: true })
}

export function workspaceInView(): string | null {
  return activeWorkspace(useApp.getState())?.id ?? null
}
