export interface Workspace {
  id: string
  name: string
  hostId: string
  /** Real, and in the host's own terms. */
  path: string
  /** Set only if Tender made the folder, which is what allows Tender to delete it. */
  worktree: { repository: string; branch: string } | null
}
