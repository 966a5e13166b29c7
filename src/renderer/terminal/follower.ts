import type { Terminal } from '@xterm/xterm'
import type { Size } from '../../shared/panes.ts'
import { type Followed, leaveQueriesUnanswered, type Place, UNSEEN } from '../../shared/terminal/following.ts'
import { call } from '../bridge.ts'
import { OutputPacer, pause } from './output-pacer.ts'

/** While the user types elsewhere, a flood is drawn no more often than this. */
const YIELDING_PREVIEW_MS = 200

const RETRY_MS = 1000

/** Keeps a terminal showing what its pane's screen does, for as long as it is in view. */
export class Follower {
  readonly pacer: OutputPacer
  /** It is being reset and drawn anew. */
  isInSnapshot = false
  readonly #paneId: string
  readonly #xterm: Terminal
  readonly #resize: (size: Size) => void
  #place: Place = UNSEEN
  #isWanted = false
  #state: 'resting' | 'catching-up' | 'following' = 'resting'

  constructor(paneId: string, xterm: Terminal, resize: (size: Size) => void) {
    this.#paneId = paneId
    this.#xterm = xterm
    this.#resize = resize
    this.pacer = new OutputPacer(xterm)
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

  async #follow(): Promise<void> {
    this.#state = 'catching-up'
    while (this.#isWanted) {
      // The call fails only while the thread of the screens is being replaced, which a message tells of.
      const next = await call('pane.follow', { paneId: this.#paneId, place: this.#place }).catch(() => pause(RETRY_MS))
      if (next === null) break
      if (next && this.#isWanted) await this.#apply(next)
      if (this.#place.isPartial && this.pacer.isYielding) await pause(YIELDING_PREVIEW_MS)
    }
    this.#state = 'resting'
  }

  async #apply({ updates, isSnapshot, ...place }: Followed): Promise<void> {
    this.isInSnapshot = isSnapshot
    let text = ''
    for (const update of updates) {
      if (typeof update === 'string') {
        text += update
        continue
      }
      await this.pacer.write(text)
      text = ''
      this.#resize(update)
    }
    await this.pacer.write(text)
    this.isInSnapshot = false
    this.#place = place
    this.#state = 'following'
  }
}
