// How an index is inspected, checked and compared. The worker thread and a WSL distro differ only in their `HostAccess`.
import type { Verdict } from '../../../shared/codex/index-status.ts'
import { latestOf } from '../../../shared/codex/words/databases.ts'
import type { Row } from '../../sqlite/read-only-database.ts'
import { compareHistory, OFFSETS_QUERY, THREADS_QUERY } from './compare-history.ts'
import { type HistoryFile, largestAfter, progressAt } from './history.ts'
import type { HostReader } from './index-reader.ts'
import { BACKFILL_QUERY, blamingFullDisk, ROWS_QUERY, verdictOfRow } from './verdict.ts'

/** Progress is asked for at every checkpoint, and a walk for each would grow with the square of the history. */
const LISTING_LIFETIME_MS = 60_000

export interface HostAccess {
  join(folder: string, name: string): string
  namesIn(folder: string): Promise<string[]>
  /** Throws if the file cannot be opened, where SQLite's own error would not say why. */
  assertReadable?(database: string): void
  query: HostReader['query']
  /** For a statement that reads a whole database. */
  longQuery(database: string, sql: string): Promise<Row[]>
  listHistory(home: string, options?: { strict: boolean }): Promise<HistoryFile[]>
  verdictOfFailure(database: string | null, error: unknown): Promise<Verdict>
  /** Infinity if that is unknown. */
  freeBytesIn(folder: string): Promise<number>
}

export function indexOperations(access: HostAccess): Omit<HostReader, 'realPath' | 'close'> {
  const { query, longQuery, listHistory, verdictOfFailure } = access
  const listings = new Map<string, { at: number; files: Promise<HistoryFile[]> }>()

  function recentListing(home: string): Promise<HistoryFile[]> {
    const listing = listings.get(home)
    if (listing && performance.now() - listing.at < LISTING_LIFETIME_MS) return listing.files
    const files = listHistory(home)
    listings.set(home, { at: performance.now(), files })
    files.catch(() => listings.delete(home))
    return files
  }

  return {
    query,
    progress: async (home, watermark) => progressAt(await recentListing(home), watermark),
    largestAfter: async (home, watermark) => largestAfter(await listHistory(home), watermark),

    async inspect(sqliteHome, wanted) {
      let database: string | null = null
      try {
        const names = await access.namesIn(sqliteHome)
        const name = wanted ?? latestOf(names, 'index')
        if (name === null || !names.includes(name)) return { state: 'unindexed', database, watermark: null }
        database = access.join(sqliteHome, name)
        access.assertReadable?.(database)
        const verdict = verdictOfRow(database, (await query(database, BACKFILL_QUERY))[0], Date.now())
        return 'rows' in verdict ? { ...verdict, rows: Number((await query(database, ROWS_QUERY))[0]?.rows) } : verdict
      } catch (error) {
        const verdict = await verdictOfFailure(database, error)
        if (!database || verdict.state !== 'unreadable') return verdict
        return blamingFullDisk(verdict, await access.freeBytesIn(sqliteHome))
      }
    },

    async findDamage(database) {
      try {
        const result = (await longQuery(database, 'PRAGMA quick_check(1)'))[0]?.quick_check
        return result === 'ok' ? null : String(result)
      } catch (error) {
        const verdict = await verdictOfFailure(database, error)
        // A hot journal is for Codex to roll back. Any other failure leaves the question open.
        if (verdict.state === 'unindexed') return null
        if (verdict.state === 'damaged') return verdict.cause
        throw error
      }
    },

    // A file only grows, and comes before its row. Read in this order, a Codex at work shows no false difference.
    async compareHistory(home, index, transcripts) {
      // Not every home has transcripts, and their damage is for `findDamage` to report.
      const offsets = transcripts ? await longQuery(transcripts, OFFSETS_QUERY).catch(() => []) : []
      const files = await listHistory(home, { strict: true })
      return compareHistory(home, files, await longQuery(index, THREADS_QUERY), offsets)
    },
  }
}
