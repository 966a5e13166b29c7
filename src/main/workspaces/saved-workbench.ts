import * as z from 'zod'
import { paneIdsIn, tabSchema } from '../../shared/layout.ts'
import { workspaceSchema } from '../../shared/workspace.ts'
import { savedPaneSchema } from '../panes/saved-pane.ts'

const schema = z
  .object({
    workspaces: z.array(workspaceSchema.extend({ tabs: z.array(tabSchema), activeTabId: z.string().nullable() })),
    activeWorkspaceId: z.string().nullable(),
    panes: z.array(savedPaneSchema),
  })
  .refine(({ workspaces, panes }) => {
    const placed = workspaces.flatMap(({ tabs }) => tabs.flatMap(({ layout }) => paneIdsIn(layout))).sort()
    return placed.join() === [...new Set(panes.map(({ id }) => id))].sort().join()
  }, 'Each pane must be in exactly one tab.')

export type SavedWorkbench = z.infer<typeof schema>

export const WORKBENCH_FORMAT = { version: 1, schema }

export const WORKBENCH_FILE = 'workbench.json'
