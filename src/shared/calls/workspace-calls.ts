import * as z from 'zod'
import type { RemovalOutcome } from '../removal.ts'
import { anyCall, id, name, path, socketCall, windowCall } from './fields.ts'

const workspace = z.strictObject({ workspaceId: id })

export const workspaceCalls = {
  /** Gives the id of the folder's workspace, which is added if need be. */
  'workspace.open': anyCall(z.strictObject({ folder: path, focus: z.boolean() }), z.string()),
  /** The id of a caller's workspace: the one that its TENDER_WORKSPACE names, or else the one around its folder. */
  'workspace.find': socketCall(
    z.strictObject({ workspaceId: z.string().nullable(), cwd: path }),
    z.string().nullable(),
  ),
  'workspace.activate': windowCall(workspace),
  'workspace.make-worktree': windowCall(workspace.extend({ branch: name })),
  'workspace.remove': windowCall(
    workspace.extend({ discardChanges: z.boolean(), keepFolder: z.boolean() }),
    z.custom<RemovalOutcome>(),
  ),
  'workspace.resize-split': windowCall(
    z.strictObject({ splitId: id, sizes: z.array(z.number().positive().max(100)).max(1000) }),
  ),
}
