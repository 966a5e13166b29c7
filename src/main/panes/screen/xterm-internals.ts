// What a screen needs and xterm's public interface does not give. The screen's tests fail if an upgrade moves any of it.
import type { IBufferCell, Terminal } from '@xterm/headless'
import type { LinkId } from '../../../shared/terminal/links.ts'

/** A cell's looks, or those of the next character. Two with the same `fg`, `bg` and `extended` look the same. */
export interface Looks extends Omit<IBufferCell, 'getWidth' | 'getChars' | 'getCode'> {
  fg: number
  bg: number
  extended: { urlId: LinkId; underlineStyle: number }
  hasExtendedAttrs(): number
}

export interface BufferState {
  x: number
  y: number
  ybase: number
  lines: { get(row: number): { _data: Uint32Array } }
  savedX: number
  savedY: number
  savedCurAttrData: Looks
  scrollTop: number
  scrollBottom: number
  clear(): void
  fillViewportRows(): void
}

interface Core {
  writeSync(text: string): void
  buffers: { normal: BufferState; alt: BufferState; active: BufferState }
  coreService: {
    isCursorHidden: boolean
    modes: { insertMode: boolean }
    decPrivateModes: { cursorStyle?: 'block' | 'underline' | 'bar'; cursorBlink?: boolean }
  }
  coreMouseService: { activeEncoding: 'DEFAULT' | 'SGR' | 'SGR_PIXELS' }
  _inputHandler: { _curAttrData: Looks; print(data: Uint32Array, start: number, end: number): void }
  _charsetService: { charset?: object }
}

export function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core
}

/** Erases the normal buffer while the alternate screen is in use. No escape sequence reaches it then. */
export function eraseNormalBuffer(terminal: Terminal): void {
  const { normal } = coreOf(terminal).buffers
  normal.clear()
  normal.fillViewportRows()
  normal.savedX = normal.savedY = 0
}
