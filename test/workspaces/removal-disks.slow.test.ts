import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, rmSync, statfsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import * as storedFile from '../../src/main/storage/stored-file.ts'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { admitTo, whileSealed } from '../../src/main/workspaces/seal.ts'
import { deleteForGood, storedContentsOf } from '../../src/main/workspaces/worktrees/removed-worktrees.ts'
import { isAlive } from '../process/fixtures/real-processes.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { defer } from '../support/clean-up.ts'
import { IDLE } from '../support/programs.ts'
import { canMount, NEEDS_ROOT, smallDisk } from '../support/small-disk.ts'
import { repository } from './fixtures/repository.ts'
import { startIn } from './fixtures/test-worktree.ts'
import { treeState } from './fixtures/tree-state.ts'
import { reasons, tree } from './fixtures/writable-tree.ts'

const MEGABYTE = 'x'.repeat(2 ** 20)

beforeEach(({ skip }) => skip(!canMount, NEEDS_ROOT))

/** Work of every kind, with the repository and the data folder on one small disk. */
async function onSmallDisk() {
  const [disk, repo] = [smallDisk(8), repository()]
  const path = join(disk.path, 'app')
  execFileSync('cp', ['-a', repo.path, path])
  const made = await tree(await testRun({ dataFolder: join(disk.path, 'data') }), { ...repo, path })
  const { write, inTree } = made
  write('.gitignore', '*.csv\nnode_modules')
  inTree('add', '.')
  inTree('commit', '-m', 'Only here')
  write('draft', 'staged')
  inTree('add', '.')
  for (const name of ['draft', 'results.csv']) write(name, MEGABYTE)
  return { ...made, disk, free: () => statfsSync(disk.path).bavail * statfsSync(disk.path).bsize }
}

test('a worktree is removed from a disk with no byte free, which holds the data folder too', async () => {
  const { run, workspace, main, path, git, inTree, disk, remove, restore } = await onSmallDisk()
  inTree('update-index', '--assume-unchanged', 'README')
  const { child } = await startIn(run, workspace, IDLE)
  const before = treeState(git, path)
  const makeRoom = disk.fill()
  await whileSealed(run, workspace, () => expect(admitTo(run, workspace)()).rejects.toThrow('is being removed'))

  expect(await remove({ discard: true, deleteBranch: true })).toMatchObject({ kind: 'removed', remarks: [] })
  expect([existsSync(`${main}.worktrees`), await isAlive(child.record.leader)]).toEqual([false, false])
  expect(git(main, 'branch')).toBe('* main\n')
  makeRoom()
  git(main, 'reflog', 'expire', '--expire=now', '--all')
  git(main, 'gc', '--prune=now')
  expect(treeState(git, await restore())).toEqual(before)
})

test('a removal frees the caches and the committed files, and a restore with no room for them leaves nothing', async () => {
  const { main, path, git, write, inTree, disk, free, remove, restore } = await onSmallDisk()
  write('large', MEGABYTE)
  inTree('add', 'large')
  inTree('commit', '-m', 'Large', 'large')
  const before = treeState(git, path)
  write('node_modules/index.js', MEGABYTE)
  let makeRoom = disk.fill()
  await remove({ discard: true, deleteBranch: true })
  expect(free()).toBeGreaterThan(1.9 * MEGABYTE.length)

  makeRoom()
  makeRoom = disk.fill(MEGABYTE.length / 2)
  await expect(restore()).rejects.toThrow('checkout-index')
  expect([existsSync(`${main}.worktrees`), git(main, 'branch')]).toEqual([false, '* main\n'])
  makeRoom()
  expect([await restore(), treeState(git, path)]).toEqual([path, before])
})

test.each(['restored', 'deleted'])('if another program takes all that is freed, it can still be %s', async (end) => {
  const { run, env, main, path, git, disk, free, remove, restore, kept } = await onSmallDisk()
  const before = treeState(git, path)
  const write = storedFile.writeStored
  const greedy = vi.spyOn(storedFile, 'writeStored').mockImplementation((...args) => {
    rmSync(join(disk.path, 'filler'), { force: true })
    disk.fill()
    return write(...args)
  })
  const { remarks, undo } = await remove({ discard: true, deleteBranch: true })
  expect(remarks).toEqual([expect.stringMatching(/files are kept.*ENOSPC/), 'The branch agent was not deleted.'])
  expect([existsSync(path), await kept()]).toMatchObject([false, [{ id: undo.id, branch: 'agent' }]])
  await expect(restore()).rejects.toThrow('cannot be restored yet')

  if (end === 'deleted') {
    const [found, [one]] = [await findGit(run, 'local', env), await kept()]
    expect((await storedContentsOf(found, one)).files.paths).toContain('results.csv')
    greedy.mockRestore()
    await deleteForGood(found, one)
    expect([await kept(), git(main, 'worktree', 'list'), free() > 2 * MEGABYTE.length]).toEqual([
      [],
      expect.not.stringContaining('agent'),
      true,
    ])
  } else {
    greedy.mockRestore()
    rmSync(join(disk.path, 'filler'))
    git(main, 'worktree', 'prune')
    git(main, 'gc', '--prune=now')
    expect([await restore(), treeState(git, path)]).toEqual([path, before])
  }
})

test('on another disk than its repository, the files stay on their own, and a restore waits for that disk', async () => {
  const [disk, repo] = [smallDisk(2), repository()]
  const home = `${repo.path}.worktrees`
  mkdirSync(home)
  execFileSync('mount', ['--bind', disk.path, home])
  defer(() => execFileSync('umount', ['--lazy', home]))
  const { run, env, path, git, write, remove, restore, kept } = await tree(undefined, repo)
  write('draft', MEGABYTE)
  const before = treeState(git, path)
  const makeRoom = disk.fill()
  const { undo, remarks } = await remove({ discard: true })
  makeRoom()
  expect([remarks, readdirSync(home)]).toEqual([[], [`.removed-${undo.id}`]])

  execFileSync('umount', [home])
  await expect(restore()).rejects.toThrow('which is not there')
  mkdirSync(home, { recursive: true })
  execFileSync('mount', ['--bind', disk.path, home])
  expect([await restore(), treeState(git, path), readdirSync(home)]).toEqual([path, before, ['agent']])
  await remove({ discard: true })
  await deleteForGood(await findGit(run, 'local', env), (await kept())[0])
  expect(readdirSync(home)).toEqual([])
})

test('a worktree is restored onto another disk than its files are kept on', async () => {
  const { main, path, git, write, remove, restore } = await tree()
  write('notes/draft')
  const before = treeState(git, path)
  await remove({ discard: true })
  const disk = smallDisk()
  symlinkSync(disk.path, `${main}.worktrees`)
  expect([await restore(), treeState(git, path)]).toEqual([join(disk.path, 'agent'), before])
})

test('a worktree that is a mount point is refused before anything is stopped', async () => {
  const { run, workspace, path, remove } = await tree()
  const disk = smallDisk()
  execFileSync('cp', ['-aT', path, disk.path])
  execFileSync('mount', ['--bind', disk.path, path])
  defer(() => execFileSync('umount', ['--lazy', path]))
  const { child } = await startIn(run, workspace, IDLE)
  expect([reasons(await remove()), await isAlive(child.record.leader)]).toEqual([
    [expect.stringContaining('is mounted')],
    true,
  ])
})
