import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { checkoutOf, readChanges } from '../../src/main/workspaces/changes/read-changes.ts'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { worktreeState } from '../../src/main/workspaces/merging/worktree-state.ts'
import { text, write } from './fixtures/branches.ts'
import { mergeable } from './fixtures/merging.ts'

const FIXED = { a: text({ 1: 'fix' }), secret: null }

/** A worktree with a fix, and leftovers beside it. */
async function withLeftovers() {
  const repo = await mergeable()
  const { run, env, path, work, git, commit } = repo
  const checkout = await checkoutOf(await findGit(run, 'local', env), work)
  commit(work, { a: text({ 1: 'fix', 10: 'debug' }), secret: 'x\n' })
  return {
    ...repo,
    squash: () => (git(path, 'merge', '--squash', 'agent'), git(path, 'commit', '-m', 'Squashed')),
    state: async () => (await worktreeState(checkout, await readChanges(checkout, 'main'))).state,
  }
}

test('what a branch takes back after a squash is not merged, until the base has dropped it too', async () => {
  const { path, work, commit, squash, state } = await withLeftovers()
  squash()
  commit(work, FIXED)
  expect(await state()).toBe('unmerged')
  commit(path, { a: text({ 1: 'better', 10: 'debug' }), secret: null })
  expect(await state()).toBe('conflicts')
  commit(path, { a: text({ 1: 'better' }) })
  expect(await state()).toBe('merged')
})

test('what it took back before the squash does not count, whatever the base does next', async () => {
  const { path, work, git, commit, squash, state } = await withLeftovers()
  commit(work, FIXED)
  commit(work, { b: 'more\n' })
  squash()
  expect(await state()).toBe('merged')
  git(path, 'revert', '--no-edit', 'HEAD')
  expect(await state()).toBe('unmerged')
  git(path, 'revert', '--no-edit', 'HEAD')
  commit(path, { a: text({ 1: 'fix', 10: 'theirs' }), b: 'rewritten\n' })
  expect(await state()).toBe('merged')
})

test('a merge that would leave it in the base is refused, with advice that works', async () => {
  const { path, work, git, commit, squash, state, merge, everything } = await withLeftovers()
  const refusal = /has since taken back.*\na\nsecret\n/s
  squash()
  write(work, FIXED)
  const before = everything()
  await expect(merge()).rejects.toThrow(refusal)
  expect(everything()).toEqual(before)
  commit(work, FIXED)
  await expect(merge({ squash: true })).rejects.toThrow(refusal)
  commit(work, { b: 'new work\n' })
  await expect(merge()).rejects.toThrow(refusal)

  git(work, 'merge', '--no-edit', 'main')
  commit(work, FIXED)
  commit(path, { theirs: 'theirs\n' })
  expect(await merge({ squash: true })).toMatchObject({ kind: 'done' })
  expect([existsSync(join(path, 'secret')), await state()]).toEqual([false, 'merged'])
})

test('a worktree that is used again after the base was merged into it has taken nothing back', async () => {
  const { path, work, git, commit, squash, merge } = await withLeftovers()
  squash()
  git(work, 'merge', '--no-edit', 'main')
  commit(path, { a: text({ 1: 'better', 10: 'debug' }), secret: null })
  git(work, 'merge', '--no-edit', 'main')
  commit(work, { b: 'new work\n' })
  commit(path, { a: text({ 1: 'best', 10: 'debug' }), secret: 'x\n' })
  expect(await merge()).toMatchObject({ kind: 'done' })
})

test.each(['a', 'b'])('an edit beside a line of %s that both sides have dropped changes nothing', async (name) => {
  const { path, work, git, commit, state, merge } = await withLeftovers()
  const fix: Record<number, string> = name === 'a' ? { 1: 'fix' } : {}
  commit(work, FIXED)
  commit(work, { [name]: text({ ...fix, 15: 'debug' }) })
  commit(work, { [name]: text(fix) })
  commit(path, { theirs: 'theirs\n' })
  git(path, 'cherry-pick', 'main..agent')
  commit(path, { [name]: text({ ...fix, 16: 'theirs' }) })
  expect(await state()).toBe('merged')
  commit(work, { more: 'new work\n' })
  expect(await merge()).toMatchObject({ kind: 'done' })
})

test('an edit beside a line that only the branch has dropped does not make it merged', async () => {
  const { path, work, commit, squash, state } = await withLeftovers()
  commit(work, FIXED)
  squash()
  commit(work, { a: text({ 1: 'fix', 15: 'debug' }) })
  squash()
  commit(work, FIXED)
  commit(path, { a: text({ 1: 'fix', 15: 'debug', 16: 'theirs' }) })
  expect(await state()).toBe('unmerged')
})

test("what the user's merge driver keeps has not been taken back", async () => {
  const { path, work, git, commit, squash, merge } = await withLeftovers()
  git(path, 'config', 'merge.ours.driver', 'true')
  write(path, { '.git/info/attributes': 'a merge=ours\n' })
  squash()
  commit(work, { a: text({ 1: 'better', 10: 'debug' }), b: 'new work\n' })
  expect(await merge()).toMatchObject({ kind: 'done' })
})
