import type { Finding } from '../../../shared/codex/findings.ts'
import { damagedDatabase, largeLog, largeLogJournal } from '../../../shared/codex/words/findings-storage.ts'
import { type Database, databasesOf } from '../index/databases.ts'
import type { Home } from '../home/home.ts'
import { sizeOf } from './file-looks.ts'
import { type Look, setAside } from './look.ts'

/** A log of some tens of megabytes is usual. */
const LARGE_LOG_BYTES = 1e9

/** What SQLite's quick_check finds in one database. It reads the whole file. */
export async function checkDatabase(look: Look, { role, path }: Database): Promise<Finding[]> {
  const { home, generation } = look
  const bytes = await sizeOf(home, path)
  const isUnused = role === 'queue' && generation === 'old'
  if (bytes === null || isUnused || (role === 'logs' && (await largeLogIn(home)))) return []
  const damage = await home.reader.findDamage(path)
  return damage === null ? [] : [damagedDatabase(role, path, damage, await setAside(look, [path]))]
}

/**
 * The log database, if it has grown too large. `isJournal` means that the bulk is in the `-wal`, which Codex empties
 * when it closes the database.
 */
export async function largeLogIn(
  home: Home,
  databases?: Database[],
): Promise<{ path: string; bytes: number; isJournal: boolean } | null> {
  const path = (databases ?? (await databasesOf(home))).find(({ role }) => role === 'logs')?.path
  if (path === undefined) return null
  const [main = 0, journal = 0] = await Promise.all(
    [path, `${path}-wal`].map(async (file) => (await sizeOf(home, file)) ?? 0),
  )
  const bytes = main + journal
  return bytes < LARGE_LOG_BYTES ? null : { path, bytes, isJournal: main < LARGE_LOG_BYTES / 2 }
}

export async function checkLogSize(look: Look): Promise<Finding[]> {
  const log = await largeLogIn(look.home)
  if (log === null) return []
  const { path, bytes, isJournal } = log
  if (isJournal) return [largeLogJournal(path, bytes, await look.holdersOf(path))]
  return [largeLog(path, bytes, await setAside(look, [path]))]
}
