// What a screen needs and xterm's public interface does not give. The screen's tests fail if an upgrade moves any of it.
import type { IBufferCell, Terminal } from '@xterm/headless'
import type { LinkId } from '../../../shared/terminal/links.ts'

/** The attributes of a cell, or of the next character. `fg` and `bg` hold the styles as well as the colours. */
export interface CellAttributes extends Omit<IBufferCell, 'getWidth' | 'getChars' | 'getCode' | 'attributesEquals'> {
  fg: number
  bg: number
  extended: { urlId: LinkId }
  hasExtendedAttrs(): number
}

export interface BufferState {
  ybase: number
  savedX: number
  savedY: number
  savedCurAttrData: CellAttributes
  savedOriginMode: boolean
  savedWraparoundMode: boolean
  scrollTop: number
  scrollBottom: number
  clear(): void
  fillViewportRows(): void
}

interface Core {
  buffers: { normal: BufferState; alt: BufferState }
  coreService: { decPrivateModes: { cursorStyle?: 'block' | 'underline' | 'bar'; cursorBlink?: boolean } }
  mouseStateService: { activeEncoding: 'DEFAULT' | 'SGR' | 'SGR_PIXELS' }
  _inputHandler: { _curAttrData: CellAttributes }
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
