import type { Liveness } from '../../processes.ts'

/** Names the Tender that holds a lock, for whoever waits for it. It takes what `OwnerLock.acquire` gives. */
export function lockHolderText({ owner, liveness }: { owner: { pid: number } | null; liveness: Liveness }): string {
  const tender = `Another Tender, process ${owner?.pid ?? 'unknown'},`
  if (liveness.kind === 'unknown') return `${tender} cannot be checked, because ${liveness.cause}.`
  if (liveness.kind === 'dead') return `${tender} has ended.`
  return liveness.stopped
    ? `${tender} is suspended. Resume it with "fg" in its terminal, or end it.`
    : `${tender} is at work on it.`
}
