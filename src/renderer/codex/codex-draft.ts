import type { IBuffer, Terminal } from '@xterm/xterm'
import type { TerminalWatcher } from '../agent-views.ts'

/** Codex's prompt begins with a mark and a space. */
const PROMPT_COLUMNS = 2

/** For each terminal, whether Codex's prompt is known to be empty. */
const isEmptyByPane = new Map<string, () => boolean>()

/** Whether Codex's prompt may hold text that has not been sent. It may where this page has never shown the pane. */
export function mayHoldDraft(paneId: string): boolean {
  return isEmptyByPane.get(paneId)?.() !== true
}

export function watchDraft(paneId: string, xterm: Terminal): TerminalWatcher {
  // Codex draws everything anew after a resize, and until then the screen shows nothing of its prompt.
  let wasEmptyAtResize = false
  const isEmpty = (): boolean => wasEmptyAtResize || showsEmptyPrompt(xterm.buffer.active)
  isEmptyByPane.set(paneId, isEmpty)
  return {
    beforeResize: () => void (wasEmptyAtResize = isEmpty()),
    typed: () => void (wasEmptyAtResize = false),
    dispose: () => void isEmptyByPane.delete(paneId),
  }
}

/** Whether Codex's prompt is empty: the cursor is at its start, and it shows nothing or a dimmed suggestion. */
function showsEmptyPrompt(screen: IBuffer): boolean {
  const row = screen.baseY + screen.cursorY
  const line = screen.getLine(row)
  if (screen.cursorX !== PROMPT_COLUMNS || !line || !/^[›»]/.test(line.translateToString())) return false
  const isBlank = line.getCell(PROMPT_COLUMNS)?.isDim() || line.translateToString(true, PROMPT_COLUMNS).trim() === ''
  const below = screen.getLine(row + 1)?.translateToString(true)
  return Boolean(isBlank) && below?.trim() === ''
}
