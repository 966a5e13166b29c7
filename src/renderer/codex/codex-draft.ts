import type { IBuffer, Terminal } from '@xterm/xterm'

/** Codex's prompt begins with a mark and a space. */
const PROMPT_COLUMNS = 2

/** Tells whether Codex's prompt may hold text that has not been sent. What is unknown counts as a draft. */
export class CodexDraft {
  readonly #xterm: Terminal
  #wasEmptyAtResize = false

  constructor(xterm: Terminal) {
    this.#xterm = xterm
  }

  get mayExist(): boolean {
    return !this.#wasEmptyAtResize && !showsEmptyPrompt(this.#xterm.buffer.active)
  }

  /**
   * Notes whether the prompt is empty. Codex draws everything anew after a resize, and until then the screen shows
   * nothing of its prompt.
   */
  beforeResize(): void {
    this.#wasEmptyAtResize = !this.mayExist
  }

  typed(): void {
    this.#wasEmptyAtResize = false
  }
}

/**
 * Whether the screen shows Codex's prompt with nothing typed. An empty prompt has the cursor at its start, and shows
 * nothing or a dimmed suggestion.
 */
function showsEmptyPrompt(screen: IBuffer): boolean {
  const row = screen.baseY + screen.cursorY
  const line = screen.getLine(row)
  if (screen.cursorX !== PROMPT_COLUMNS || !line?.translateToString().startsWith('›')) return false
  const isBlank = line.getCell(PROMPT_COLUMNS)?.isDim() || line.translateToString(true, PROMPT_COLUMNS).trim() === ''
  return (
    Boolean(isBlank) &&
    screen
      .getLine(row + 1)
      ?.translateToString(true)
      .trim() === ''
  )
}
