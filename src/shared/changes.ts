import type { MergeState } from './merging.ts'

export interface ChangedFile {
  /** From the top of the working tree, with `/`. */
  path: string
  /** Its path at the base, if it was renamed. */
  from: string | null
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'untracked'
  /** Null for a file whose lines are not counted: one that is binary, huge, filtered or not fetched. */
  lines: { added: number; removed: number } | null
}

/** How a workspace differs from its base, with committed, uncommitted and untracked work all counted. */
export interface ChangeSummary {
  /** The workspace's. */
  id: string
  /** The folder of the main worktree. */
  repository: string
  /** Null if HEAD is detached. */
  branch: string | null
  base: string
  files: number
  added: number
  removed: number
  /** Null for a repository's main worktree. */
  merge: MergeState | null
  /** Differs whenever a changed file does. */
  revision: string
  /** Why the last look failed. The figures are then those of an earlier one. */
  problem: string | null
}

/** Lines are counted from 0. */
export type Hunk = [fromBefore: number, toBefore: number, fromAfter: number, toAfter: number]

export type FileDiff =
  /** `note` says what no line shows, such as a new mode. */
  | { kind: 'text'; before: string; after: string; hunks: Hunk[]; note: string }
  /** `remark` stands in for a diff that cannot be shown. */
  | { kind: 'remark'; remark: string }
