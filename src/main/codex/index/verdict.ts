import * as z from 'zod'
import { LEASE_SECONDS, type Verdict } from '../../../shared/codex/index-status.ts'

/** With less room than this, Codex cannot count on writing a row or a turn. */
export const FULL_DISK_BYTES = 1e6

export const BACKFILL_QUERY = 'SELECT status, last_watermark, updated_at FROM backfill_state'
export const ROWS_QUERY = 'SELECT coalesce(max(rowid), 0) AS rows FROM threads'

const rowSchema = z.object({ status: z.string(), last_watermark: z.string().nullable(), updated_at: z.number() })

/**
 * The state of an index that could be read. `row` is what BACKFILL_QUERY gave. The `rows` of an index that is being
 * built are left at 0, for the caller to count.
 */
export function verdictOfRow(database: string, row: unknown, now: number): Verdict {
  if (row === undefined || row === null) return { state: 'unindexed', database, watermark: null }
  const { data } = rowSchema.safeParse(row)
  if (data?.status === 'complete') return { state: 'ready', database }
  if (data?.status === 'pending') return { state: 'unindexed', database, watermark: data.last_watermark }
  if (data?.status !== 'running') {
    const what = data ? `the status "${data.status}"` : 'a form'
    return { state: 'unsupported', database, cause: `Its backfill_state has ${what} that Tender does not know.` }
  }
  const leaseExpiresAt = (data.updated_at + LEASE_SECONDS) * 1000
  const state = now < leaseExpiresAt ? 'leased' : 'stale'
  return { state, database, watermark: data.last_watermark, leaseExpiresAt, rows: 0 }
}

/** The state of an unreadable index, by SQLite's `code`, such as SQLITE_BUSY_RECOVERY. A failed open is no damage. */
export function verdictOfError(database: string | null, code: string | null, cause: string): Verdict {
  // A first start briefly has no table, and only Codex can roll a hot journal back.
  if (cause.includes('no such table: backfill_state') || code === 'SQLITE_READONLY_ROLLBACK') {
    return { state: 'unindexed', database, watermark: null }
  }
  if (/^no such (table|column)/.test(cause)) return { state: 'unsupported', database, cause: `It has ${cause}.` }
  if (/^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(code ?? '')) return { state: 'busy', database, cause }
  if (/^SQLITE_(NOTADB|CORRUPT)/.test(code ?? '')) return { state: 'damaged', database, cause }
  return { state: 'unreadable', database, cause }
}

/**
 * Names a full disk as the cause of a failed read, if the disk is full. On a full disk SQLite cannot make the `-shm`
 * file that even a reader needs, and blames the disk's I/O.
 */
export function blamingFullDisk(verdict: Verdict, freeBytes: number): Verdict {
  if (verdict.state !== 'unreadable' || freeBytes >= FULL_DISK_BYTES) return verdict
  if (!/disk I\/O error|unable to open database|disk is full/.test(verdict.cause)) return verdict
  return { ...verdict, cause: 'No space left on device: the disk is too full to open the database.' }
}
