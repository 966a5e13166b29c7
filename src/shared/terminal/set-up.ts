// What a pane's screen and the page's terminal must have in common to read output alike.
import { UnicodeGraphemesAddon } from '@xterm/addon-unicode-graphemes'
import type { IUnicodeVersionProvider, Terminal } from '@xterm/headless'
import { boundCounts, type CoreParser } from './counts.ts'
import { keepLinksInCells, type LinkService } from './links.ts'

type AnyTerminal = Pick<Terminal, 'unicode' | 'parser' | 'onResize' | 'cols' | 'rows'> & {
  options: Pick<Terminal['options'], 'windowsPty' | 'vtExtensions'>
  buffer: { active: Pick<Terminal['buffer']['active'], 'type' | 'cursorX' | 'cursorY' | 'baseY' | 'getLine'> }
}

/** What xterm's public interface does not give. */
interface Core extends CoreParser {
  _oscLinkService: LinkService
  buffers: { alt: { clear(): void } }
  _inputHandler: { parse(...args: unknown[]): unknown }
}

/** A picture that is two columns wide. Flags and skin tones have rules of their own. */
const WIDE_EMOJI = /^(?=\p{Extended_Pictographic})\p{Emoji_Presentation}$/u
const FIRST_RECENT_EMOJI = 0x1f6d0
const GRINNING_FACE = 0x1f600

export function setUpTerminal(terminal: AnyTerminal, platform: string): void {
  // When a ConPTY grows, it adds empty rows. It would write over any that came back from the scrollback.
  if (platform === 'win32') terminal.options.windowsPty = { backend: 'conpty' }
  // Only the page's terminal could report the colour scheme, and would do so at every snapshot, or not at all if hidden.
  terminal.options.vtExtensions = { colorSchemeQuery: false }
  useCurrentWidths(terminal)
  const core = (terminal as unknown as { _core: Core })._core
  boundCounts(terminal, core)
  keepLinksInCells(core._oscLinkService)

  // xterm gives an alternate screen that is not in use a scrollback when the terminal gets shorter.
  terminal.onResize(() => terminal.buffer.active.type === 'normal' && core.buffers.alt.clear())

  // After an error in its parser, xterm would never parse again. This way it loses the rest of one piece of output.
  const input = core._inputHandler
  const parse = input.parse.bind(input)
  input.parse = (...args) => {
    try {
      return parse(...args)
    } catch (error) {
      return console.error(error)
    }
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
