import pLimit from 'p-limit'

/** Runs one `ask` at a time. Callers share the next one, so a result is never older than the call that gets it. */
export function batched<T>(ask: () => Promise<T>): () => Promise<T> {
  const inTurn = pLimit(1)
  let next: Promise<T> | null = null
  return () =>
    (next ??= inTurn(() => {
      next = null
      return ask()
    }))
}

/** Caches the first result. After a failure, the next call tries again. */
export function memoized<T>(ask: () => Promise<T>): () => Promise<T> {
  let answer: Promise<T> | null = null
  return () =>
    (answer ??= ask().catch((error: unknown) => {
      answer = null
      throw error
    }))
}
