/** Calls under way that a later call can cancel, by an id that the caller chose. */
export class CancellableCalls {
  readonly #underWay = new Map<string, AbortController>()

  /** Runs work that `cancel` can abort, as can the caller's going. */
  async run<T>(
    requestId: string | undefined,
    signal: AbortSignal,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const cancelling = new AbortController()
    if (requestId) this.#underWay.set(requestId, cancelling)
    return work(AbortSignal.any([signal, cancelling.signal])).finally(
      () => requestId && this.#underWay.delete(requestId),
    )
  }

  cancel(requestId: string, reason?: Error): void {
    this.#underWay.get(requestId)?.abort(reason)
  }
}
