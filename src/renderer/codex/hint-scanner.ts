import { findHints, type Hint } from '../../shared/start-failures.ts'
import { type Screen, screenText } from '../../shared/terminal/screen-text.ts'

/** A failed start is followed by a prompt or by silence, so its words are among the last rows. */
const SCANNED_ROWS = 200

/**
 * Finds Codex's failure texts in what the terminal has drawn. Chunks, colours and cursor moves are xterm's business by
 * then, and a flood costs one look per interval, not one per byte.
 */
export class HintScanner {
  #counts = new Map<string, number>()

  /** The screen was erased, so the same words on it are new again. */
  forget(): void {
    this.#counts.clear()
  }

  /** The most specific hint that has appeared since the last scan. */
  scan(screen: Screen): Hint | undefined {
    const before = this.#counts
    const counts = (this.#counts = new Map<string, number>())
    const added = findHints(screenText(screen, SCANNED_ROWS)).filter((hint) => {
      const key = `${hint.cause} ${hint.folder}`
      const count = (counts.get(key) ?? 0) + 1
      counts.set(key, count)
      return count > (before.get(key) ?? 0)
    })
    return added[0]
  }
}
