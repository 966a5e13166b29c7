// xterm carries out some sequences once for each of their count, which can be two billion.
import type { IBuffer, IFunctionIdentifier } from '@xterm/headless'

/** In UTF-16 units, and twice the longest emoji. A cell that holds more is not repeated. */
const LONGEST_CHARACTER = 32

interface Grid {
  cols: number
  rows: number
  buffer: { active: Pick<IBuffer, 'cursorX' | 'cursorY' | 'baseY' | 'getLine'> }
}

/** Unlike the public parser, xterm's own gives a handler the very numbers that the next handler gets. */
export interface CoreParser {
  registerCsiHandler(id: IFunctionIdentifier, handle: (sequence: { params: Int32Array }) => boolean): unknown
}

/** Lowers each count to one that leaves the same screen. xterm bounds the sequences that are not named here. */
export function boundCounts(terminal: Grid, parser: CoreParser): void {
  /** The sequence is dropped where `lower` gives null. */
  const bound = (final: string, lower: (count: number) => number | null): unknown =>
    parser.registerCsiHandler({ final }, ({ params }) => {
      const count = lower(params[0] ?? 0)
      if (count !== null) params[0] = count
      return count === null
    })
  // Insert lines, delete lines, scroll up, and scroll down in both its forms.
  for (const final of 'LMST^') bound(final, (count) => Math.min(count, terminal.rows))
  // Tab forward and back.
  for (const final of 'IZ') bound(final, (count) => Math.min(count, terminal.cols))
  bound('b', (count) => repeatsToPrint(terminal, count))
}

/** Leaves out whole rows of a repeated character, of those that would only scroll out of view. */
function repeatsToPrint({ cols, rows, buffer: { active } }: Grid, count: number): number | null {
  const line = active.getLine(active.baseY + active.cursorY)
  const width = line?.getCell(active.cursorX - 1)?.getWidth() === 0 ? 2 : 1
  if ((line?.getCell(active.cursorX - width)?.getChars().length ?? 0) > LONGEST_CHARACTER) return null
  const perRow = Math.floor(cols / width)
  return Math.min(count, (rows + 1) * perRow + (count % perRow))
}
