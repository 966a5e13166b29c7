import type { MergeState } from './merging.ts'

/** Each workspace has this many ports, from its `port`. */
export const PORTS_EACH = 10

/** For each agent. It is also the most agents that one prompt goes to. */
export const MOST_ATTEMPTS = 8

export interface Workspace {
  id: string
  name: string
  hostId: string
  /** Real, and in the host's own terms. */
  path: string
  /** The first of its ports. */
  port: number
  /** Set only if Tender made the folder, which is what allows Tender to delete it. */
  worktree: Worktree | null
}

export interface Worktree {
  /** What git lists as the main worktree. For a submodule or a bare repository, that is git's own folder. */
  repository: string
  branch: string
  /** What it was branched from, as a branch's name or a commit. Version 1 of `workbench.json` lacks it. */
  base?: string
  /** An id that the attempts at one task share. */
  attemptGroup?: string
}

/** What New Worktree offers in a repository. */
export interface WorktreeChoices {
  repository: string
  /** The base of a new branch, unless the user names another. */
  mainLine: string
  branches: string[]
  /** The key of the `setUp` setting that names the repository, if one does. */
  setUpKey: string | null
  /** Its worktrees that are not open. */
  unopened: { path: string; branch: string | null }[]
}

/** What the user should know of the commit that a worktree would start at. */
export interface StartingPoint {
  /** Set if the base is a branch that lacks `commits` of its upstream. The upstream lacks `ahead` of the base's. */
  behind: { base: string; upstream: string; commits: number; ahead: number } | null
  hasSubmodules: boolean
}

/** What the making of worktrees waits for, in words, or more of what git and its hooks have printed. */
export interface MakingProgress {
  kind: 'wait' | 'output'
  text: string
}

/** A row of `tender worktree list --json`. */
export interface WorktreeSummary extends Pick<MergeState, 'ahead' | 'behind' | 'state' | 'conflicts'> {
  branch: string | null
  path: string
  base: string | null
  /** Null for a worktree that is not open in Tender. */
  port: number | null
  changes: { files: number; added: number; removed: number } | null
}
