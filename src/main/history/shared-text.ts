// Carries text from the thread that reads to the one that stores, in memory that both share. As strings it would be
// copied four times, and would pile up in three heaps.

/** The offsets of a text's bytes. */
export type TextSpan = [start: number, end: number]

/** The most bytes that UTF-8 takes for one unit of a JavaScript string. */
const BYTES_A_UNIT = 3

export class SharedText {
  used = 0
  bytes = Buffer.from(new SharedArrayBuffer(0))
  readonly #usualBytes: number

  constructor(usualBytes: number) {
    this.#usualBytes = usualBytes
  }

  add(text: string): TextSpan {
    const [start, before] = [this.used, this.bytes]
    const needed = start + text.length * BYTES_A_UNIT
    if (needed > before.length) {
      this.bytes = Buffer.from(new SharedArrayBuffer(2 * Math.max(needed, this.#usualBytes)))
      before.copy(this.bytes, 0, 0, start)
    }
    this.used += this.bytes.write(text, start)
    return [start, this.used]
  }
}
