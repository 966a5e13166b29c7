import type { WorkAtStake } from './panes.ts'
import type { Leftover } from './processes.ts'

export const KEPT_DAYS = 30

const PATHS_SHOWN = 1000

/** The first part of `count` paths. */
export interface PathList {
  paths: string[]
  count: number
}

export function pathList(paths: string[]): PathList {
  return { paths: paths.slice(0, PATHS_SHOWN), count: paths.length }
}

/** What removing a worktree would take with it. */
export interface RemovalPreview {
  /** Stands for all of this but `ignored`. Agreeing to it agrees to nothing that has come since. */
  consent: string
  work: PathList
  /** Those on no branch. */
  commits: number
  /** The ignored files and folders that are kept. */
  ignored: PathList
  /** The caches, which are deleted for good. */
  notKept: PathList
  /** The one that can be deleted with it. Null if that has gone. */
  branch: string | null
  /** `isMerged` if the base lacks nothing of the branch, as when that `isEmpty`. Null if the branch or the base has gone. */
  merge: { base: string; isMerged: boolean; isEmpty?: true } | null
}

/** Whether the base has all of a worktree's work. */
export function isClearable({ merge, work, commits }: RemovalPreview): boolean {
  return merge?.isMerged === true && work.count + commits === 0
}

/** Why a workspace was kept. */
export type Obstacle =
  /** There is work that the user has not agreed to discard. `isNewer` if they agreed to a list that has since changed. */
  | { kind: 'changes'; preview: RemovalPreview; isNewer: boolean }
  /** A pane or a task is at work, which the user has not agreed to end. `isNewer` if they agreed to other work. */
  | { kind: 'at-stake'; atStake: WorkAtStake[]; isNewer: boolean }
  | { kind: 'leftover'; leftover: Leftover }
  /** A child that is not this removal's to stop: another Tender's, or one of another workspace. */
  | { kind: 'in-use'; label: string; pid: number; folder: string; otherTender: boolean }
  | { kind: 'failed'; cause: string }

/** What the question before a removal shows. */
export interface RemovalQuestion {
  preview: RemovalPreview | null
  obstacles: Obstacle[]
  atStake: WorkAtStake[]
}

/** A worktree that has been removed, and can be restored. */
export interface RemovedWorktree {
  id: string
  hostId: string
  repository: string
  branch: string
  removedAt: number
  /** How many uncommitted files were kept. */
  files: number
}

/** `bytes` is null if not all of it can be read. */
export type SizedWorktree = RemovedWorktree & { bytes: number | null }

/** What is lost when a removed worktree is deleted. */
export interface RemovedContents {
  files: PathList
  /** Those on no branch. */
  commits: number
}

export type RemovalOutcome =
  /** `remarks` say what went wrong after the folder had gone. */
  | { kind: 'removed'; undo?: RemovedWorktree; preview?: RemovalPreview; remarks?: string[] }
  | { kind: 'refused'; reasons: Obstacle[] }
