import { type Dirent, lstatSync, readdirSync, readlinkSync } from 'node:fs'
import type { Progress } from '../../../shared/codex/index-status.ts'
import { codeOf } from '../../../shared/errors.ts'

export const HISTORY_FOLDERS = ['archived_sessions', 'sessions']

/** Codex saves its watermark after this many files. */
const BATCH_FILES = 200

/** Keeps the file system busy, and bounds the listings that are held in memory. */
const FOLDERS_AT_ONCE = 8

export const ROLLOUT = /^rollout-.*\.jsonl(\.zst)?$/

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g

export interface HistoryFile {
  /** Relative to the home, with `/`: the form of Codex's watermark. */
  path: string
  bytes: number
}

/**
 * Calls `visit` for all in the history that is not a folder. Like Codex, it follows the two top folders if they are
 * links, and no other link. `list` decides what a folder that cannot be read means. Folders are relative to the home,
 * with `/`.
 */
export async function walkHistory(
  list: (folder: string) => Dirent[] | Promise<Dirent[]>,
  visit: (folder: string, file: Dirent) => unknown,
): Promise<void> {
  const folders = [...HISTORY_FOLDERS]
  const enter = async (folder: string): Promise<void> => {
    for (const entry of await list(folder)) {
      if (entry.isDirectory()) folders.push(`${folder}/${entry.name}`)
      else visit(folder, entry)
    }
  }
  while (folders.length > 0) await Promise.all(folders.splice(-FOLDERS_AT_ONCE).map(enter))
}

/**
 * The files that Codex indexes. It blocks, so it is for a worker thread. Like Codex, it passes over a folder that it
 * cannot read. A `strict` listing rejects instead, since that folder's conversations would seem deleted.
 */
export async function listHistory(home: string, { strict = false } = {}): Promise<HistoryFile[]> {
  const files: HistoryFile[] = []
  await walkHistory(
    (folder) => entriesOf(`${home}/${folder}`, strict),
    (folder, file) => {
      const path = `${folder}/${file.name}`
      if (file.isFile() && ROLLOUT.test(file.name)) files.push({ path, bytes: bytesIn(`${home}/${path}`) })
    },
  )
  return files
}

/** The conversation's id, and after a rewind that of the file too. */
export function idsInName(path: string): string[] {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1).match(UUID) ?? []
}

export function progressAt(files: HistoryFile[], watermark: string | null): Progress {
  const done = files.filter(({ path }) => watermark !== null && path <= watermark)
  const bytesOf = (some: HistoryFile[]): number => some.reduce((sum, { bytes }) => sum + bytes, 0)
  return { filesDone: done.length, filesTotal: files.length, bytesDone: bytesOf(done), bytesTotal: bytesOf(files) }
}

/** The largest files of the batch that Codex reads next. */
export function largestAfter(files: HistoryFile[], watermark: string | null, limit = 3): HistoryFile[] {
  return files
    .filter(({ path }) => watermark === null || path > watermark)
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .slice(0, BATCH_FILES)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, limit)
}

function entriesOf(folder: string, strict: boolean): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch (error) {
    if (!strict) return []
    if (codeOf(error) !== 'ENOENT') throw error
    if (!lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) return []
    throw new Error(`${folder} is a link to ${readlinkSync(folder)}, which is not there. Is its disk connected?`)
  }
}

/** Zero for a file that has gone since it was listed. */
function bytesIn(path: string): number {
  try {
    return lstatSync(path).size
  } catch {
    return 0
  }
}

/**
 * When a conversation or a turn began, in milliseconds. Codex's ids are version 7 UUIDs, which begin with the time. NaN
 * for any other id.
 */
export function timeOfId(id: string): number {
  const [, high, low] = /^([0-9a-f]{8})-([0-9a-f]{4})-7/.exec(id) ?? []
  return Number.parseInt(`${high}${low}`, 16)
}
