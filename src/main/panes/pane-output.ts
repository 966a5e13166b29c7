import { CREDIT } from '../../shared/flow-control.ts'

/** What is kept for a reload or a restore: about 10,000 lines of ordinary output. */
export const KEPT_CHARACTERS = 1_000_000

/** A pty gives 4 kB at a time, and a message costs far more than that does. The first after a lull goes at once. */
const BATCH_MS = 4

const PRIVATE_MODE = /\x1b\[\?([\d;]+)([hl])/g

export interface Viewer {
  replay(text: string, offset: number): void
  output(text: string, offset: number): void
}

/**
 * A pane's output on its way to the terminal. Positions are absolute, so a repeated acknowledgement does no harm, and
 * a new viewer takes up exactly where the last one stopped parsing.
 */
export class PaneOutput {
  readonly #throttle: (paused: boolean) => void
  /** Modes that were set in output which is no longer kept, such as bracketed paste. */
  readonly #modes = new Map<string, string>()
  #chunks: string[] = []
  #unsent = ''
  #start = 0
  #acknowledged = 0
  #end = 0
  #credit = CREDIT.least
  #paused = false
  #viewer: Viewer | null = null
  #batchTimer: NodeJS.Timeout | null = null

  /** `restored` was shown in an earlier run. */
  constructor(throttle: (paused: boolean) => void, restored = '') {
    this.#throttle = throttle
    this.#chunks = [restored]
    this.#acknowledged = this.#end = restored.length
  }

  get paused(): boolean {
    return this.#paused
  }

  /** Grows with each character. */
  get offset(): number {
    return this.#end
  }

  /** What is kept of the output after `offset`. */
  textSince(offset = 0): string {
    return (this.#chunks.join('') + this.#unsent).slice(Math.max(0, offset - this.#start))
  }

  push(text: string): void {
    this.#unsent += text
    this.#end += text.length
    if (!this.#batchTimer) this.#flush()
    this.#regulate()
  }

  attach(viewer: Viewer): void {
    this.#viewer = null
    this.#flush()
    const kept = this.textSince()
    const seen = this.#acknowledged - this.#start
    const modes = Array.from(this.#modes, ([mode, value]) => `\x1b[?${mode}${value}`).join('')
    viewer.replay(modes + kept.slice(0, seen), this.#acknowledged)
    if (seen < kept.length) viewer.output(kept.slice(seen), this.#end)
    this.#viewer = viewer
  }

  detach(): void {
    this.#viewer = null
  }

  /** The pty is paused while it is more than `credit` ahead of `offset`. */
  acknowledge(offset: number, credit = this.#credit): void {
    this.#credit = credit
    this.#acknowledged = Math.max(this.#acknowledged, Math.min(offset, this.#end - this.#unsent.length))
    this.#forgetBefore(this.#end - KEPT_CHARACTERS)
    this.#regulate()
  }

  /** Forgets what the terminal has shown, for a user who has cleared it. */
  clear(): void {
    this.#forgetBefore(this.#end)
  }

  #flush(): void {
    if (this.#batchTimer) clearTimeout(this.#batchTimer)
    this.#batchTimer = null
    if (this.#unsent === '') return
    const text = this.#unsent
    this.#unsent = ''
    this.#chunks.push(text)
    this.#batchTimer = setTimeout(() => this.#flush(), BATCH_MS)
    this.#viewer?.output(text, this.#end)
  }

  /** Drops whole chunks, and never one that the terminal has yet to parse. */
  #forgetBefore(offset: number): void {
    const limit = Math.min(offset, this.#acknowledged)
    for (
      let chunk = this.#chunks[0];
      chunk !== undefined && this.#start + chunk.length <= limit;
      chunk = this.#chunks[0]
    ) {
      for (const [, modes = '', value = ''] of chunk.matchAll(PRIVATE_MODE)) {
        // Real modes have at most four digits, which bounds the map.
        for (const mode of modes.split(';')) if (mode.length <= 4) this.#modes.set(mode, value)
      }
      this.#start += chunk.length
      this.#chunks.shift()
    }
  }

  #regulate(): void {
    const paused = this.#end - this.#acknowledged > this.#credit
    if (paused !== this.#paused) this.#throttle((this.#paused = paused))
  }
}
