import { expect, test } from 'vitest'
import { hasAppeared, hasCommandTyped, hasWordsRecalled, hasWordsTyped } from '../../src/main/panes/dialogs.ts'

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

test.each([
  ['as they were typed', 'Also fix', ['> Earlier', '│ > Also fix      │'], true],
  ['after a correction', 'Alsp\x7fo\x1b[D\x1b[C fix', ['› Also fix'], true],
  ['after the mark of Codex at its greatest effort', 'Also fix', ['› Earlier', '» Also fix'], true],
  ['with a completion', 'Look at the file @sr\t', ['❯ Look at the file @src/main.ts'], true],
  ['as the label of a paste', '\x1b[200~one\rtwo\x1b[201~', ['> [Pasted text #1 +2 lines]'], true],
  ['below an empty line', '\nAlso fix', ['❯ ', '  Also fix', '───', '  ? for shortcuts'], true],
  ['not once they are cleared', 'Try this\x15', ['> Try "fix lint errors"'], false],
  ['not above an empty prompt', 'Also fix\r', ['> Also fix', '> '], false],
  ['not after the answer to a dialog', 'y\x1b[B', ['› Explain this codebase'], false],
])('a prompt holds typed words %s', (_, typed, rows, expected) => {
  expect(hasWordsTyped(screen(rows), typed)).toBe(expected)
})

test.each([
  ['a pasted picture', '\x16', '❯ [Image #1]', '❯ [Image #1]', true],
  ['a prompt that was picked with Enter', '\x1b\x1b\x1b[A\r', '❯ Drop it', '❯ Drop it', true],
  ['not a suggestion', '\x1b', '❯ run the tests', '❯ ', false],
  ['not before any key', '', '❯ run the tests', '❯ run the tests', false],
])('a prompt holds words that were not typed: %s', (_, typed, row, beforeCursor, expected) => {
  expect(hasWordsRecalled({ ...screen([row]), beforeCursor }, typed)).toBe(expected)
})

test.each([
  [['› Earlier', '» /rev'], true],
  [['› /review', '» '], false],
])('the last prompt of %j holds a command: %s', (rows, expected) => {
  expect(hasCommandTyped(screen(rows))).toBe(expected)
})

test.each([
  ['', false],
  ['Drop it', true],
])('beside a bar, %j counts as words, and a model that takes two rows does not: %s', (words, expected) => {
  const rows = ['┃', '┃', `┃  ${words}`, '┃', '┃  Build · Claude Sonnet', '┃  4.5 Anthropic', '╹▀▀▀']
  expect(hasWordsRecalled({ ...screen(rows), cursorRow: 1 }, '\x1b[A', /^Ask anything/)).toBe(expected)
})
