/** Runs one `ask` at a time. Callers share the next one, so an answer is never older than its question. */
export function batched<T>(ask: () => Promise<T>): () => Promise<T> {
  let previous: Promise<unknown> = Promise.resolve()
  let next: Promise<T> | null = null
  return () => {
    if (next) return next
    next = previous.then(() => {
      next = null
      return ask()
    })
    previous = next.catch(() => {})
    return next
  }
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
