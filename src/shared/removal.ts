import type { Leftover } from './processes.ts'

/** Why a workspace was kept. */
export type Obstacle =
  /** `files` holds the first few of `fileCount`. `commits` are those on no branch. */
  | { kind: 'changes'; files: string[]; fileCount: number; commits: number }
  | { kind: 'leftover'; leftover: Leftover }
  /** A child that is not this removal's to stop: another Tender's, or one of a workspace inside this one. */
  | { kind: 'in-use'; label: string; pid: number; folder: string; otherTender: boolean }
  | { kind: 'failed'; cause: string }

export type RemovalOutcome = { kind: 'removed' } | { kind: 'refused'; reasons: Obstacle[] }
