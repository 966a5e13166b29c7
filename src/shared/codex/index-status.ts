import type { Liveness } from '../processes.ts'
import { type Failure, findHints } from './start-failures.ts'

/** Codex lets another process claim the backfill once its last checkpoint is this old. */
export const LEASE_SECONDS = 900

/** What one read of an index shows. Times are milliseconds since the epoch. */
export type Verdict = { database: string | null } & (
  | { state: 'ready' }
  | { state: 'unindexed'; watermark: string | null }
  | {
      state: 'leased' | 'stale'
      watermark: string | null
      leaseExpiresAt: number
      /** Moves between checkpoints, so it shows life sooner than the watermark. It is no measure of progress. */
      rows: number
    }
  | { state: 'busy' | 'damaged' | 'unreadable' | 'unsupported'; cause: string }
  /** A WSL distro with nothing that can read SQLite. */
  | { state: 'uninspectable'; cause: string }
)

export interface Progress {
  filesDone: number
  filesTotal: number
  bytesDone: number
  bytesTotal: number
}

export type PhaseName = 'idle' | 'locking' | 'following' | 'waiting' | 'claiming' | 'gave-up'

export interface TimelineEntry {
  at: number
  text: string
}

/** All that the window and the CLI say about one index. */
export interface IndexStatus {
  /** Names the index in locks, records and calls. */
  key: string
  home: string
  sqliteHome: string
  configProblem: string | null
  /** Where an administrator has set `sqlite_home`. No stand-by is possible then: see `noStandByText`. */
  pinnedBy: string | null
  verdict: Verdict
  phase: PhaseName
  /** A claimant of this Tender's, or of another's on the same data folder. */
  claimantRuns: boolean
  /** Null when ready or unsupported, and until the history has been listed. */
  progress: Progress | null
  /** Null until it has been measured on this index. */
  bytesPerSecond: number | null
  /** When the index last moved, or when the claimant started if that is later. */
  advancedAt: number | null
  supervisor: { host: string; pid: number | null; liveness: Liveness } | null
  failure: Failure | null
  /** The database that is being checked for damage. No Codex starts meanwhile. */
  checking: string | null
  /** The damaged databases on which the user has chosen to start. */
  startedOnDamage: string[]
  /** The entries of `db-backups` that this run has seen appear, whoever made them. */
  backups: string[]
  timeline: TimelineEntry[]
}

export function watermarkOf(verdict: Verdict): string | null {
  return 'watermark' in verdict ? verdict.watermark : null
}

/** The failure that a read amounts to, if it lasts. */
export function failureOfVerdict(verdict: Verdict): Failure | null {
  if (verdict.state !== 'busy' && verdict.state !== 'damaged' && verdict.state !== 'unreadable') return null
  const { state, cause, database } = verdict
  const isFull = state === 'unreadable' && findHints(cause)[0]?.cause === 'disk-full'
  const kind = isFull ? 'disk-full' : state === 'busy' ? 'locked' : state
  return { kind, detail: cause, paths: database ? [database] : [] }
}

export function isInterrupted(verdict: Verdict): verdict is Verdict & { state: 'leased' | 'stale' } {
  return verdict.state === 'leased' || verdict.state === 'stale'
}
