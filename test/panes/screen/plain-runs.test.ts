import fc from 'fast-check'
import { expect, test } from 'vitest'
import { copyPlainRuns } from '../../../src/main/panes/screen/plain-runs.ts'
import { coreOf } from '../../../src/main/panes/screen/xterm-internals.ts'
import { appearanceOf, pageTerminal, pieces } from './fixtures.ts'

/** Insert mode, no wrapping, line drawing, a link, a curly underline, a repeat, and marks that join a neighbour. */
const UNUSUAL = [
  '\x1b[4h',
  '\x1b[4l',
  '\x1b[?7l',
  '\x1b[?7h',
  '\x1b(0',
  '\x1b(B',
  '\x1b]8;;http://a\x07',
  '\x1b]8;;\x07',
  '\x1b[4:3m',
  '\x1b[3b',
  '\u0600',
  '\u0301',
]

const output = fc.array(fc.oneof(pieces, fc.stringMatching(/^[ -~]{8,50}$/), fc.constantFrom(...UNUSUAL)), {
  maxLength: 30,
  size: 'max',
})

function cellsAfter(texts, cols, prepare) {
  const { terminal } = pageTerminal()
  terminal.resize(cols, 4)
  prepare(terminal)
  for (const text of texts) coreOf(terminal).writeSync(text)
  const { lines } = coreOf(terminal).buffers.active
  const cells = Array.from({ length: lines.length }, (_, row) => lines.get(row)._data.join())
  return { ...appearanceOf(terminal), cells }
}

test('copying plain runs leaves every cell as xterm would', () => {
  fc.assert(
    fc.property(output, fc.integer({ min: 4, max: 40 }), (texts, cols) => {
      expect(cellsAfter(texts, cols, copyPlainRuns)).toEqual(cellsAfter(texts, cols, () => {}))
    }),
    { seed: 15, numRuns: 200 },
  )
})
