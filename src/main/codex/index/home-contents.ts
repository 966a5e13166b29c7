import { readdir } from 'node:fs/promises'
import type { Home } from '../home/home.ts'
import { namesInFolder } from '../home/host-files.ts'
import { HISTORY_FOLDERS } from './history.ts'

/** What the daemon's socket adds to the home's path, and what a socket's path can hold on macOS and on Linux. */
const DAEMON_SOCKET_BYTES = 43
const SOCKET_PATH_BYTES = process.platform === 'darwin' ? 103 : 107

/** Only Codex makes these. A project can have a `config.toml`, an `auth.json` or a `sessions` folder of its own. */
const CODEX_FILES = /^(state_\d+\.sqlite|session_index\.jsonl|installation_id|archived_sessions)$/

/** Codex sets a database aside in a folder beside it. */
export function backupFolders({ host, sqliteHome, logFolder }: Home): string[] {
  return [...new Set([sqliteHome, logFolder ?? sqliteHome])].map((folder) => host.path.join(folder, 'db-backups'))
}

export async function hasHistory(home: Home): Promise<boolean> {
  return (await namesInFolder(home, home.path)).some((name) => HISTORY_FOLDERS.includes(name))
}

export function isTooLongForDaemon(home: Home): boolean {
  return Buffer.byteLength(home.path) + DAEMON_SOCKET_BYTES > SOCKET_PATH_BYTES
}

/** Whether Codex has ever used a folder as its home. Codex fills any folder that it is given with its files. */
export async function showsSignsOfHome({ host, path, reader }: Home): Promise<boolean> {
  const names = await readdir(host.outsidePath(path))
  return names.some((name) => CODEX_FILES.test(name)) || (await reader.progress(path, null)).filesTotal > 0
}
