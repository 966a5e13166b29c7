// The stored form of the workbench. Whatever can have a default has one, so that a bad value costs only itself.
import { basename } from 'node:path'
import * as z from 'zod'
import { addPane, type Arrangement, focusPane, type WorkspaceView } from '../../../shared/arrangement.ts'
import { type Layout, paneIdsIn, type Tab, withoutPane } from '../../../shared/layout.ts'
import { isWithin } from '../../../shared/paths.ts'
import type { Hosts } from '../../hosts/hosts.ts'
import { type SavedPane, savedPaneSchema } from '../../panes/saved-pane.ts'
import { randomId } from '../../process/identity.ts'
import { type Format, isObject, type JsonObject } from '../../storage/format.ts'
import { markSchema } from '../worktrees/mark.ts'
import { freePort } from './ports.ts'

export const WORKBENCH_FILE = 'workbench.json'

export interface SavedWorkbench extends Arrangement {
  panes: SavedPane[]
}

const layoutSchema: z.ZodType<Layout> = z.lazy(() =>
  z
    .discriminatedUnion('kind', [
      z.object({ kind: z.literal('pane'), id: z.string() }),
      z.object({
        kind: z.literal('split'),
        id: z.string().default(randomId),
        direction: z.enum(['row', 'column']).default('row'),
        children: z.array(layoutSchema).min(1),
        sizes: z.array(z.number().positive()).default([]),
      }),
    ])
    .transform(evenedOut),
)

const tabSchema = z.object({
  id: z.string().default(randomId),
  layout: layoutSchema,
  activePaneId: z.string().default(''),
  zoomed: z.boolean().default(false),
})

export function workbenchFormat(hosts: Pick<Hosts, 'get'>): Format<SavedWorkbench> {
  const isReachable = (hostId: string): boolean => {
    try {
      return Boolean(hosts.get(hostId))
    } catch {
      return false
    }
  }
  const workspaceSchema = z.object({
    id: z.string().default(randomId),
    name: z.string().default(''),
    hostId: z.string().refine(isReachable, 'It cannot be reached from this system.'),
    path: z.string(),
    // Version 1 of the file has no ports. `reconciled` gives them out.
    port: z.int().min(0).max(65_526).default(0),
    worktree: markSchema.nullable().default(null),
    tabs: z.array(tabSchema).default([]),
    activeTabId: z.string().nullable().default(null),
  })
  const schema = z.object({
    workspaces: z.array(workspaceSchema).default([]),
    activeWorkspaceId: z.string().nullable().default(null),
    panes: z.array(savedPaneSchema).default([]),
  })
  return { schema: schema.transform(reconciled), migrations: [withAdapters] }
}

/** Version 1 had a kind of pane for Codex and one for a profile, and called what resumes a pane its conversation. */
function withAdapters(workbench: JsonObject): JsonObject {
  if (!Array.isArray(workbench.panes)) return workbench
  const panes = workbench.panes.map((pane: unknown) => {
    if (!isObject(pane) || !isObject(pane.spec)) return pane
    const { conversation: resume = null, ...rest } = pane
    const { kind, ...options } = pane.spec
    const agent = kind === 'codex' ? 'codex' : kind === 'agent' ? 'program' : null
    return { ...rest, spec: agent ? { kind: 'agent', agent, options } : pane.spec, resume }
  })
  return { ...workbench, panes }
}

/** Gives a split two or more children, and a size for each. */
function evenedOut(layout: Layout): Layout {
  if (layout.kind === 'pane') return layout
  const { children, sizes } = layout
  const [only, second] = children
  if (only && !second) return only
  return sizes.length === children.length ? layout : { ...layout, sizes: children.map(() => 100 / children.length) }
}

/** Puts each pane in exactly one tab, and points each "active" id at something that is there. */
function reconciled(saved: SavedWorkbench): SavedWorkbench {
  const panes = new Map(saved.panes.map((pane) => [pane.id, pane]))
  const unplaced = new Map(panes)
  const placeIn = (tab: Tab): Tab[] => {
    let layout: Layout | null = tab.layout
    for (const id of paneIdsIn(tab.layout)) if (!unplaced.delete(id)) layout &&= withoutPane(layout, id)
    if (!layout) return []
    const ids = paneIdsIn(layout)
    return [{ ...tab, layout, activePaneId: activeAmong(ids, tab.activePaneId) ?? '' }]
  }
  let workspaces = saved.workspaces.map((workspace): WorkspaceView => {
    const tabs = workspace.tabs.flatMap(placeIn)
    const activeTabId = activeAmong(idsOf(tabs), workspace.activeTabId)
    return { ...workspace, name: workspace.name || basename(workspace.path), tabs, activeTabId }
  })
  for (const workspace of workspaces) workspace.port ||= freePort(workspaces)
  for (const { id, cwd } of unplaced.values()) {
    const around = workspaces.filter(({ path }) => isWithin(cwd, path)).sort((a, b) => b.path.length - a.path.length)
    const workspace = around[0] ?? workspaces[0]
    if (!workspace) panes.delete(id)
    else ({ workspaces } = focusPane(addPane({ ...saved, workspaces }, workspace.id, id, null, randomId()), id))
  }
  const activeWorkspaceId = activeAmong(idsOf(workspaces), saved.activeWorkspaceId)
  return { workspaces, activeWorkspaceId, panes: [...panes.values()] }
}

function activeAmong(ids: string[], saved: string | null): string | null {
  return ids.find((id) => id === saved) ?? ids[0] ?? null
}

function idsOf(items: { id: string }[]): string[] {
  return items.map(({ id }) => id)
}
