import { CREDIT } from '../../shared/flow-control.ts'

/** xterm draws between writes, and a frame costs as much as parsing thousands of lines, so a flood gets long ones. */
const FLOOD_SLICE_MS = 40

/** A key cannot interrupt a write, so they are short for a while after each one. */
const TYPING_SLICE_MS = 3
const TYPING_MS = 2000

/** After a key, the other panes stand back for as long as an echo takes to be drawn. */
const ECHO_MS = 25

/** What is still to be drawn after Ctrl-C. Bytes would be no measure: a line feed costs as much as a whole line. */
const BACKLOG_MS = 120

/** Shorter writes are over too soon to be timed. */
const SHORTEST_SLICE = 4096

const lastKey: { at: number; pacer: OutputPacer | null } = { at: -Infinity, pacer: null }

interface Parser {
  write(text: string, parsed: () => void): void
}

/** Feeds one terminal in slices of a set duration, and asks the main process for only as much as it parses in good time. */
export class OutputPacer {
  readonly #parser: Parser
  readonly #acknowledge: (offset: number, credit: number) => void
  #backlog = ''
  #end = 0
  #busy = false
  #charactersPerMs = SHORTEST_SLICE / TYPING_SLICE_MS

  constructor(parser: Parser, acknowledge: (offset: number, credit: number) => void) {
    this.#parser = parser
    this.#acknowledge = acknowledge
  }

  /** The user has typed into this terminal. */
  typed(): void {
    Object.assign(lastKey, { at: performance.now(), pacer: this })
  }

  /** `text` ends at `offset`. */
  push(text: string, offset: number): void {
    this.#backlog += text
    this.#end = offset
    if (!this.#busy) this.#next()
  }

  stop(): void {
    this.#backlog = ''
  }

  #next(): void {
    this.#busy = this.#backlog !== ''
    if (!this.#busy) return
    const sinceKey = performance.now() - lastKey.at
    if (sinceKey < ECHO_MS && lastKey.pacer !== this) return void setTimeout(() => this.#next(), ECHO_MS - sinceKey)

    const yielding = sinceKey < TYPING_MS && lastKey.pacer !== this
    const sliceMs = yielding ? TYPING_SLICE_MS : FLOOD_SLICE_MS
    const slice = this.#backlog.slice(0, Math.max(SHORTEST_SLICE, this.#charactersPerMs * sliceMs))
    this.#backlog = this.#backlog.slice(slice.length)
    const offset = this.#end - this.#backlog.length
    let began: number | null = null
    // A write may wait for its turn. The empty one before it tells when that has come.
    if (slice.length >= SHORTEST_SLICE) this.#parser.write('', () => (began = performance.now()))
    this.#parser.write(slice, () => {
      if (began !== null) this.#measure(slice.length, performance.now() - began)
      this.#acknowledge(
        offset,
        Math.round(Math.min(CREDIT.most, Math.max(CREDIT.least, this.#charactersPerMs * BACKLOG_MS))),
      )
      // Left to itself, xterm goes on to the next write in the same task.
      if (yielding) setTimeout(() => this.#next())
      else this.#next()
    })
  }

  /** The rate may fall at once, and at most doubles, so that one cheap slice does not bring on a huge one. */
  #measure(characters: number, ms: number): void {
    this.#charactersPerMs = Math.min(characters / ms, this.#charactersPerMs * 2, CREDIT.most / BACKLOG_MS)
  }
}
