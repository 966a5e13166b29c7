import fc from 'fast-check'
import { expect, test } from 'vitest'
import { commentedLinesOf, diffLinesOf, diffRowsOf, spanOf } from '../../src/shared/diff-rows.ts'
import { anchorAt, comparable, findAnchor } from '../../src/shared/line-anchor.ts'
import { quoteOf } from '../../src/shared/review.ts'
import { reviewPrompt } from '../../src/shared/words/review.ts'

const follow = (before, line, after) => findAnchor(anchorAt(comparable(before), line), comparable(after))?.line ?? null
const block = (name) => [`function ${name}() {`, `  return ${name}Value`, '}', '']

test('a line is found again after lines have come and gone elsewhere, however common its text is', () => {
  const edit = fc.record({ at: fc.nat(), adds: fc.boolean() })
  fc.assert(
    fc.property(fc.nat(39), fc.array(edit, { maxLength: 3 }), (line, edits) => {
      const before = [...'abcdefghij'].flatMap(block).map((text, at) => ({ text, at }))
      const after = [...before]
      for (const [number, { at, adds }] of edits.entries()) {
        const place = at % after.length
        if (adds) after.splice(place, 0, { text: `new ${number}`, at: -1 })
        else if (after[place].at !== line && /\w/.test(after[place].text)) after.splice(place, 1)
      }
      const texts = (lines) => lines.map(({ text }) => text)
      expect(follow(texts(before), line, texts(after))).toBe(after.findIndex(({ at }) => at === line))
    }),
    { seed: 1, numRuns: 2000 },
  )
})

test('a line that is moved or indented is followed, and a deleted one passes to no twin', () => {
  const [a, b, c] = [...'abc'].map(block)
  expect(follow([...a, ...b, ...c], 1, [...b, ...c, ...a.map((line) => `\t${line}`)])).toBe(9)
  expect(follow([...a, ...b, ...c], 6, [...a, ...c])).toBe(null)
  expect(follow([...a, ...a], 5, ['new', ...a, ...a])).toBe(6)
  expect(follow(['x = 1'], 0, ['x = 2'])).toBe(null)
})

test('each line is in one row, folded or not, and a comment is on the lines that were selected', () => {
  const before = Array.from({ length: 30 }, (_, at) => `line ${at}`)
  const after = before.toSpliced(10, 2, 'one', 'two', 'three')
  const lines = diffLinesOf(before, after, [[10, 12, 10, 13]])
  expect(diffRowsOf(lines, [], true).map((row) => row.span ?? row.cells.join())).toEqual([
    ...[[0, 6], '7,7', '8,8', '9,9', '10,12', '11,13', ',14', '15,15', '16,16', '17,17', [18, 32]],
  ])
  const on = (first, last) => commentedLinesOf(lines.slice(first, last + 1), { before, after })
  expect(on(10, 11)).toMatchObject({ side: 'before', quote: ['line 10', 'line 11'], removed: [] })
  expect(on(11, 13)).toMatchObject({ side: 'after', quote: ['one', 'two'], removed: ['line 11'] })
  expect([spanOf(lines, on(10, 11)), spanOf(lines, on(20, 20))]).toEqual([
    [10, 11],
    [20, 20],
  ])
})

test('quoted code cannot end its fence or press a key, and a long quote says what it leaves out', () => {
  const quote = quoteOf(['````', '\x1b[201~\r', ...Array(500).fill('x'), 'y'.repeat(5000)])
  const comment = { path: 'a\nb', origin: 'a\nb', side: 'after', first: { line: 0 }, last: { line: 502 }, removed: [] }
  const prompt = reviewPrompt([{ ...comment, quote, text: 'See @notes', isOutdated: false }], '/top')
  expect(prompt).toContain('relative to /top.\n\n## 1. "a\\nb":1-503\n`````\n````\n␛[201~␍\nx\n')
  expect(prompt).toContain('[… 303 more lines …]')
  expect(prompt).toMatch(/y\[…\]\n`````\nSee @notes\n\nThat is all: 1 comment\.$/)
})
