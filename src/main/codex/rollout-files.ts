import { readdir, stat } from 'node:fs/promises'
import { codeOf } from '../../shared/errors.ts'
import { HISTORY_FOLDERS } from './history.ts'
import type { Home } from './home.ts'

/** Null only if nothing is there. Any other failure rejects, since it proves nothing. */
export async function modifiedAt({ host }: Home, path: string): Promise<number | null> {
  return (await stat(host.outsidePath(path)).catch(nullIfMissing))?.mtimeMs ?? null
}

/** Codex compresses an old conversation's file without changing its row. */
export async function rolloutModifiedAt(home: Home, path: string): Promise<number | null> {
  return (await modifiedAt(home, uncompressed(path))) ?? modifiedAt(home, `${uncompressed(path)}.zst`)
}

export async function rolloutExists(home: Home, path: string): Promise<boolean> {
  return (await rolloutModifiedAt(home, path)) !== null
}

/** Archiving moves a file and keeps its name. A rewind starts a file with a new name. */
export function isSameRollout({ host }: Home, a: string, b: string): boolean {
  return host.path.basename(uncompressed(a)) === host.path.basename(uncompressed(b))
}

/** Every file of the history. Unlike the listing behind the progress bar, it rejects rather than miss one. */
export async function listRollouts({ host, path: root }: Home): Promise<string[]> {
  const files: string[] = []
  const folders = HISTORY_FOLDERS.map((name) => host.path.join(root, name))
  for (const folder of folders) {
    const entries = await readdir(host.outsidePath(folder), { withFileTypes: true }).catch(nullIfMissing)
    for (const entry of entries ?? []) (entry.isDirectory() ? folders : files).push(host.path.join(folder, entry.name))
  }
  return files
}

function uncompressed(path: string): string {
  return path.replace(/\.zst$/, '')
}

function nullIfMissing(error: unknown): null {
  if (codeOf(error) === 'ENOENT') return null
  throw error
}
