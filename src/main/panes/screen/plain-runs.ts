import type { Terminal } from '@xterm/headless'
import { coreOf } from './xterm-internals.ts'

const LAST_PLAIN = 0x7e

/** xterm keeps three numbers for a cell: its character with its width, and its two colours. */
const CELL_SIZE = 3
const ONE_COLUMN = 1 << 22

/** A shorter run is not worth the look. */
const SHORTEST_RUN = 8

/**
 * Makes a terminal copy runs of plain ASCII straight into their row. xterm asks of each character whether it is wide,
 * joins another or wraps, which is half the cost of a flood. It still gets both ends of a run, where those can matter.
 */
export function copyPlainRuns(terminal: Terminal): void {
  const { _inputHandler: input, _charsetService: charsets, coreService, buffers } = coreOf(terminal)
  const print = input.print.bind(input)
  input.print = (data, start, end) => {
    const looks = input._curAttrData
    const isUsual = !charsets.charset && !coreService.modes.insertMode && !looks.hasExtendedAttrs()
    if (end - start < SHORTEST_RUN || !isUsual || !isPlain(data, start, end)) return print(data, start, end)
    print(data, start, start + 1)
    const buffer = buffers.active
    const count = Math.max(0, Math.min(end - start - 2, terminal.cols - buffer.x - 1))
    const cells = buffer.lines.get(buffer.ybase + buffer.y)._data
    const { fg, bg } = looks
    for (let at = 1, cell = buffer.x * CELL_SIZE; at <= count; at++, cell += CELL_SIZE) {
      cells[cell] = (data[start + at] ?? 0) | ONE_COLUMN
      cells[cell + 1] = fg
      cells[cell + 2] = bg
    }
    buffer.x += count
    print(data, start + 1 + count, end)
  }
}

function isPlain(data: Uint32Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if ((data[at] ?? 0) > LAST_PLAIN) return false
  return true
}
