// Writes the escape sequences that draw a terminal's rows again, cell for cell. @xterm/addon-serialize leaves out links.
import type { IBuffer, IBufferCell, IBufferLine, Terminal } from '@xterm/headless'
import type { LinkId } from '../../../shared/terminal/links.ts'
import type { CellAttributes } from './xterm-internals.ts'

type Cell = IBufferCell & CellAttributes

export class Drawing {
  text = ''
  readonly #terminal: Terminal
  readonly #cell: Cell
  #pen = { fg: 0, bg: 0, link: 0 as LinkId, underline: 0 }

  constructor(terminal: Terminal) {
    this.#terminal = terminal
    this.#cell = terminal.buffer.normal.getNullCell() as Cell
  }

  /** Draws rows `from` up to `to`, starting where the cursor is, and leaves the cursor on the last. */
  rows(buffer: IBuffer, from: number, to: number): void {
    for (let row = from; row < to; row++) {
      const line = buffer.getLine(row)
      const next = row + 1 < to ? buffer.getLine(row + 1) : undefined
      const isFull = line !== undefined && this.#line(line)
      if (line && next?.isWrapped) this.#wrap(line, isFull, next)
      else if (next) this.#unstyled('\r\n')
    }
    this.plain('')
  }

  /** Prints the last cell of a row again, which is the only way to leave the cursor past it. */
  pastLastColumn(line: IBufferLine): void {
    const last = this.#terminal.cols - 1
    const column = this.#at(line, last).getWidth() === 0 ? last - 1 : last
    const cell = this.#at(line, column)
    this.use(cell)
    this.text += `\x1b[${column + 1}G${cell.getChars() || ' '}`
  }

  /** Adds text with no link, colour or style in force. */
  plain(text: string): void {
    if (this.#pen.link) this.text += '\x1b]8;;\x07'
    this.#pen.link = 0
    this.#unstyled(text)
  }

  use(attributes: CellAttributes): void {
    const { fg, bg } = attributes
    const link = attributes.hasExtendedAttrs() ? attributes.extended.urlId : 0
    // xterm underlines a link by itself.
    const underline = link ? 0 : attributes.getUnderlineStyle()
    const pen = this.#pen
    if (fg === pen.fg && bg === pen.bg && link === pen.link && underline === pen.underline) return
    this.text += styleOf(attributes, underline)
    if (link !== pen.link) this.text += `\x1b]8;;${link || ''}\x07`
    this.#pen = { fg, bg, link, underline }
  }

  /** Adds text with no colour or style in force. A row that scrolls in would take on the background colour. */
  #unstyled(text: string): void {
    const { fg, bg, link } = this.#pen
    this.text += (fg || bg ? '\x1b[m' : '') + text
    if (fg || bg) this.#pen = { fg: 0, bg: 0, link, underline: 0 }
  }

  /** Draws one row. True if it ends with a character in the last column. */
  #line(line: IBufferLine): boolean {
    const { cols } = this.#terminal
    let skipped = 0
    let isFull = false
    for (let column = 0; column < cols;) {
      const cell = this.#at(line, column)
      const width = cell.getWidth()
      isFull = cell.getCode() !== 0 && width > 0 && column + width <= cols
      if (isFull || !cell.isBgDefault()) {
        if (skipped > 0) this.text += `\x1b[${skipped}C`
        this.use(cell)
        this.text += isFull ? cell.getChars() : '\x1b[X'
        skipped = 0
      }
      if (!isFull) skipped += 1
      column += isFull ? width : 1
    }
    return isFull
  }

  /** Moves to the next row by wrapping. Where no character of the rows' own does that, spaces do, and are erased. */
  #wrap(line: IBufferLine, isFull: boolean, next: IBufferLine): void {
    const { cols } = this.#terminal
    const first = this.#at(next, 0)
    if (isFull && first.getCode() !== 0 && first.getWidth() > 0 && first.isBgDefault()) return
    if (isFull) return this.#unstyled(' \r\x1b[X')
    this.#unstyled(`\x1b[${cols}G  \r\x1b[X\x1b[A\x1b[${cols}G`)
    this.use(this.#at(line, cols - 1))
    this.text += '\x1b[X\r\x1b[B'
  }

  #at(line: IBufferLine, column: number): Cell {
    line.getCell(column, this.#cell)
    return this.#cell
  }
}

function styleOf(attributes: CellAttributes, underline: number): string {
  const parts = [
    attributes.isBold() && '1',
    attributes.isDim() && '2',
    attributes.isItalic() && '3',
    underline && `4:${underline}`,
    attributes.isBlink() && '5',
    attributes.isInverse() && '7',
    attributes.isInvisible() && '8',
    attributes.isStrikethrough() && '9',
    attributes.isOverline() && '53',
    !attributes.isFgDefault() && colourOf(30, attributes.getFgColor(), attributes.isFgRGB()),
    !attributes.isBgDefault() && colourOf(40, attributes.getBgColor(), attributes.isBgRGB()),
  ]
  return `\x1b[${['0', ...parts.filter(Boolean)].join(';')}m`
}

/** `base` is 30 for the foreground and 40 for the background. */
function colourOf(base: number, colour: number, isRgb: boolean): string {
  if (isRgb) return `${base + 8};2;${colour >> 16};${(colour >> 8) & 255};${colour & 255}`
  if (colour >= 16) return `${base + 8};5;${colour}`
  return String(colour < 8 ? base + colour : base + 52 + colour)
}
