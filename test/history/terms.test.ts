import Database from 'better-sqlite3'
import fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { snippetOf } from '../../src/main/history/snippet.ts'
import { queryFor, termsOf } from '../../src/main/history/terms.ts'
import { findMatches, marksIn, queryWords } from '../../src/shared/history/matches.ts'
import { partsOf } from '../../src/shared/history/word-parts.ts'

const SEEDED = { seed: 22, numRuns: 1000 }

const database = new Database(':memory:')
database.exec(`CREATE VIRTUAL TABLE terms USING fts5(text, detail = none, tokenize = ascii, prefix = '1 2')`)
afterAll(() => database.close())

function isInIndex(text: string, word): boolean {
  database.prepare('REPLACE INTO terms (rowid, text) VALUES (1, ?)').run(termsOf(text))
  return database.prepare('SELECT 1 FROM terms(?)').get(queryFor(word).prefix) !== undefined
}

const marked = (text, query) => marksIn(text, query).map(({ start, end }) => text.slice(start, end))

test.each([
  ['Fix the UPLOAD now', 'upload', 'UPLOAD'],
  ['fix the upload now', 'UpL', 'upload'],
  ['un café crème', 'CAFE', 'café'],
  ['un cafe creme', 'crème', 'creme'],
  ['un cafe\u0301 noir', 'café', 'cafe\u0301'],
  ['die Straße', 'STRASSE', 'Straße'],
  ['İstanbul’da', 'istanbul', 'İstanbul'],
  ['Łódź', 'lodz', 'Łódź'],
  ['ο δρόμος', 'ΔΡΟΜΟΣ', 'δρόμος'],
  ['Ёлка стоит', 'елка', 'Ёлка'],
  ['قال مَرْحَبًا', 'مرحبا', 'مَرْحَبًا'],
  ['यह हिन्दी है', 'हिन्दी', 'हिन्दी'],
  ['call handleUploadRetry()', 'retry', 'Retry'],
  ['call handleUploadRetry()', 'uploadretry', 'UploadRetry'],
  ['call handleUploadRetry()', 'upload_retry', 'UploadRetry'],
  ['call handleuploadretry()', 'handleUploadRetry', 'handleuploadretry'],
  ['MAX_RETRY_COUNT = 3', 'retryCount', 'RETRY_COUNT'],
  ['parseHTTPReply', 'reply', 'Reply'],
  ['error TS2345:', '2345', '2345'],
  ['see src/net/upload.ts', 'net/upload.t', 'net/upload.ts'],
  ['see C:\\src\\net\\upload.ts', 'net/upload', 'net\\upload'],
  [
    'a/very/long/path/to/the/deeply/nested/file.ts',
    'very/long/path/to/the/deeply/nested',
    'very/long/path/to/the/deeply/nested',
  ],
  ['修复了上传重试的问题', '传', '传'],
  ['修复了上传重试的问题', '题', '题'],
  ['修复了上传重试的问题', '重试', '重试'],
  ['修复了上传重试的问题', '上传重试的', '上传重试的'],
  ['用React写的', 'react', 'React'],
  ['サーバーを再起動', 'ｻｰﾊﾞｰ', 'サーバー'],
  ['업로드를 고쳤다', '로드', '로드'],
  ['แก้ไขการอัปโหลด', 'อัปโหลด', 'อัปโหลด'],
  ['no\u00a0break\u3000here', 'break', 'break'],
  ['done🎉', '🎉', '🎉'],
  ['written in C++17', 'c++', 'C++'],
  ['written in C#.', 'c#', 'C#'],
  ['use --force here', '--force', 'force'],
  ['this AND that', 'AND', 'AND'],
  ['NEAR(a, b)', 'NEAR(a', 'NEAR(a'],
  ['text:value', 'text:value', 'text:value'],
  ['say "hello"', '"hello', 'hello'],
  ['a => b', '=>', '=>'],
  ['select * from', '*', '*'],
])('in %j, typing %j finds and marks %j', (text, query, mark) => {
  expect(isInIndex(text, queryWords(query)[0])).toBe(true)
  expect(marked(text, query)).toEqual([mark])
})

test.each([
  ['the upload', 'load'],
  ['a cat in c', 'c++'],
  ['retry.js', 'retry.ts'],
  ['上传', '传上'],
  ['かき', 'がき'],
  ['anything', '*'],
  ['anything', 'NOT'],
])('in %j, typing %j finds nothing', (text, query) => {
  expect(isInIndex(text, queryWords(query)[0])).toBe(false)
  expect(marked(text, query)).toEqual([])
})

const pieces = [
  ...'aAbZ19 \n_-/."*()+#:^éÉßİς上传サ한ก😀\0\x1b\u0301\u00a0\u200d\u2026',
  'upload',
  'Retry',
  'HTTP',
  'OR',
  'abcdefghijklmnopqrs',
]
const text = fc.oneof(
  fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((some) => some.join('')),
  fc.string({ unit: 'binary' }),
)

test('whatever is typed is a valid query, on which the index and the marks agree', () => {
  const agree = (said, typed) => {
    for (const word of queryWords(typed.slice(0, 5))) {
      const [isIndexed, isMarked] = [isInIndex(said, word), findMatches(said, [word]).length > 0]
      if (queryFor(word).whole !== null) expect(isIndexed).toBe(isMarked)
    }
  }
  fc.assert(fc.property(text, text, agree), SEEDED)
})

test('a stretch of a text that starts and ends with a part finds that text', () => {
  const finds = (said, from, length) => {
    for (const whole of said.match(/\S+/g) ?? []) {
      const parts = partsOf(whole)
        .slice(from % partsOf(whole).length)
        .slice(0, 1 + length)
      const [word] = queryWords(whole.slice(parts[0].start, parts.at(-1).end))
      expect([isInIndex(said, word), findMatches(said, [word]).length > 0]).toEqual([true, true])
    }
  }
  fc.assert(fc.property(text, fc.nat(9), fc.nat(30), finds), SEEDED)
})

test('a snippet is one short printable line, with the word marked', () => {
  const holds = (before, after) => {
    const snippet = snippetOf(`${before.repeat(9)} needle ${after.repeat(9)}`, queryWords('NEEDLE'))
    expect(snippet.text).toMatch(/^[^\p{Cc}\p{Cs}]{6,182}$/u)
    expect(snippet.marks.map(({ start, end }) => snippet.text.slice(start, end))).toEqual(['needle'])
  }
  fc.assert(fc.property(text, text, holds), { ...SEEDED, numRuns: 300 })
})

test('one endless word gives terms in proportion', () => {
  for (const unit of ['a', 'A', 'aB', '上', 'é', '-', 'e\u0301\u0301']) {
    const word = unit.repeat(50_000)
    expect(termsOf(word).length).toBeLessThan(word.length * 12)
    expect(snippetOf(word, queryWords(unit)).words).toBe(1)
  }
})
