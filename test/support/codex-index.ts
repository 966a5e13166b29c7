import { existsSync } from 'node:fs'
import Database from 'better-sqlite3'

type Indexed = { database: string }

export interface BackfillRow {
  status: string
  last_watermark: string | null
  last_success_at: number | null
  updated_at: number
}

/** Codex lets another process claim the backfill once its last checkpoint is this old. */
const LEASE_SECONDS = 900

export function readRows<Row = Record<string, unknown>>(home: Indexed, sql: string, ...values: unknown[]): Row[] {
  return withIndex(home, { readonly: true }, (index) => index.prepare<unknown[], Row>(sql).all(...values))
}

/** Changes a fixture's index behind Codex's back, which the product never does. */
export function writeIndex(home: Indexed, sql: string, ...values: unknown[]): void {
  withIndex(home, { readonly: false }, (index) => index.prepare(sql).run(...values))
}

/** Undefined until Codex has made the table, so that it can be polled during a first start. */
export function backfillRow(home: Indexed): BackfillRow | undefined {
  return hasTable(home, 'backfill_state') ? readRows<BackfillRow>(home, 'SELECT * FROM backfill_state')[0] : undefined
}

export function threadIds(home: Indexed): string[] {
  if (!hasTable(home, 'threads')) return []
  return readRows<{ id: string }>(home, 'SELECT id FROM threads ORDER BY id').map(({ id }) => id)
}

export function threadCount(home: Indexed): number {
  return threadIds(home).length
}

/** Moves the last checkpoint back, so that the lease ends in `secondsLeft`. Zero or less makes it stale. */
export function ageLease(home: Indexed, secondsLeft: number): void {
  const updatedAt = Math.floor(Date.now() / 1000) - LEASE_SECONDS + secondsLeft
  writeIndex(home, 'UPDATE backfill_state SET updated_at = ?', updatedAt)
}

function hasTable(home: Indexed, name: string): boolean {
  return existsSync(home.database) && readRows(home, 'SELECT 1 FROM sqlite_master WHERE name = ?', name).length > 0
}

function withIndex<T>(home: Indexed, options: { readonly: boolean }, work: (index: Database.Database) => T): T {
  const index = new Database(home.database, { ...options, fileMustExist: true })
  try {
    return work(index)
  } finally {
    index.close()
  }
}
