import { Terminal } from '@xterm/headless'
import fc from 'fast-check'
import { leaveQueriesUnanswered, SCROLLBACK_LINES } from '../../../src/shared/terminal/following.ts'
import { setUpTerminal } from '../../../src/shared/terminal/set-up.ts'

export const QUERIES = [
  '\x1b[6n',
  '\x1b[?6n',
  '\x1b[c',
  '\x1b[>c',
  '\x1b[>q',
  '\x1b[?2004$p',
  '\x1bP$qm\x1b\\',
  '\x1b]11;?\x07',
  '\x1b]4;1;?\x1b\\',
]

const count = fc.integer({ min: 1, max: 9 })

export const sizes = fc.record({ cols: fc.integer({ min: 4, max: 14 }), rows: fc.integer({ min: 2, max: 7 }) })

/** What programs print: text that wraps, colours, cursor moves, erasures, scroll regions, other screens and queries. */
export const pieces = fc.oneof(
  { weight: 6, arbitrary: fc.stringMatching(/^[a-z ]{1,20}$/) },
  { weight: 2, arbitrary: fc.constantFrom('日本語', '🫠🥲', '👍🏽', '🇯🇵', '👩‍💻', 'e\u0301') },
  { weight: 4, arbitrary: fc.constantFrom('\r\n', '\r', '\n', '\b', '\t', '\x1bM', '\x1b7', '\x1b8') },
  {
    weight: 2,
    arbitrary: fc
      .constantFrom('', '1', '2', '22', '4', '7', '31', '92', '44', '38;5;200', '48;2;1;2;3')
      .map((code) => `\x1b[${code}m`),
  },
  {
    weight: 3,
    arbitrary: fc.tuple(count, fc.constantFrom(...'ABCDGLMP@X')).map(([times, final]) => `\x1b[${times}${final}`),
  },
  {
    weight: 2,
    arbitrary: fc
      .constantFrom('K', '1K', '2K', 'J', '1J', '2J', 'H', 'r', '2;3r', '1;2r')
      .map((rest) => `\x1b[${rest}`),
  },
  {
    weight: 2,
    arbitrary: fc
      .constantFrom('1049h', '1049l', '25l', '2004h', '1h', '1002h', '6h', '6l')
      .map((mode) => `\x1b[?${mode}`),
  },
  { weight: 2, arbitrary: fc.constantFrom(...QUERIES) },
)

/** A terminal set up as the page's is, and whatever it has answered. */
export function pageTerminal() {
  const terminal = new Terminal({ scrollback: SCROLLBACK_LINES, allowProposedApi: true, logLevel: 'off' })
  setUpTerminal(terminal)
  leaveQueriesUnanswered(terminal.parser)
  const answers: string[] = []
  terminal.onData((text) => answers.push(text))
  async function apply(...updates) {
    for (const update of updates) {
      if (typeof update === 'string') await new Promise<void>((resolve) => terminal.write(update, resolve))
      else terminal.resize(update.cols, update.rows)
    }
  }
  return { terminal, answers, apply }
}

/** All that a user could see or copy: each cell with its looks, the wrapping, the cursor and the modes. */
export function appearanceOf({ buffer, cols, modes }: Terminal, withWraps = true) {
  const { active } = buffer
  const rows = Array.from({ length: active.length }, (_, row) => {
    const line = active.getLine(row)!
    const cells = Array.from({ length: cols }, (_, column) => {
      const cell = line.getCell(column)!
      const fits = cell.getWidth() > 0 && column + cell.getWidth() <= cols
      const text = fits ? cell.getChars().trim() : ''
      return (
        text && `${text}:${cell.getFgColor()},${cell.getBgColor()},${cell.isBold()},${cell.isDim()},${cell.isInverse()}`
      )
    })
    return `${withWraps && row > 0 && line.isWrapped ? '+' : ' '}${cells.join('|')}`
  })
  return { type: active.type, rows, cursor: [active.cursorX, active.cursorY], modes }
}

/** Text without the spaces that only stand for empty cells. */
export function squeezed(text: string): string {
  return text.replace(/ /g, '').trim()
}
