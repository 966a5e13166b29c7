import Database from 'better-sqlite3'
import { uninterrupted } from '../process/worker-thread.ts'

export type Row = Record<string, unknown>

/** Long enough to ride out a commit. A longer lock is reported as `busy`, and read again later. */
const BUSY_TIMEOUT_MS = 100

/**
 * The only way that Tender opens an agent's database. It is closed again at once, since a held read starves Codex's
 * checkpoints. `binding` is a build of the addon for runtimes too old for the one that better-sqlite3 ships.
 */
export function queryDatabase(path: string, binding: string | null, sql: string, values: (string | number)[]): Row[] {
  const options = { readonly: true, fileMustExist: true, timeout: BUSY_TIMEOUT_MS }
  return uninterrupted(() => {
    const database = new Database(path, binding ? { ...options, nativeBinding: binding } : options)
    try {
      return database.prepare<unknown[], Row>(sql).all(...values)
    } finally {
      database.close()
    }
  })
}
