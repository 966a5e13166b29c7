import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeWorktrees } from '../../src/main/workspaces/worktrees/make.ts'
import { removeWorkspace } from '../../src/main/workspaces/worktrees/removal.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { isPosix, legalName } from '../support/systems.ts'
import { folderWorkspace } from '../tasks/fixtures/test-tasks.ts'
import { repository } from './fixtures/repository.ts'

async function setUp(options?: Parameters<typeof repository>[0]) {
  const [run, repo] = [await testRun(), repository(options)]
  const make = (branch: string, folder = repo.path, env = repo.env, more = {}) =>
    makeWorktrees(run, { workspace: folderWorkspace(folder), branches: [branch], env, ...more }).then(([made]) => made)
  return { ...repo, run, make }
}

test('a worktree is made beside the repository on a new branch, and can be removed again', async () => {
  const { make, path, git, run, env } = await setUp()
  const made = await make(' fix/$(é) ', path, { ...env, GIT_DIR: '/nonexistent' })
  expect(made).toEqual({
    path: join(`${path}.worktrees`, 'fix-$(é)'),
    worktree: { repository: path, branch: 'fix/$(é)', base: 'main' },
  })
  expect(readFileSync(join(made.path, 'README'), 'utf8')).toBe('hello\n')
  expect(git(made.path, 'branch', '--show-current')).toBe('fix/$(é)\n')
  const outcome = await removeWorkspace(run, { ...folderWorkspace(), ...made }, { env })
  expect(outcome).toMatchObject({ kind: 'removed' })
  expect(existsSync(`${path}.worktrees`)).toBe(false)
})

test('a worktree of a worktree starts at its commit, lies beside it, and takes no folder that exists', async () => {
  const { make, path, git } = await setUp()
  const first = await make('one')
  git(first.path, 'commit', '--allow-empty', '-m', 'More')
  mkdirSync(`${path}.worktrees/two`)
  const second = await make('two', first.path)
  expect(second).toMatchObject({ path: join(`${path}.worktrees`, 'two-2'), worktree: { repository: path } })
  expect(git(second.path, 'log', '-1', '--format=%s')).toBe('More\n')
})

test('of two requests for one branch at once, one is refused', async () => {
  const { make } = await setUp()
  const outcomes = await Promise.allSettled([make('x'), make('x')])
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected'])
})

test('a bad branch name is refused, and nothing is made', async () => {
  const { make, path } = await setUp()
  for (const name of ['', 'a b', '../x', '--force', 'HEAD', '@{-1}', 'a\0b']) {
    await expect(make(name)).rejects.toThrow('not a valid branch name')
  }
  await expect(make('é'.repeat(101))).rejects.toThrow('at most 200 bytes')
  await expect(make('main')).rejects.toThrow('checked out already')
  expect(existsSync(`${path}.worktrees`)).toBe(false)
})

test('no git, no repository and no commits each get their own error', async () => {
  const { make, path, env } = await setUp({ commit: false })
  await expect(make('x', path, { ...env, PATH: path })).rejects.toThrow('Git was not found')
  await expect(make('x', folderWorkspace().path)).rejects.toThrow('not in a usable git repository')
  await expect(make('x')).rejects.toThrow('no commits yet')
})

test('a worktree whose post-checkout hook fails is kept, with a warning, and can be removed', async () => {
  const { path, run, env } = await setUp()
  writeFileSync(join(path, '.git/hooks/post-checkout'), '#!/bin/sh\necho no lfs >&2; exit 1\n', { mode: 0o755 })
  const warnings = []
  const [made] = await makeWorktrees(run, {
    workspace: folderWorkspace(path),
    branches: ['x'],
    env,
    warn: (text) => warnings.push(text),
  })
  expect(warnings).toEqual([expect.stringContaining('no lfs')])
  expect(await removeWorkspace(run, { ...folderWorkspace(), ...made }, { env })).toMatchObject({
    kind: 'removed',
  })
})

test("a branch starts at any base, and an existing or a remote's branch is checked out as it is", async () => {
  const { make, path, git, env } = await setUp()
  git(path, 'tag', 'v1')
  git(path, 'branch', 'old')
  git(path, 'remote', 'add', 'origin', path)
  git(path, 'update-ref', 'refs/remotes/origin/theirs', 'HEAD')
  git(path, 'commit', '--allow-empty', '-m', 'Later')
  const start = git(path, 'rev-parse', 'v1').trim()
  const made = [
    await make('a', path, env, { from: 'v1' }),
    await make('b', path, env, { from: 'HEAD~' }),
    await make('old'),
    await make('theirs'),
  ]
  expect(made.map(({ path: folder, worktree }) => [git(folder, 'rev-parse', 'HEAD').trim(), worktree.base])).toEqual(
    ['v1', start, 'main', 'main'].map((base) => [start, base]),
  )
  for (const from of ['nothing', '--help', '$(touch x)'])
    await expect(make('c', path, env, { from })).rejects.toThrow('names no commit')
  git(path, 'branch', 'other')
  await expect(make('other', path, env, { from: 'v1' })).rejects.toThrow('cannot be started at another base')
})

test('only files that are both ignored and named by .worktreeinclude are copied, whatever its line ends', async () => {
  const { make, path } = await setUp()
  mkdirSync(join(path, 'config'))
  const odd = legalName(':odd')
  const files = {
    '.gitignore': `.env\n*.log\nconfig/\n${odd[0]}*\n`,
    '.worktreeinclude': `\ufeff.env\r\nconfig/*.鍵\r\nnotes\r\n${odd}\r\n`,
  }
  for (const name of ['.env', 'a.log', 'notes', 'config/a b.鍵', 'config/other', odd]) files[name] = name
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text, { mode: 0o600 })
  const made = await make('x')
  expect(Object.keys(files).filter((name) => existsSync(join(made.path, name)))).toEqual(['.env', 'config/a b.鍵', odd])
  if (isPosix) expect(statSync(join(made.path, '.env')).mode & 0o777).toBe(0o600)
})

test('a cancel takes back every attempt, and a bad name among them makes none', async () => {
  const { run, path, git, env } = await setUp()
  const request = { workspace: folderWorkspace(path), branches: ['a', 'b', 'c'], env }
  await expect(makeWorktrees(run, { ...request, branches: ['a', 'b c'] })).rejects.toThrow('not a valid')
  const cancel = new AbortController()
  run.children.on('change', () => existsSync(`${path}.worktrees/b`) && cancel.abort())
  await expect(makeWorktrees(run, { ...request, signal: cancel.signal })).rejects.toThrow('cancelled')
  expect([git(path, 'branch'), existsSync(`${path}.worktrees`)]).toEqual(['* main\n', false])
})
