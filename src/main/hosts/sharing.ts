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

/** Stops waiting at the signal, for work that cannot be cancelled, such as a login shell or a call on a dead mount. */
export function unlessAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason)
    signal.addEventListener('abort', abort)
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
    if (signal.aborted) abort()
  })
}
