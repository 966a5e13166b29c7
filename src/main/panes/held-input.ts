/** The most characters that are held, which is the size of the largest paste. */
const LIMIT = 16 * 1024 * 1024

/** Focus and mouse reports, which an earlier program had asked for. */
const REPORT = /^\x1b\[[IOM<]/

/** What was typed into a pane, or answered to its program, before that could be written to. */
export class HeldInput {
  #held = ''

  /** Ctrl-C drops what is held, as it would in a terminal. */
  add(text: string): void {
    if (text === '\x03') return void this.take()
    if (REPORT.test(text)) return
    if (this.#held.length + text.length > LIMIT) throw new Error('This pane has not started, and holds no more input.')
    this.#held += text
  }

  take(): string {
    const text = this.#held
    this.#held = ''
    return text
  }
}
