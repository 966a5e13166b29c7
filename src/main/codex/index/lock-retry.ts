// A Codex that closes a database locks it until its journal is on disk, and a busy machine can take a second over that.
// These wait outside SQLite, so that a lock which stays holds up neither another read nor a shutdown.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Verdict } from '../../../shared/codex/index-status.ts'
import { messageOf } from '../../../shared/errors.ts'

const RETRY_FOR_MS = 3000
const PAUSE_MS = 50

export function isLockedOut(cause: string): boolean {
  return /is locked|locking protocol/.test(cause)
}

/** Repeats a read for as long as it is locked out, up to a few seconds. */
export async function pastLock<T>(read: () => Promise<T>): Promise<T> {
  for (const deadline = performance.now() + RETRY_FOR_MS; ; await sleep(PAUSE_MS)) {
    try {
      return await read()
    } catch (error) {
      if (!isLockedOut(messageOf(error)) || performance.now() > deadline) throw error
    }
  }
}

/** For a caller that inspects only once. A supervisor reads a busy index again by itself. */
export async function inspectPastLock(inspect: () => Promise<Verdict>): Promise<Verdict> {
  for (const deadline = performance.now() + RETRY_FOR_MS; ; await sleep(PAUSE_MS)) {
    const verdict = await inspect()
    if (verdict.state !== 'busy' || performance.now() > deadline) return verdict
  }
}
