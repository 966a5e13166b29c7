import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { removeWorkspace } from '../../src/main/workspaces/removal.ts'
import { makeWorktree } from '../../src/main/workspaces/worktree.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { folderWorkspace } from '../tasks/fixtures/test-tasks.ts'
import { repository } from './fixtures/repository.ts'

async function setUp(options?: Parameters<typeof repository>[0]) {
  const [run, repo] = [await testRun(), repository(options)]
  const make = (branch: string, from = repo.path, env = repo.env) =>
    makeWorktree(run, { workspace: folderWorkspace(from), branch, env })
  return { ...repo, run, make }
}

test('a worktree is made beside the repository on a new branch, and can be removed again', async () => {
  const { make, path, git, run, env } = await setUp()
  const made = await make(' fix/$(é) ', path, { ...env, GIT_DIR: '/nonexistent' })
  expect(made).toEqual({ path: `${path}.worktrees/fix-$(é)`, worktree: { repository: path, branch: 'fix/$(é)' } })
  expect(readFileSync(join(made.path, 'README'), 'utf8')).toBe('hello\n')
  expect(git(made.path, 'branch', '--show-current')).toBe('fix/$(é)\n')
  const outcome = await removeWorkspace(run, { ...folderWorkspace(), ...made }, { env, discardChanges: false })
  expect(outcome).toEqual({ kind: 'removed' })
  expect(existsSync(`${path}.worktrees`)).toBe(false)
})

test('a worktree of a worktree starts at its commit, lies beside it, and takes no folder that exists', async () => {
  const { make, path, git } = await setUp()
  const first = await make('one')
  git(first.path, 'commit', '--allow-empty', '-m', 'More')
  mkdirSync(`${path}.worktrees/two`)
  const second = await make('two', first.path)
  expect(second).toMatchObject({ path: `${path}.worktrees/two-2`, worktree: { repository: path } })
  expect(git(second.path, 'log', '-1', '--format=%s')).toBe('More\n')
})

test('a bad branch name is refused, and nothing is made', async () => {
  const { make, path } = await setUp()
  for (const name of ['', 'a b', '../x', '--force', 'HEAD', '@{-1}', 'a\0b']) {
    await expect(make(name)).rejects.toThrow('not a valid branch name')
  }
  await expect(make('é'.repeat(101))).rejects.toThrow('at most 200 bytes')
  await expect(make('main')).rejects.toThrow('already exists')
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
  const made = await makeWorktree(run, {
    workspace: folderWorkspace(path),
    branch: 'x',
    env,
    warn: (text) => warnings.push(text),
  })
  expect(warnings).toEqual([expect.stringContaining('no lfs')])
  expect(await removeWorkspace(run, { ...folderWorkspace(), ...made }, { env, discardChanges: false })).toEqual({
    kind: 'removed',
  })
})
