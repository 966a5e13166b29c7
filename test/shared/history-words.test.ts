import { expect, test } from 'vitest'
import { HISTORY_WORDS } from '../../src/shared/words/history.ts'

test('a fold counts actions without saying that they were done, since one may have been declined', () => {
  const [command, edit] = [
    { kind: 'command', text: 'ls' },
    { kind: 'edit', paths: ['a.ts', 'b.ts'] },
  ]
  expect(HISTORY_WORDS.actions([edit])).toBe('1 edit')
  expect(HISTORY_WORDS.actions([command, edit, edit])).toBe('1 command, 2 edits')
})
