import { stat } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Host } from '../../hosts/host.ts'

/** The user is mending something by hand and looking at the window, so this is as long as they would wait. */
const POLL_MS = 1000

/** A database changes whenever Codex runs, so for one only its coming and going counts. */
const DATABASE = /\.sqlite(-wal|-shm)?$/

/** A text that differs once one of the files has been edited, made, moved or replaced. */
export async function stampOf(host: Host, paths: string[]): Promise<string> {
  const stamps = paths.map(async (path) => {
    const found = await stat(host.outsidePath(path)).catch(() => null)
    if (!found) return null
    return DATABASE.test(path) || found.isDirectory() ? [found.ino, found.birthtimeMs] : [found.size, found.ctimeMs]
  })
  return JSON.stringify(await Promise.all(stamps))
}

/** Resolves once the files differ from their `stamp`, which by default is taken now. Rejects on `signal`. */
export async function untilPathsChange(
  host: Host,
  paths: string[],
  signal: AbortSignal,
  stamp?: string,
): Promise<void> {
  const before = stamp ?? (await stampOf(host, paths))
  do await sleep(POLL_MS, undefined, { signal, ref: false })
  while ((await stampOf(host, paths)) === before)
}
