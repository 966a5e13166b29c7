import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { shows, testApp } from '../app/fixtures/test-app.ts'
import { node } from '../support/programs.ts'
import { project, text, write } from './fixtures/branches.ts'
import { mergeable } from './fixtures/merging.ts'

test("the command commits and merges with the user's hooks, shows their output, and refuses what it was not told to take", async () => {
  const { path, git, commit, hook } = project()
  const app = await testApp({ folder: path })
  const work = (await app.tender('worktree', 'new', 'work')).stdout.trim()
  const merge = (...args) => app.tender('worktree', 'merge', 'work', ...args)
  commit(path, { a: text({ 1: 'theirs' }) })
  write(path, { b: 'my own edit\n' })
  write(work, { a: text({ 15: 'mine' }), 'new file': 'x\n', README: null })
  hook('pre-commit', 'echo "committing on $(git branch --show-current)"')
  hook('pre-merge-commit', 'echo "merging $(grep -c "mine\\|theirs" a) edits"')
  expect(await merge()).toMatchObject({ code: 1, stderr: expect.stringMatching(/new file\n.*-m/s) })
  await app.inWorkspace(app.workbench.arrangement.workspaces[1]).command(node('stay()'))
  expect(await merge('-m', 'x')).toMatchObject({ code: 1, stderr: expect.stringContaining('still running') })

  const { code, stderr } = await merge('-m', '# $(Retry)', '--while-busy')

  expect([code, stderr]).toEqual([0, expect.stringMatching(/committing on work.*merging 2 edits/s)])
  expect(git(path, 'log', '--format=%s', '--topo-order', '-2')).toBe("Merge branch 'work'\n# $(Retry)\n")
  expect([git(path, 'status', '--porcelain'), git(work, 'status', '--porcelain')]).toEqual([' M b\n', ''])
  expect(app.changes.summaries.find(({ branch }) => branch === 'work').merge.state).toBe('merged')
})

test("the window's merge takes only what was shown, and a push is not forced, whatever the config says", async () => {
  const { path, git, commit, forge } = project()
  const origin = forge()
  const app = await testApp({ folder: path })
  const [{ path: work }] = await app.call('worktree.new', {
    where: { folder: path },
    branch: 'work',
    attempts: 1,
    focus: false,
  })
  const workspaceId = app.workbench.arrangement.workspaces[1].id
  const ask = () => app.call('worktree.ask-to-merge', { workspaceId, merges: false })
  const agree = ({ consent }) =>
    app.call('worktree.merge', { workspaceId, how: 'commit', message: 'Work', consent, agreed: [], requestId: '1' })
  write(work, { a: 'shown\n' })
  const shown = await ask()
  write(work, { a: 'not shown\n' })
  expect(await agree(shown)).toEqual({ kind: 'changed' })
  expect(await agree(await ask())).toMatchObject({ kind: 'done', base: null })
  expect(git(work, 'status', '--porcelain')).toBe('')

  commit(origin, { theirs: 'x\n' })
  git(origin, 'branch', 'work')
  git(path, 'fetch')
  git(path, 'config', 'remote.origin.push', '+refs/heads/*:refs/heads/*')
  await app.call('worktree.push', { workspaceId })
  await shows(app.workbench.panes.at(-1), '[rejected]')
  expect(git(origin, 'rev-parse', 'work')).toBe(git(origin, 'rev-parse', 'main'))
})

test("no file of the user's in the base's folder is overwritten, whether or not git would", async () => {
  const { path, work, git, commit, merge, everything } = await mergeable()
  commit(path, { 'was-folder/tracked': 'x\n', skipped: 'x\n' })
  git(work, 'merge', 'main')
  git(work, 'rm', '-r', 'was-folder')
  const names = ['README', 'a', 'ignored', 'skipped', 'untracked', 'was-folder']
  commit(work, Object.fromEntries([...names, 'file/inside', 'link/inside'].map((name) => [name, 'theirs\n'])))
  git(path, 'update-index', '--assume-unchanged', 'a')
  git(path, 'update-index', '--skip-worktree', 'skipped')
  write(path, { '.git/info/exclude': 'ignored\nfile\nlink\n', 'was-folder/ignored': 'mine', file: 'mine' })
  write(path, Object.fromEntries(names.slice(0, -1).map((name) => [name, 'mine\n'])))
  symlinkSync('was-folder', join(path, 'link'))
  const before = everything()

  const { kind, files } = await merge()

  expect([kind, files.paths]).toEqual([
    'in-the-way',
    [...names.slice(0, -1), 'file', 'link', 'was-folder/ignored'].sort(),
  ])
  expect(everything()).toEqual(before)
})

test('a conflict, or a hook that refuses, leaves even the uncommitted work as it was', async () => {
  const { path, work, git, commit, hook, merge, everything } = await mergeable()
  commit(path, { a: text({ 1: 'theirs' }) })
  write(work, { b: 'staged\n' })
  git(work, 'add', 'b')
  write(work, { a: text({ 1: 'mine' }), b: 'edited again\n', 'new/file': 'x\n' })
  const before = everything()
  expect(await merge()).toMatchObject({ kind: 'conflicts', files: { paths: ['a'] } })
  expect(everything()).toEqual(before)

  write(work, { a: text({ 15: 'mine' }) })
  const resolved = everything()
  hook('pre-merge-commit', 'echo Not today; exit 1')
  await expect(merge()).rejects.toThrow(/Not today.*Nothing was committed or merged/s)
  expect(everything()).toEqual(resolved)
})

test('a base that is checked out nowhere is squashed into, with hooks that are not committed', async () => {
  const { path, work, git, commit, merge, everything } = await mergeable()
  commit(path, { a: 'theirs\n' })
  git(path, 'switch', '-c', 'other')
  git(path, 'config', 'core.hooksPath', '.hooks')
  write(path, { '.git/info/exclude': '.hooks\n' })
  write(work, { '.hooks/commit-msg': '#!/bin/sh\necho "On $(git branch --show-current)" >> "$1"\n' }, 0o755)
  commit(work, { b: 'mine\n' })

  expect(await merge({ squash: true, message: 'All of it\n' })).toMatchObject({ kind: 'done', base: 'main' })

  expect(git(path, 'log', '-1', '--format=%B', '--name-only', 'main')).toBe('All of it\nOn main\n\n\nb\n')
  expect([readFileSync(join(path, 'b'), 'utf8'), everything().strays]).toEqual([text(), []])
  expect(await merge()).toMatchObject({ kind: 'nothing-to-do', isMerged: true })
})
