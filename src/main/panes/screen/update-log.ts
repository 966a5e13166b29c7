import { EventEmitter, once } from 'node:events'
import type { Update } from '../../../shared/terminal/following.ts'

/** A terminal that is further behind than this is better off with a snapshot. */
const KEPT_CHARACTERS = 256_000

/** Keeping an update costs as much as this many characters, which bounds their number too. */
const COST_OF_AN_UPDATE = 32

/** A screen's latest updates, for a terminal in the page to follow. A position counts the updates before it. */
export class UpdateLog {
  readonly #events = new EventEmitter().setMaxListeners(0)
  readonly #updates: Update[] = []
  #start = 0
  #cost = 0

  get end(): number {
    return this.#start + this.#updates.length
  }

  append(update: Update): void {
    this.#updates.push(update)
    this.#cost += costOf(update)
    while (this.#cost > KEPT_CHARACTERS) {
      this.#cost -= costOf(this.#updates.shift() ?? '')
      this.#start += 1
    }
    this.#events.emit('change')
  }

  /** The screen has changed in a way that no update describes, so every follower needs a snapshot. */
  invalidate(): void {
    this.#start = this.end + 1
    this.#updates.length = this.#cost = 0
    this.#events.emit('change')
  }

  /** Waits until there is something after `position`. Null if some of it is no longer kept. */
  async after(position: number, signal: AbortSignal): Promise<{ updates: Update[]; position: number } | null> {
    if (position === this.end) await once(this.#events, 'change', { signal })
    if (position < this.#start || position > this.end) return null
    return { updates: this.#updates.slice(position - this.#start), position: this.end }
  }
}

function costOf(update: Update): number {
  return COST_OF_AN_UPDATE + (typeof update === 'string' ? update.length : 0)
}
