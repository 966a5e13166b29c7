import pLimit, { type LimitFunction } from 'p-limit'

/** Soon after space is freed, and too seldom to cost anything while the disk stays full. */
const RETRY_MS = 5000

type Write = () => Promise<void>

/** Runs the writes of each file in turn, and repeats a last one that failed, as on a full disk, until it succeeds. */
export class Saves {
  readonly #retryMs: number
  readonly #underWay = new Map<string, { inTurn: LimitFunction }>()
  readonly #failed = new Map<string, Write>()
  #timer: NodeJS.Timeout | undefined

  constructor(retryMs = RETRY_MS) {
    this.#retryMs = retryMs
  }

  /** Takes the place of any failed write to `path`, so a removal goes through here too. Rejects as `write` does. */
  save(path: string, write: Write): Promise<void> {
    this.#failed.delete(path)
    const queued = { inTurn: this.#underWay.get(path)?.inTurn ?? pLimit(1) }
    this.#underWay.set(path, queued)
    const isLast = (): boolean => this.#underWay.get(path) === queued
    return queued.inTurn(async () => {
      try {
        await write()
      } catch (error) {
        if (isLast()) this.#failed.set(path, write)
        this.#timer ??= setTimeout(() => void this.flush(), this.#retryMs).unref()
        throw error
      } finally {
        if (isLast()) this.#underWay.delete(path)
      }
    })
  }

  /** Waits for the writes under way, and tries each failed one again. Gives the paths that are still not saved. */
  async flush(): Promise<string[]> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    await Promise.all([...this.#underWay.values()].map(({ inTurn }) => inTurn(() => {})))
    await Promise.allSettled([...this.#failed].map(([path, write]) => this.save(path, write)))
    return [...this.#failed.keys()]
  }
}
