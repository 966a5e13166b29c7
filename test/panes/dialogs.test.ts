import { expect, test } from 'vitest'
import { hasAppeared } from '../../src/main/panes/dialogs.ts'

const screen = (rows) => ({ rows, cursorRow: null, wantsBracketedPaste: true, wantsApplicationArrows: false })

test.each([
  [
    'wrapped inside a frame',
    'Run all of the tests again',
    ['│ > Run all of the te │', '│   sts again         │'],
    true,
  ],
  ['as the label of a long paste', 'one\ntwo', ['> [Pasted text #1 +2 lines]'], true],
  ['only where it was before', 'Hello', ['> Hello', '✶ Working (2s)'], false],
  ['only inside a line that changes by itself', '2', ['> Hello', '✶ Working (2s)'], false],
  ['nowhere, being empty', '', ['> Hello', '✶ Working (2s)', 'More'], false],
])('a text that shows %s: %j in %j has appeared: %s', (_, text, rows, expected) => {
  expect(hasAppeared(text, screen(['> Hello', '* Working (1s)']), screen(rows))).toBe(expected)
})
