import type { Terminal } from '@xterm/xterm'
import type { Size } from '../../shared/panes.ts'
import { type Followed, leaveQueriesUnanswered, type FollowPosition, UNSEEN } from '../../shared/terminal/following.ts'
import { writeInSlices } from '../../shared/terminal/write-in-slices.ts'
import { call } from '../bridge.ts'

/**
 * All terminals share the page's one thread. So for `forMs` after a key in one, any other that has skipped ahead or has
 * just been given `characters` at once pauses between updates, and the echo does not wait behind it.
 */
const YIELD_TO_TYPING = { forMs: 2000, characters: 4096, pauseMs: 200 }

const RETRY_MS = 1000

let lastKey = { paneId: '', at: -Infinity }

/** Keeps a terminal showing what its pane's screen does, for as long as it is in view. */
export class Follower {
  /** It is being reset and drawn anew. */
  isInSnapshot = false
  readonly #paneId: string
  readonly #xterm: Terminal
  readonly #resize: (size: Size) => void
  #place: FollowPosition = UNSEEN
  #isWanted = false
  #state: 'resting' | 'catching-up' | 'following' = 'resting'

  constructor(paneId: string, xterm: Terminal, resize: (size: Size) => void) {
    this.#paneId = paneId
    this.#xterm = xterm
    this.#resize = resize
    leaveQueriesUnanswered(xterm.parser)
  }

  /** Whether the terminal has this many of the pane's last rows. */
  has(lastRows = Infinity): boolean {
    const isCurrent = this.#isWanted && this.#state === 'following' && !this.isInSnapshot
    return isCurrent && (!this.#place.isPartial || lastRows <= this.#xterm.rows)
  }

  start(): void {
    this.#isWanted = true
    if (this.#state === 'resting') void this.#follow()
  }

  stop(): void {
    this.#isWanted = false
  }

  /** The user has typed into this terminal. */
  noteKey(): void {
    lastKey = { paneId: this.#paneId, at: performance.now() }
  }

  async #follow(): Promise<void> {
    this.#state = 'catching-up'
    while (this.#isWanted) {
      // The call fails only while the thread of the screens is being replaced, which a message tells of.
      const next = await call('pane.follow', { paneId: this.#paneId, place: this.#place }).catch(() => pause(RETRY_MS))
      if (next === null) break
      if (!next || !this.#isWanted) continue
      await this.#apply(next)
      if (this.#yieldsToTyping(next)) await pause(YIELD_TO_TYPING.pauseMs)
    }
    this.#state = 'resting'
  }

  #yieldsToTyping({ updates, isPartial }: Followed): boolean {
    if (lastKey.paneId === this.#paneId || performance.now() - lastKey.at > YIELD_TO_TYPING.forMs) return false
    const characters = updates.reduce((sum, update) => sum + (typeof update === 'string' ? update.length : 0), 0)
    return isPartial || characters >= YIELD_TO_TYPING.characters
  }

  async #apply({ updates, isSnapshot, ...place }: Followed): Promise<void> {
    this.isInSnapshot = isSnapshot
    let parsed: Promise<void> | undefined
    for (const update of updates) {
      if (typeof update === 'string') {
        // A snapshot is written whole, so that no frame shows half of it.
        parsed = new Promise((done) =>
          isSnapshot ? this.#xterm.write(update, done) : writeInSlices(this.#xterm, update, done),
        )
      } else {
        await parsed
        this.#resize(update)
      }
    }
    await parsed
    this.isInSnapshot = false
    this.#place = place
    this.#state = 'following'
  }
}

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms))
}
