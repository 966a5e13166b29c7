import type { IBuffer, Terminal } from '@xterm/headless'
import { Drawing } from './drawing.ts'
import { type BufferState, coreOf } from './xterm-internals.ts'

/** Cancels any unfinished sequence, and resets the terminal. A reset leaves a hidden cursor hidden. */
const RESET = '\x18\x1bc\x1b[?25h'

const MOUSE_MODES = { none: null, x10: 9, vt200: 1000, drag: 1002, any: 1003 }
const MOUSE_ENCODINGS = { DEFAULT: null, SGR: 1006, SGR_PIXELS: 1016 }
const STEADY_CURSORS = { block: 2, underline: 4, bar: 6 }

/** Text that puts another terminal of the same size into this one's state, so that later output reads the same in both. */
export function snapshotOf(terminal: Terminal, withScrollback: boolean): string {
  const { normal, active } = terminal.buffer
  const { buffers, _inputHandler: input } = coreOf(terminal)
  const drawing = new Drawing(terminal)
  drawing.rows(normal, withScrollback ? 0 : normal.baseY, normal.baseY + terminal.rows)
  restoreState(drawing, buffers.normal, terminal.rows)
  const state = active.type === 'normal' ? buffers.normal : buffers.alt
  if (active.type === 'alternate') {
    // Switching buffers carries the cursor over, and where it stood decides how the normal one is wrapped on a resize.
    drawing.plain(`${moveTo(normal.cursorY, normal.cursorX)}\x1b[?47h\x1b[H`)
    drawing.rows(active, 0, terminal.rows)
    restoreState(drawing, state, terminal.rows)
  }
  placeCursor(drawing, terminal, active, state)
  drawing.use(input._curAttrData)
  return RESET + drawing.text + modesOf(terminal)
}

/** Draws the normal buffer up to its last row with any text, for a later run to show above a new prompt. */
export function scrollbackOf(terminal: Terminal): string {
  const { normal } = terminal.buffer
  let end = normal.length
  while (end > 0 && normal.getLine(end - 1)?.translateToString(true) === '') end--
  const drawing = new Drawing(terminal)
  drawing.rows(normal, 0, end)
  return drawing.text
}

function placeCursor(drawing: Drawing, { cols, modes }: Terminal, buffer: IBuffer, { scrollTop }: BufferState): void {
  const { cursorX, cursorY, baseY } = buffer
  drawing.plain(modes.originMode ? `\x1b[?6h${moveTo(cursorY - scrollTop, cursorX)}` : moveTo(cursorY, cursorX))
  const line = buffer.getLine(baseY + cursorY)
  if (cursorX >= cols && line) drawing.pastLastColumn(line)
}

function moveTo(row: number, column: number): string {
  return `\x1b[${Math.max(0, row) + 1};${column + 1}H`
}

/** Sets the saved cursor and the scroll region, of which each buffer has its own. */
function restoreState(drawing: Drawing, state: BufferState, rows: number): void {
  const { savedX, savedY, savedCurAttrData, ybase, scrollTop, scrollBottom } = state
  drawing.use(savedCurAttrData)
  // Two modes are saved with the cursor.
  const modes = (state.savedOriginMode ? '\x1b[?6h' : '') + (state.savedWraparoundMode ? '' : '\x1b[?7l')
  drawing.text += `${modes}${moveTo(savedY - ybase, savedX)}\x1b7\x1b[?6l\x1b[?7h`
  drawing.plain(scrollTop === 0 && scrollBottom === rows - 1 ? '' : `\x1b[${scrollTop + 1};${scrollBottom + 1}r`)
}

function modesOf(terminal: Terminal): string {
  const { modes } = terminal
  const { coreService, mouseStateService } = coreOf(terminal)
  const { cursorStyle, cursorBlink } = coreService.decPrivateModes
  const set = [
    modes.applicationCursorKeysMode && 1,
    modes.reverseWraparoundMode && 45,
    modes.applicationKeypadMode && 66,
    modes.sendFocusMode && 1004,
    modes.bracketedPasteMode && 2004,
    MOUSE_MODES[modes.mouseTrackingMode],
    MOUSE_ENCODINGS[mouseStateService.activeEncoding],
  ]
  return [
    ...set.map((mode) => mode && `\x1b[?${mode}h`),
    !modes.wraparoundMode && '\x1b[?7l',
    modes.insertMode && '\x1b[4h',
    !modes.showCursor && '\x1b[?25l',
    cursorStyle && `\x1b[${STEADY_CURSORS[cursorStyle] - (cursorBlink ? 1 : 0)} q`,
  ]
    .filter(Boolean)
    .join('')
}
