import { posix } from 'node:path'
import { messageOf } from '../../../../shared/errors.ts'
import type { Verdict } from '../../../../shared/codex/index-status.ts'
import { latestOf } from '../../../../shared/codex/words/databases.ts'
import type { Host } from '../../../hosts/host.ts'
import { compareHistory, OFFSETS_QUERY, THREADS_QUERY } from '../compare-history.ts'
import { HISTORY_FOLDERS, type HistoryFile, largestAfter, progressAt } from '../history.ts'
import type { HostReader } from '../index-reader.ts'
import { BACKFILL_QUERY, blamingFullDisk, ROWS_QUERY, verdictOfError, verdictOfRow } from '../verdict.ts'
import { type DistroSqlite, findSqlite } from './distro-sqlite.ts'

/** A check reads the whole database, and a listing the whole history, perhaps from a cold disk. */
const SLOW_READ_MS = 120_000

/** Progress is asked for at every checkpoint, and a walk for each would grow with the square of the history. */
const LISTING_LIFETIME_MS = 60_000

/** Like Codex, `-H` follows the top folders if they are links, and what cannot be read is passed over. */
const HISTORY = `cd -- "$1" && shift &&
find -H "$@" -type f '(' -name 'rollout-*.jsonl' -o -name 'rollout-*.jsonl.zst' ')' -printf '%s %p\\0'
exit 0`

/** Neither program reports SQLite's code in every version, but its messages are fixed and never translated. */
const CODES: [RegExp, string][] = [
  [/is locked|locking protocol/, 'SQLITE_BUSY'],
  [/not a database|malformed/, 'SQLITE_CORRUPT'],
]

class NoSqliteError extends Error {
  constructor() {
    super('The distro has no program that reads SQLite. Install python3 or sqlite3 in it: sudo apt install python3')
  }
}

export function wslIndexReader(host: Host): HostReader {
  const listings = new Map<string, { at: number; files: Promise<HistoryFile[]> }>()
  let sqlite: DistroSqlite | null = null

  /** Looks again until there is a program, so that installing one needs no restart. */
  const read: DistroSqlite = async (...args) => {
    sqlite ??= await findSqlite(host)
    if (!sqlite) throw new NoSqliteError()
    return sqlite(...args)
  }

  async function namesIn(folder: string): Promise<string[]> {
    return (await host.exec('/bin/ls', ['--', `${folder}/`], { env: { LC_ALL: 'C' } })).split('\n')
  }

  async function verdictOfFailure(database: string | null, error: unknown): Promise<Verdict> {
    const cause = messageOf(error)
    if (error instanceof NoSqliteError) return { state: 'uninspectable', database, cause }
    if (!database && cause.endsWith('No such file or directory'))
      return { state: 'unindexed', database, watermark: null }
    if (database && cause.includes('readonly database')) {
      const names = await namesIn(posix.dirname(database)).catch((): string[] => [])
      const hot = names.includes(`${posix.basename(database)}-journal`)
      if (hot) return verdictOfError(database, 'SQLITE_READONLY_ROLLBACK', cause)
    }
    return verdictOfError(database, (database && CODES.find(([words]) => words.test(cause))?.[1]) ?? null, cause)
  }

  async function inspect(sqliteHome: string, wanted?: string): Promise<Verdict> {
    let database: string | null = null
    try {
      const names = await namesIn(sqliteHome)
      const name = wanted ?? latestOf(names, 'index')
      if (name === null || !names.includes(name)) return { state: 'unindexed', database, watermark: null }
      database = posix.join(sqliteHome, name)
      const verdict = verdictOfRow(database, (await read(database, BACKFILL_QUERY))[0], () => 0, Date.now())
      return 'rows' in verdict ? { ...verdict, rows: Number((await read(database, ROWS_QUERY))[0]?.rows) } : verdict
    } catch (error) {
      const verdict = await verdictOfFailure(database, error)
      return database && verdict.state === 'unreadable'
        ? blamingFullDisk(verdict, await freeBytesIn(sqliteHome))
        : verdict
    }
  }

  async function freeBytesIn(folder: string): Promise<number> {
    const output = await host.exec('/usr/bin/stat', ['-f', '-c', '%a %S', '--', folder]).catch(() => null)
    return output === null ? Infinity : output.split(' ').reduce((product, factor) => product * Number(factor), 1)
  }

  async function findDamage(database: string): Promise<string | null> {
    try {
      const finding = (await read(database, 'PRAGMA quick_check(1)', [], SLOW_READ_MS))[0]?.quick_check
      return finding === 'ok' ? null : String(finding)
    } catch (error) {
      const verdict = await verdictOfFailure(database, error)
      // A hot journal is for Codex to roll back. Any other failure leaves the question open.
      if (verdict.state === 'unindexed') return null
      if (verdict.state === 'damaged') return verdict.cause
      throw error
    }
  }

  async function listHistory(home: string): Promise<HistoryFile[]> {
    const args = ['-c', HISTORY, 'tender', home, ...HISTORY_FOLDERS]
    const output = await host.exec('/bin/sh', args, { timeoutMs: SLOW_READ_MS })
    return [...output.matchAll(/(\d+) ([^\0]+)\0/g)].map(([, bytes, path = '']) => ({ path, bytes: Number(bytes) }))
  }

  function recentListing(home: string): Promise<HistoryFile[]> {
    const listing = listings.get(home)
    if (listing && performance.now() - listing.at < LISTING_LIFETIME_MS) return listing.files
    const files = listHistory(home)
    listings.set(home, { at: performance.now(), files })
    files.catch(() => listings.delete(home))
    return files
  }

  return {
    inspect,
    findDamage,
    query: (database, sql, ...values) => read(database, sql, values),
    progress: async (home, watermark) => progressAt(await recentListing(home), watermark),
    largestAfter: async (home, watermark) => largestAfter(await listHistory(home), watermark),
    async compareHistory(home, index, transcripts) {
      // Not every home has transcripts, and their damage is for `findDamage` to report.
      const offsets = transcripts ? await read(transcripts, OFFSETS_QUERY, [], SLOW_READ_MS).catch(() => []) : []
      const files = await listHistory(home)
      return compareHistory(home, files, await read(index, THREADS_QUERY, [], SLOW_READ_MS), offsets)
    },
    realPath: async (path) => (await host.exec('/usr/bin/realpath', ['-m', '--', path])).slice(0, -1),
    close: async () => listings.clear(),
  }
}
