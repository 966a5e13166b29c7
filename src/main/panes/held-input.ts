/** The most characters that are held, which is the size of the largest paste. */
const LIMIT = 16 * 1024 * 1024

/** Focus and mouse reports, which an earlier program had asked for. */
const REPORT = /^\x1b\[[IOM<]/

/** What was typed into a pane, or answered to its program, before that could be written to. */
export class HeldInput {
  #held: string[] = []
  #length = 0

  /** Ctrl-C drops what is held, as it would in a terminal. */
  add(text: string): void {
    if (text === '\x03') return void this.take()
    if (REPORT.test(text)) return
    if (this.#length + text.length > LIMIT) throw new Error('This pane has not started, and holds no more input.')
    this.#held.push(text)
    this.#length += text.length
  }

  take(): string {
    const text = this.#held.join('')
    this.#held = []
    this.#length = 0
    return text
  }
}
