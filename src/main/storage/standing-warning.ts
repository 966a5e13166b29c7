/** Tells the user. A warning with `until` is about something that lasts until that signal aborts. */
export type Warn = (text: string, until?: AbortSignal) => void

/** A warning about something that lasts. It is given once, and taken back when that changes or is over. */
export class StandingWarning {
  readonly #warn: Warn
  #text: string | null = null
  #over = new AbortController()

  constructor(warn: Warn) {
    this.#warn = warn
  }

  get stands(): boolean {
    return this.#text !== null
  }

  set(text: string | null): void {
    if (text === this.#text) return
    this.#over.abort()
    this.#over = new AbortController()
    this.#text = text
    if (text !== null) this.#warn(text, this.#over.signal)
  }
}
