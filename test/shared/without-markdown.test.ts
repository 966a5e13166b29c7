import fc from 'fast-check'
import { expect, test } from 'vitest'
import { oneLine } from '../../src/shared/one-line.ts'
import { withoutMarkdown } from '../../src/shared/without-markdown.ts'
import { messageLine } from '../../src/shared/words/panes.ts'

test.each([
  ['# Done\n\n**All** tests *pass*, and _one_ is ~~gone~~.', 'Done All tests pass, and one is gone.'],
  ['Done.\n\n## Next:\n\n* one\n- [x] two', 'Done. Next: - one - two'],
  ['> A quote, ***very*** (*loud*)', 'A quote, very (loud)'],
  ['See [the `a.ts` file](/src/a_(old).ts:12) and ![a plot](<my plot.png>).', 'See the a.ts file and a plot.'],
  ['Run **`npm test`**:\n```sh\nrm **/a_b_ *.js\n```\nOK', 'Run npm test: rm **/a_b_ *.js OK'],
  ['Use `**kwargs` or ``a `b` c``', 'Use **kwargs or a `b` c'],
  ['| A | B |\n| --- | :---: |\n| 1 | 2 |', 'A · B · 1 · 2'],
  ['One\n\n---\n\nsnake\\_case', 'One snake_case'],
  ['**完了**しました。これは**重要**です', '完了しました。これは重要です'],
  ['Then **Cut off in the mid', 'Then Cut off in the mid'],
  ['See [the guide](https://exam', 'See the guide'],
  ['So: ```ts\nconst a = b ** 2', 'So: const a = b ** 2'],
])('%j loses its marks, with its line breaks or without', (text, line) => {
  expect([oneLine(withoutMarkdown(text)), withoutMarkdown(oneLine(text))]).toEqual([line, line])
})

test.each([
  'snake_case_name in __init__.py and _private',
  '2 * 3 * 4 = a*b*c and 2**8**2',
  'src/**/*.ts and test/**/*.ts, or *.js *.css',
  'f(*args, **kwargs)',
  'issue #12, C# and a > b | c',
  'handlers[name](event) in ~/a ~/b',
  '<img src=x> & $& $1',
])('%j has no marks, and stays as it is', (text) => expect(withoutMarkdown(text)).toBe(text))

test('a text of marks without end comes out no longer', () => {
  const marks = fc.constantFrom('*', '**', '_', '`', '```', '[', '](', ')', '#', '> ', ' ', '\n', 'a', '~~', '\\')
  const texts = fc.array(marks, { maxLength: 60 }).map((parts) => parts.join(''))
  fc.assert(
    fc.property(texts, (text) => withoutMarkdown(text).length <= text.length),
    { seed: 1 },
  )
})

test('a request and an error are shown to the letter', () => {
  const lastMessage = 'Allow echo `id` **now**'
  const lines = ['needs-you', 'failed', 'done'].map((state) => messageLine({ lastMessage, agent: { state } }))
  expect(lines).toEqual([lastMessage, lastMessage, 'Allow echo id now'])
})
