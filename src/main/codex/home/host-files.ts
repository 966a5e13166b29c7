// Small reads of files on a home's host. Paths are the host's own.
import type { Stats } from 'node:fs'
import { readdir, readFile, stat } from 'node:fs/promises'
import pLimit from 'p-limit'
import { codeOf } from '../../../shared/errors.ts'
import type { Host } from '../../hosts/host.ts'

type OnHost = { host: Host }

/** Keeps the queue of file operations short, for the rest of the app. */
const BATCH_SIZE = 64

/** Null only if nothing is there. Any other failure rejects, since it proves nothing. */
export function statOf({ host }: OnHost, path: string): Promise<Stats | null> {
  return stat(host.outsidePath(path)).catch(nullIfMissing)
}

/** Rejects if that cannot be told. */
export async function exists(home: OnHost, path: string): Promise<boolean> {
  return (await statOf(home, path)) !== null
}

/** Whether a path is proved not to exist. Never rejects. */
export function isGone(home: OnHost, path: string): Promise<boolean> {
  return statOf(home, path).then(
    (found) => found === null,
    (error: unknown) => codeOf(error) === 'ENOTDIR',
  )
}

/** Null if the file cannot be seen. */
export async function sizeOf(home: OnHost, path: string): Promise<number | null> {
  return (await statOf(home, path).catch(() => null))?.size ?? null
}

/** Empty if the folder cannot be listed. */
export function namesInFolder({ host }: OnHost, folder: string): Promise<string[]> {
  return readdir(host.outsidePath(folder)).catch(() => [])
}

export async function pathsInFolder(home: OnHost, folder: string): Promise<string[]> {
  return (await namesInFolder(home, folder)).map((name) => home.host.path.join(folder, name))
}

/** Empty if the file cannot be read. */
export function textOfFile({ host }: OnHost, path: string): Promise<string> {
  return readFile(host.outsidePath(path), 'utf8').catch(() => '')
}

/** `Promise.all(items.map(step))`, with a limit on how many run at once. */
export function mapInBatches<T, R>(items: T[], step: (item: T) => Promise<R>): Promise<R[]> {
  return pLimit(BATCH_SIZE).map(items, step)
}

export function nullIfMissing(error: unknown): null {
  if (codeOf(error) === 'ENOENT') return null
  throw error
}
