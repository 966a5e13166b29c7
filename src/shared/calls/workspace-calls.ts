import * as z from 'zod'
import type { ChangedFile, FileDiff } from '../changes.ts'
import type { RemovalOutcome, RemovalQuestion } from '../removal.ts'
import { agreed, anyCall, id, path, socketCall, windowCall } from './fields.ts'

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
  'workspace.ask-to-remove': windowCall(workspace.extend({ keepFolder: z.boolean() }), z.custom<RemovalQuestion>()),
  'workspace.remove': windowCall(
    workspace.extend({ consent: z.string().nullable(), agreed, deleteBranch: z.boolean(), keepFolder: z.boolean() }),
    z.custom<RemovalOutcome>(),
  ),
  /** `file` is one of its changed files. */
  'workspace.open-in-editor': windowCall(workspace.extend({ file: path.optional() })),
  'changes.look': windowCall(workspace),
  'changes.files': windowCall(workspace.extend({ limit: z.int().positive() }), z.custom<ChangedFile[]>()),
  'changes.diff': windowCall(workspace.extend({ file: path }), z.custom<FileDiff>()),
  'workspace.resize-split': windowCall(
    z.strictObject({ splitId: id, sizes: z.array(z.number().positive().max(100)).max(1000) }),
  ),
}
