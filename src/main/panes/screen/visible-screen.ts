import type { Terminal } from '@xterm/headless'

/** What a program shows now, and how it expects keys and pastes. */
export interface VisibleScreen {
  rows: string[]
  /** Null while the cursor is hidden. */
  cursorRow: number | null
  /** The cursor's row, up to the cursor. An agent that hides it still puts it where it takes text, for the IME. */
  beforeCursor: string
  wantsBracketedPaste: boolean
  wantsApplicationArrows: boolean
}

export function visibleScreenOf(terminal: Terminal): VisibleScreen {
  const { buffer, modes, rows, cols } = terminal
  const { active } = buffer
  const textAt = (row: number, end = cols): string =>
    active.getLine(active.baseY + row)?.translateToString(true, 0, end) ?? ''
  return {
    rows: Array.from({ length: rows }, (_, row) => textAt(row)),
    cursorRow: modes.showCursor ? active.cursorY : null,
    beforeCursor: textAt(active.cursorY, active.cursorX),
    wantsBracketedPaste: modes.bracketedPasteMode,
    wantsApplicationArrows: modes.applicationCursorKeysMode,
  }
}
