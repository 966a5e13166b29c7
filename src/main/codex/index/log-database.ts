import type { Failure } from '../../../shared/codex/start-failures.ts'
import { size } from '../../../shared/words/figures.ts'
import type { Home } from '../home/home.ts'
import { sizeOf } from '../home/host-files.ts'
import { type Database, databaseOf, databasesOf } from './databases.ts'

/** A log of some tens of megabytes is usual. */
const LARGE_LOG_BYTES = 1e9

/** Reports of hanging starts begin at several gigabytes. */
const HUGE_LOG_BYTES = 2e9

interface LargeLog {
  path: string
  bytes: number
  /** The bulk is in the `-wal`, which Codex empties when it closes the database. */
  isJournal: boolean
}

/** The log database, if it has grown too large. */
export async function largeLogIn(home: Home, databases?: Database[]): Promise<LargeLog | null> {
  const path = (databases ?? (await databasesOf(home))).find(({ role }) => role === 'logs')?.path
  if (path === undefined) return null
  const [main = 0, journal = 0] = await Promise.all(
    [path, `${path}-wal`].map(async (file) => (await sizeOf(home, file)) ?? 0),
  )
  const bytes = main + journal
  return bytes < LARGE_LOG_BYTES ? null : { path, bytes, isJournal: main < LARGE_LOG_BYTES / 2 }
}

export async function hugeLogDatabase(home: Home): Promise<Failure | null> {
  const path = await databaseOf(home, 'logs')
  const bytes = (path && (await sizeOf(home, path))) || 0
  if (!path || bytes <= HUGE_LOG_BYTES) return null
  return { kind: 'log-database', detail: `It has grown to ${size(bytes)}.`, paths: [path] }
}

/** Whether the log database is huge or corrupt. Codex's own error then still names the index. */
export async function logDatabaseFault(home: Home): Promise<Failure | null> {
  const [huge, path] = await Promise.all([hugeLogDatabase(home), databaseOf(home, 'logs')])
  if (huge || !path) return huge
  const detail = await home.reader.findDamage(path).catch(() => null)
  return detail === null ? null : { kind: 'log-database', detail, paths: [path] }
}
