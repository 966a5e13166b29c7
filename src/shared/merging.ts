import type { WorkAtStake } from './panes.ts'
import type { PathList } from './removal.ts'

/** How a worktree stands to its base. Uncommitted work counts: with any, it is neither `empty` nor `merged`. */
export interface MergeState {
  state: 'empty' | 'unmerged' | 'conflicts' | 'merged' | 'unknown'
  /** Commits that neither the base nor its upstream has. Null if there is no base. */
  ahead: number | null
  /** Commits of the base or its upstream that the worktree lacks. */
  behind: number | null
  conflicts: string[]
  /** The branch that it is merged into, or conflicts with: the base, or that one's upstream. */
  target?: string
  /** Why the state is unknown. */
  cause?: string
}

/** What the question before a commit or a merge shows. */
export interface MergePreview {
  /** Stands for the branch, its commit, the base, and the uncommitted files as they are now. */
  consent: string
  branch: string
  uncommitted: PathList
  /** Null for a commit alone. `folder` is where the base is checked out, if it is. */
  base: { branch: string; folder: string | null; commits: number } | null
  atStake: WorkAtStake[]
  /** The title of the worktree's conversation, or empty. */
  message: string
}

/** Nothing has changed unless it is `done`. */
export type MergeOutcome =
  | { kind: 'done'; branch: string; base: string | null; commit: string; remarks: string[] }
  | { kind: 'conflicts'; branch: string; base: string; files: PathList }
  /** Files of the user's in the base's folder that the merge would overwrite, or that are staged there. */
  | { kind: 'in-the-way' | 'staged'; folder: string; files: PathList }
  /** There is work that the user has not been shown. */
  | { kind: 'changed' }
  | { kind: 'at-stake'; atStake: WorkAtStake[] }
  | { kind: 'needs-message'; files: PathList }
  /** The branch is merged already, or has no work. */
  | { kind: 'nothing-to-do'; branch: string; base: string | null; isMerged: boolean }
