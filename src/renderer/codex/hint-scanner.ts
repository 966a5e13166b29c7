import type { Terminal } from '@xterm/xterm'
import { findHints, type Hint } from '../../shared/codex/start-failures.ts'
import { screenText } from '../../shared/terminal/screen-text.ts'

/** A failed start is followed by a prompt or by silence, so its words are among the last rows. */
const SCANNED_ROWS = 200

const SCAN_MS = 100

const ERASE_ALL = 2

/**
 * Finds Codex's failure texts in what a terminal has drawn. Chunks, colours and cursor moves are xterm's business by
 * then, and a flood costs one look per interval, not one per byte.
 */
export class HintScanner {
  #counts = new Map<string, number>()

  /** The screen was erased, so the same words on it are new again. */
  forget(): void {
    this.#counts.clear()
  }

  /** The most specific hint that has appeared since the last scan. */
  scan(terminal: Parameters<typeof screenText>[0]): Hint | undefined {
    const before = this.#counts
    const counts = (this.#counts = new Map<string, number>())
    const added = findHints(screenText(terminal, SCANNED_ROWS)).filter((hint) => {
      const key = `${hint.cause} ${hint.folder}`
      const count = (counts.get(key) ?? 0) + 1
      counts.set(key, count)
      return count > (before.get(key) ?? 0)
    })
    return added[0]
  }
}

/** Reports each hint that newly appears in a terminal, until the returned function is called. */
export function scanForHints(xterm: Terminal, report: (hint: Hint) => void): () => void {
  const scanner = new HintScanner()
  let timer: number | undefined
  const scan = (): void => {
    timer = undefined
    const hint = scanner.scan(xterm)
    if (hint) report({ ...hint, folder: hint.folder || null })
  }
  xterm.onWriteParsed(() => (timer ??= window.setTimeout(scan, SCAN_MS)))
  xterm.parser.registerCsiHandler({ final: 'J' }, ([part]) => {
    if (part === ERASE_ALL) scanner.forget()
    return false
  })
  return () => clearTimeout(timer)
}
