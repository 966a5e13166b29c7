import { expect, test } from 'vitest'
import { lastBlockOn } from '../../src/main/panes/screen-end.ts'

const RULE = '─'.repeat(40)
const DIFF = Array.from({ length: 20 }, (_, at) => `  ${at} +   line`)

test.each([
  [
    'after a gap, with another above its choices',
    [
      '› Earlier',
      '',
      '',
      '  Run it?',
      '',
      '  $ touch a',
      '',
      '',
      '› 1. Yes',
      '  2. No',
      '  3. Tell',
      '',
      '  Press enter',
      '',
    ],
    ['  Run it?', '', '  $ touch a', '', '› 1. Yes', '  2. No', '  3. Tell', '', '  Press enter'],
  ],
  [
    'below a rule, however long it is',
    ['❯ Earlier', RULE, 'Edit file', ...DIFF, '╌╌╌╌╌╌╌╌╌╌╌╌', 'Proceed?', '❯ 1. Yes', '  2. No', 'esc to cancel'],
    ['Edit file', ...DIFF, '', 'Proceed?', '❯ 1. Yes', '  2. No', 'esc to cancel'],
  ],
  [
    'in a frame that holds another',
    ['> Earlier', `╭${RULE}`, '│ Shell │', `│ ╭${RULE}`, '│ │ touch a │ │', '│ Allow? │', '│ ● 1. Once │', `╰${RULE}`],
    ['Shell', '', '  touch a', 'Allow?', '● 1. Once'],
  ],
  [
    'beside a bar',
    ['  Earlier', ' ', ' ', '  ┃', '  ┃  Permission', '  ┃  Patterns', '  ┃  - /tmp/*', '  ┃  Allow once'],
    ['Permission', 'Patterns', '- /tmp/*', 'Allow once'],
  ],
  ['alone', ['', 'Go on? (y/n)', ''], ['Go on? (y/n)']],
  ['on an empty screen', ['', ''], ['']],
])('a dialog is given whole, without the conversation above it: %s', (_, rows, expected) => {
  expect(lastBlockOn({ rows }).split('\n')).toEqual(expected)
})
