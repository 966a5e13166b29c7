import { setTimeout as sleep } from 'node:timers/promises'

const POLL_MS = 100

/** Waits until a condition holds. False if it still does not after `ms`. */
export async function holdsWithin(
  ms: number,
  condition: () => boolean | Promise<boolean>,
  signal?: AbortSignal,
): Promise<boolean> {
  const deadline = performance.now() + ms
  while (!(await condition())) {
    if (performance.now() >= deadline) return false
    await sleep(POLL_MS, null, { signal })
  }
  return true
}
