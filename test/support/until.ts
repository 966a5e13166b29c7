import { setTimeout as delay } from 'node:timers/promises'

/** Long enough for real Codex on a loaded machine, and short of a test's own limit so that this message is seen. */
const DEFAULT_TIMEOUT_MS = 45_000
const POLL_MS = 20

type Falsy = false | 0 | '' | null | undefined

/** Resolves with the first truthy value of `condition`. An error that it throws ends the wait. */
export async function until<T>(
  condition: () => T | Falsy | Promise<T | Falsy>,
  { timeoutMs = DEFAULT_TIMEOUT_MS } = {},
): Promise<T> {
  const deadline = performance.now() + timeoutMs
  for (;;) {
    const value = await condition()
    if (value) return value
    if (performance.now() > deadline) throw new Error(`Still not true after ${timeoutMs} ms: ${condition}`)
    await delay(POLL_MS)
  }
}
