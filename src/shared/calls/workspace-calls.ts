import * as z from 'zod'
import { id, name, nothing } from './fields.ts'

const workspace = z.strictObject({ workspaceId: id })

export const workspaceCalls = {
  'workspace.choose-folder': nothing,
  'workspace.activate': workspace,
  'workspace.make-worktree': workspace.extend({ branch: name }),
  'workspace.resize-split': z.strictObject({ splitId: id, sizes: z.array(z.number().positive().max(100)).max(1000) }),
}
