import { setTimeout as sleep } from 'node:timers/promises'
import { untilAnswering } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'
import { stampsOf } from './file-stamp.ts'

/** The user is mending something by hand and looking at the window, so this is as long as they would wait. */
const POLL_MS = 1000

/** Resolves once one of the files has been edited, made, moved or replaced. Rejects on `signal`. */
export async function untilPathsChange(host: Host, paths: string[], signal: AbortSignal): Promise<void> {
  const before = await stampsOf(host, paths, 'manualEdit')
  do {
    await sleep(POLL_MS, undefined, { signal, ref: false })
    // On a dead mount, the stamps would take all of Node's threads for files.
    await Promise.all(paths.map((path) => untilAnswering(host.outsidePath(path), signal)))
  } while ((await stampsOf(host, paths, 'manualEdit')) === before)
}
