import { readdir, stat } from 'node:fs/promises'
import { size } from '../../../shared/words/figures.ts'
import type { Failure } from '../../../shared/codex/start-failures.ts'
import { databaseOf } from '../index/databases.ts'
import { HISTORY_FOLDERS } from '../index/history.ts'
import type { Home } from './home.ts'

/** Reports of hanging starts begin at several gigabytes. */
const LOG_DATABASE_LIMIT_BYTES = 2e9

/** What the daemon's socket adds to the home's path, and what a socket's path can hold on macOS and on Linux. */
const DAEMON_SOCKET_BYTES = 43
const SOCKET_PATH_BYTES = process.platform === 'darwin' ? 103 : 107

function namesIn({ host }: Home, folder: string): Promise<string[]> {
  return readdir(host.outsidePath(folder)).catch(() => [])
}

/** Codex sets a database aside in a folder beside it. */
export function backupFolders({ host, sqliteHome, logFolder }: Home): string[] {
  return [...new Set([sqliteHome, logFolder ?? sqliteHome])].map((folder) => host.path.join(folder, 'db-backups'))
}

/** The databases that Codex has set aside as corrupt. */
export async function listBackups(home: Home): Promise<string[]> {
  const list = async (folder: string): Promise<string[]> =>
    (await namesIn(home, folder)).map((name) => home.host.path.join(folder, name))
  return (await Promise.all(backupFolders(home).map(list))).flat()
}

export async function hasHistory(home: Home): Promise<boolean> {
  return (await namesIn(home, home.path)).some((name) => HISTORY_FOLDERS.includes(name))
}

export function isTooLongForDaemon(home: Home): boolean {
  return Buffer.byteLength(home.path) + DAEMON_SOCKET_BYTES > SOCKET_PATH_BYTES
}

export async function hugeLogDatabase(home: Home): Promise<Failure | null> {
  const path = await databaseOf(home, 'logs')
  const bytes = (path && (await stat(home.host.outsidePath(path)).catch(() => null))?.size) || 0
  if (!path || bytes <= LOG_DATABASE_LIMIT_BYTES) return null
  return { kind: 'log-database', detail: `It has grown to ${size(bytes)}.`, paths: [path] }
}

/**
 * What is wrong with the log database, if anything. Huge or corrupt. When the log database is at fault, Codex's own
 * error still names the index.
 */
export async function logDatabaseFault(home: Home): Promise<Failure | null> {
  const [huge, path] = await Promise.all([hugeLogDatabase(home), databaseOf(home, 'logs')])
  if (huge || !path) return huge
  const detail = await home.reader.findDamage(path).catch(() => null)
  return detail === null ? null : { kind: 'log-database', detail, paths: [path] }
}
