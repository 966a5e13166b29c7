// The counts and the diffs are those that git gives once everything has been staged.
import { chmodSync, mkdirSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../app/fixtures/test-app.ts'
import { isPosix } from '../support/systems.ts'
import { expectLikeGit, generatedTree } from './fixtures/like-git.ts'
import { repository } from './fixtures/repository.ts'

const lines = (word, count = 20) => Array.from({ length: count }, (_, at) => `${word} ${at}\n`).join('')
const BINARY = Buffer.of(1, 0, 2)

/** A worktree's view of `change`, made after `files` were committed. */
async function after(files, change, prepare?) {
  const repo = repository()
  const at = (name) => join(repo.path, name)
  const tools = {
    at,
    write: (name, text) => writeFileSync(at(name), text),
    git: (...args) => repo.git(repo.path, ...args),
  }
  for (const [name, text] of Object.entries(files)) tools.write(name, text)
  prepare?.(tools)
  tools.git('add', '.')
  tools.git('commit', '-m', 'Files')
  change(tools)
  const app = await testApp({ folder: repo.path })
  return expectLikeGit(app, app.workspace.id, repo)
}

test('a file that was removed from git and written again is an edit, or no change', async () => {
  const files = { edited: lines('a'), same: lines('b'), binary: BINARY }
  const diffs = await after(files, ({ git, write }) => {
    git('rm', ...Object.keys(files))
    for (const [name, text] of Object.entries({ ...files, edited: `${lines('a')}more\n` })) write(name, text)
  })
  expect(Object.keys(diffs)).toEqual(['edited'])
})

test('a binary file that was only touched, or was changed and changed back, is no change', async () => {
  const diffs = await after({ touched: BINARY, back: BINARY }, ({ at, git, write }) => {
    write('back', Buffer.of(0))
    git('add', 'back')
    write('back', BINARY)
    utimesSync(at('touched'), 1, 1)
  })
  expect(diffs).toEqual({})
})

test('a renamed file shows only its edits, whether git was told of it or not', async () => {
  const diffs = await after({ told: lines('a'), untold: lines('b') }, ({ at, git, write }) => {
    git('mv', 'told', 'one')
    renameSync(at('untold'), at('two'))
    write('one', `${lines('a')}more\n`)
    write('two', `${lines('b')}more\n`)
  })
  expect(diffs).toMatchObject({ one: { hunks: [[20, 20, 20, 21]] }, two: { hunks: [[20, 20, 20, 21]] } })
})

test.runIf(isPosix)('a link shows its target, and a change of type or of mode is said in words', async () => {
  const diffs = await after(
    { file: 'one\ntwo\n', script: 'one\n' },
    ({ at, write }) => {
      for (const name of ['file', 'link', 'moved']) rmSync(at(name))
      symlinkSync('two', at('file'))
      symlinkSync('elsewhere', at('moved'))
      write('link', 'text\n')
      write('script', 'two\n')
      chmodSync(at('script'), 0o755)
    },
    ({ at }) => ['link', 'moved'].forEach((name) => symlinkSync('README', at(name))),
  )
  expect(diffs).toMatchObject({
    file: { note: expect.stringContaining('It was a file, and is now a link.') },
    link: { note: expect.stringContaining('It was a link, and is now a file.') },
    moved: { before: 'README', after: 'elsewhere', note: 'It is a link, and this is where it leads.' },
    script: { note: 'It is now executable.' },
  })
})

test('line ends are a change only where git finds one, and the view then says so', async () => {
  const files = {
    '.gitattributes': 'auto* text=auto\n',
    auto: 'a\nb\n',
    autoEdited: 'a\nb\n',
    raw: 'a\nb\n',
    mixed: 'a\r\nb\n',
  }
  const diffs = await after(files, ({ write }) => {
    for (const name of ['auto', 'raw', 'mixed']) write(name, 'a\r\nb\r\n')
    write('autoEdited', 'a\r\nc\r\n')
  })
  expect(diffs).toEqual({
    autoEdited: { kind: 'text', before: 'a\nb\n', after: 'a\nc\n', hunks: [[1, 2, 1, 2]], note: '' },
    raw: expect.objectContaining({ note: 'Its lines now end in CRLF.' }),
    mixed: expect.objectContaining({ note: 'Its lines now end in CRLF.' }),
  })
})

test("attributes and the user's diff algorithm count as they do for git", async () => {
  const [one, two] = ['a\nb\nb\nb\nb\nunique\n', 'unique\nb\nb\nb\nb\nc\n']
  const diffs = await after({ '.gitattributes': '*.lock -diff\n', one }, ({ at, git, write }) => {
    git('config', 'diff.algorithm', 'patience')
    mkdirSync(at('new'))
    write('new/deps.lock', lines('a'))
    write('one', two)
  })
  expect(diffs['new/deps.lock']).toMatchObject({ kind: 'remark' })
})

test('a generated tree has the counts and the diffs of git', async () => {
  const repo = generatedTree(1)
  const app = await testApp({ folder: repo.path })
  expect(Object.keys(await expectLikeGit(app, app.workspace.id, repo)).length).toBeGreaterThan(10)
})
