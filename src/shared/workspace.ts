import * as z from 'zod'

export const workspaceSchema = z.object({
  id: z.string(),
  name: z.string(),
  hostId: z.string(),
  /** Real, and in the host's own terms. */
  path: z.string(),
  /** Set only if Tender made the folder, which is what allows Tender to delete it. */
  worktree: z.object({ repository: z.string(), branch: z.string() }).nullable(),
})

export type Workspace = z.infer<typeof workspaceSchema>
