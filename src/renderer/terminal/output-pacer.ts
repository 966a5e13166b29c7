/** xterm draws between writes, and a frame costs as much as parsing thousands of lines, so much output gets long ones. */
const SLICE_MS = 40

/** A key cannot interrupt a write, so they are short for a while after each one. */
const TYPING_SLICE_MS = 3
const TYPING_MS = 2000

/** After a key, the other panes stand back for as long as an echo takes to be drawn. */
const ECHO_MS = 25

/** Shorter writes are over too soon to be timed. */
const SHORTEST_SLICE = 4096

const lastKey: { at: number; pacer: OutputPacer | null } = { at: -Infinity, pacer: null }

interface Parser {
  write(text: string, parsed: () => void): void
}

/** Feeds one terminal in slices of a set duration, so that typing in another is never held up for long. */
export class OutputPacer {
  readonly #parser: Parser
  #charactersPerMs = SHORTEST_SLICE / TYPING_SLICE_MS

  constructor(parser: Parser) {
    this.#parser = parser
  }

  /** Whether the user is typing in another terminal. */
  get isYielding(): boolean {
    return performance.now() - lastKey.at < TYPING_MS && lastKey.pacer !== this
  }

  /** The user has typed into this terminal. */
  typed(): void {
    Object.assign(lastKey, { at: performance.now(), pacer: this })
  }

  /** Resolves once the text is parsed. */
  async write(text: string): Promise<void> {
    for (let at = 0; at < text.length;) {
      // Left to itself, xterm goes on to the next write in the same task.
      if (this.isYielding) await pause(lastKey.at + ECHO_MS - performance.now())
      const length = Math.max(SHORTEST_SLICE, this.#charactersPerMs * (this.isYielding ? TYPING_SLICE_MS : SLICE_MS))
      const slice = text.slice(at, at + length)
      at += slice.length
      await this.#parse(slice)
    }
  }

  async #parse(slice: string): Promise<void> {
    let began: number | null = null
    // A write may wait for its turn. The empty one before it tells when that has come.
    if (slice.length >= SHORTEST_SLICE) this.#parser.write('', () => (began = performance.now()))
    const ended = await new Promise<number>((resolve) => this.#parser.write(slice, () => resolve(performance.now())))
    // The rate may fall at once, and at most doubles, so that one cheap slice does not bring on a huge one.
    if (began !== null) this.#charactersPerMs = Math.min(slice.length / (ended - began), this.#charactersPerMs * 2)
  }
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms))
}
