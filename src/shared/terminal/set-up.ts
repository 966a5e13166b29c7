// What a pane's screen and the page's terminal must have in common to read output alike.
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes'
import type { IUnicodeVersionProvider, Terminal } from '@xterm/headless'
import { boundCounts, type CoreParser } from './counts.ts'
import { keepLinksInCells, type LinkService } from './links.ts'

type AnyTerminal = Pick<Terminal, 'unicode' | 'parser' | 'onResize' | 'cols' | 'rows'> & {
  options: Pick<Terminal['options'], 'windowsPty'>
  buffer: { active: Pick<Terminal['buffer']['active'], 'type' | 'cursorX' | 'cursorY' | 'baseY' | 'getLine'> }
}

/** What xterm's public interface does not give. */
interface Core extends CoreParser {
  _oscLinkService: LinkService
  buffers: { normal: CoreBuffer; alt: CoreBuffer }
  _inputHandler: { parse(...args: unknown[]): unknown; eraseInDisplay(params: { params: number[] }): boolean }
}

interface CoreBuffer {
  lines: {
    length: number
    get(row: number): { getWidth(column: number): number; setCell(column: number, cell: object): void } | undefined
  }
  getNullCell(): object
  clear(): void
}

/** A picture that is two columns wide. Flags and skin tones have rules of their own. */
const WIDE_EMOJI = /^(?=\p{Extended_Pictographic})\p{Emoji_Presentation}$/u
const FIRST_RECENT_EMOJI = 0x1f6d0
const GRINNING_FACE = 0x1f600

const ERASE_ABOVE = 1
const ERASE_ALL = 2

export function setUpTerminal(terminal: AnyTerminal, platform: string): void {
  // When a ConPTY grows, it adds empty rows. It would write over any that came back from the scrollback.
  if (platform === 'win32') terminal.options.windowsPty = { backend: 'conpty' }
  useCurrentWidths(terminal)
  const core = (terminal as unknown as { _core: Core })._core
  const { buffers, _inputHandler: input } = core
  boundCounts(terminal, core)
  keepLinksInCells(core._oscLinkService)

  terminal.onResize(({ cols }) => {
    // xterm 6.0 gives an alternate screen that is not in use a scrollback when the terminal gets shorter.
    if (terminal.buffer.active.type === 'normal') buffers.alt.clear()
    for (const buffer of [buffers.normal, buffers.alt]) eraseCutCharacters(buffer, cols - 1)
  })

  // xterm 6.0 throws at "erase above" in the last cell, where it means the same as "erase all".
  terminal.parser.registerCsiHandler({ final: 'J' }, ([part]) => {
    const { cursorX, cursorY } = terminal.buffer.active
    const isInLastCell = cursorX >= terminal.cols - 1 && cursorY === terminal.rows - 1
    return part === ERASE_ABOVE && isInLastCell && input.eraseInDisplay({ params: [ERASE_ALL] })
  })

  // After any other such error, xterm would never parse again. This way it loses the rest of one piece of output.
  const parse = input.parse.bind(input)
  input.parse = (...args) => {
    try {
      return parse(...args)
    } catch (error) {
      return console.error(error)
    }
  }
}

/** A resize can cut a wide character in half. At the next one, xterm 6.0 would garble that line, or throw. */
function eraseCutCharacters(buffer: CoreBuffer, lastColumn: number): void {
  for (let row = 0; row < buffer.lines.length; row++) {
    const line = buffer.lines.get(row)
    if (line?.getWidth(lastColumn) === 2) line.setCell(lastColumn, buffer.getNullCell())
  }
}

/** Joins emoji sequences into one cell. The addon's table has the newest emoji as narrow, so the runtime's is asked. */
function useCurrentWidths({ unicode }: AnyTerminal): void {
  const register = (provider: IUnicodeVersionProvider): void =>
    unicode.register({
      version: provider.version,
      wcwidth: (code) => provider.wcwidth(asKnown(code)),
      charProperties: (code, preceding) => provider.charProperties(asKnown(code), preceding),
    })
  const chosen = { register, activeVersion: '' }
  new UnicodeGraphemesAddon().activate({ unicode: chosen } as never)
  unicode.activeVersion = chosen.activeVersion
}

function asKnown(code: number): number {
  return code >= FIRST_RECENT_EMOJI && WIDE_EMOJI.test(String.fromCodePoint(code)) ? GRINNING_FACE : code
}
