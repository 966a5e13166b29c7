import pLimit from 'p-limit'

/** Runs one `ask` at a time. Callers share the next one, so an answer is never older than its question. */
export function batched<T>(ask: () => Promise<T>): () => Promise<T> {
  const inTurn = pLimit(1)
  let next: Promise<T> | null = null
  return () =>
    (next ??= inTurn(() => {
      next = null
      return ask()
    }))
}

/** Keeps the first answer. A failure is asked again. */
export function remembered<T>(ask: () => Promise<T>): () => Promise<T> {
  let answer: Promise<T> | null = null
  return () =>
    (answer ??= ask().catch((error: unknown) => {
      answer = null
      throw error
    }))
}
