import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test, vi } from 'vitest'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { settleUnfinished } from '../../src/main/workspaces/worktrees/all-or-nothing.ts'
import * as files from '../../src/main/workspaces/worktrees/files.ts'
import { removeWorkspace } from '../../src/main/workspaces/worktrees/removal.ts'
import * as removedWorktrees from '../../src/main/workspaces/worktrees/removed-worktrees.ts'
import { restoreWorktree } from '../../src/main/workspaces/worktrees/restore.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { run as runProgram } from '../support/child.ts'
import { checkRoundTrips } from './fixtures/round-trip.ts'
import { treeState } from './fixtures/tree-state.ts'
import { tree } from './fixtures/writable-tree.ts'

const KILLED = fileURLToPath(new URL('fixtures/killed-removal.ts', import.meta.url))

test('any working tree comes back whole after git gc, or its removal is refused', async () => {
  const { removed, refused } = await checkRoundTrips(14, Number(process.env.TENDER_TEST_TREES ?? 30))
  expect([removed > 20, refused > 0]).toEqual([true, true])
}, 600_000)

/** A worktree with work of every kind. `leftOver` gives all that a removal or a restore could leave behind. */
async function busyTree() {
  const made = await tree()
  const { main, path, git, write, inTree } = made
  write('.gitignore', '.env\nnode_modules\n')
  for (const name of ['src/same', 'src/deleted']) write(name)
  inTree('add', '.')
  inTree('commit', '-m', 'Only here')
  write('README', 'staged')
  inTree('add', '.')
  for (const name of ['README', 'src/new', '.env']) write(name, 'unstaged')
  rmSync(join(path, 'src/deleted'))
  const namesIn = (folder) => (existsSync(folder) ? readdirSync(folder) : [])
  const leftOver = () => ({
    folders: namesIn(`${main}.worktrees`),
    listed: git(main, 'worktree', 'list', '--porcelain').match(/^(worktree|locked)/gm).length - 1,
    branches: git(main, 'branch', '--format=%(refname:short)').trim().split('\n'),
    kept: [namesIn(join(main, '.git/tender/removed')).length, git(main, 'for-each-ref', 'refs/tender') !== ''],
  })
  return { ...made, before: treeState(git, path), leftOver }
}

const WHOLE = { folders: ['agent'], listed: 1, branches: ['agent', 'main'], kept: [0, false] }
const REMOVED = { folders: [], listed: 0, branches: ['main'], kept: [1, true] }

test.each(['remove', 'restore'])(
  'a kill at each step of a %s loses nothing, and leaves nothing half made',
  async (verb) => {
    const seen = new Set()
    for (let step = 1; ; step++) {
      const { run, workspace, main, path, git, env, write, remove, restore, kept, before, leftOver } = await busyTree()
      for (const name of ['a', 'b']) write(`node_modules/${name}`)
      const withCache = treeState(git, path)
      if (verb === 'restore') await remove({ discard: true, deleteBranch: true })

      const args = [KILLED, verb, run.dataFolder, JSON.stringify(workspace)]
      const { code, signal } = await runProgram(process.execPath, args, { env: { ...env, KILL_AT: String(step) } })
      // The reflog is also the proof that a restore made a branch.
      if (verb === 'remove') git(main, 'reflog', 'expire', '--expire=now', '--all')
      git(main, 'gc', '--prune=now')
      // As the next start does.
      await settleUnfinished(run, (hostId) => findGit(run, hostId, env))
      const isRemoved = (await kept()).length > 0
      seen.add(isRemoved)
      const branches = verb === 'remove' && signal ? expect.any(Array) : REMOVED.branches
      expect(leftOver(), `at step ${step}`).toEqual(isRemoved ? { ...REMOVED, branches } : WHOLE)
      if (isRemoved) await restore()
      expect([before, withCache], `at step ${step}`).toContainEqual(treeState(git, path))
      expect(leftOver(), `at step ${step}`).toEqual(WHOLE)
      if (signal === null) return expect([code, step > 8, seen.size]).toEqual([0, true, 2])
    }
  },
  600_000,
)

test.each([
  ['fails', () => Promise.reject(new Error('EIO'))],
  ['is cancelled', (_, cancelling) => cancelling.abort()],
  ['meets a quit', (run) => run.children.close()],
])('a restore that %s half way is undone, and the next one is whole', async (_, trouble) => {
  const { run, main, path, git, env, remove, restore, before, leftOver } = await busyTree()
  await remove({ discard: true, deleteBranch: true })
  const [move, cancelling] = [files.moveIfOnOneDisk, new AbortController()]
  vi.spyOn(files, 'moveIfOnOneDisk')
    .mockImplementationOnce(move)
    .mockImplementationOnce(async (...args) => (await trouble(run, cancelling), move(...args)))
  await expect(restore(cancelling.signal)).rejects.toThrow()
  expect(leftOver()).toEqual(REMOVED)

  const next = await testRun()
  const found = await findGit(next, 'local', env)
  await restoreWorktree(next, found, (await removedWorktrees.removedWorktreesIn(found, main))[0])
  expect([treeState(git, path), leftOver()]).toEqual([before, WHOLE])
})

test('what is written from outside Tender after the last look is kept too', async () => {
  const { path, git, write, inTree, remove, restore } = await tree()
  const moveToRemoved = removedWorktrees.moveToRemoved
  let late
  vi.spyOn(removedWorktrees, 'moveToRemoved').mockImplementationOnce((...args) => {
    inTree('commit', '--allow-empty', '-m', 'More')
    for (const name of ['README', 'feature.js', 'node_modules/unseen']) write(name)
    late = treeState(git, path)
    return moveToRemoved(...args)
  })
  expect(await remove({ deleteBranch: true })).toMatchObject({ kind: 'removed' })
  expect(treeState(git, await restore())).toEqual(late)
})

test('consent to delete a branch that was shown as merged does not cover a later commit', async () => {
  const { run, workspace, env, inTree, preview } = await tree()
  const { consent, merge } = await preview()
  inTree('commit', '--allow-empty', '-m', 'More')
  expect([merge.isMerged, await removeWorkspace(run, workspace, { env, consent, deleteBranch: true })]).toMatchObject([
    true,
    { reasons: [{ kind: 'changes', isNewer: true, preview: { merge: { isMerged: false } } }] },
  ])
})

test('a sparse checkout comes back sparse, and hides no edit', async () => {
  const { write, inTree, remove, restore } = await tree()
  for (const name of ['in/a', 'out/b']) write(name)
  inTree('add', '.')
  inTree('commit', '-m', 'Two folders')
  inTree('sparse-checkout', 'set', 'in')
  await remove()
  await restore()
  write('out/b', 'edited')
  expect([inTree('status', '--porcelain'), inTree('sparse-checkout', 'list')]).toEqual([' M out/b\n', 'in\n'])
})
