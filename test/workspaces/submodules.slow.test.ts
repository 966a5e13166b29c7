import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { isAlive } from '../process/fixtures/real-processes.ts'
import { IDLE } from '../support/programs.ts'
import { repository } from './fixtures/repository.ts'
import { startIn } from './fixtures/test-worktree.ts'
import { filesIn } from './fixtures/tree-state.ts'
import { reasons, tree } from './fixtures/writable-tree.ts'

test('a clean submodule is removed, and work that only it or a nested repository has blocks that by name', async () => {
  const { run, workspace, path, git, write, inTree, remove, exists } = await tree()
  const { child } = await startIn(run, workspace, IDLE)
  const refusal = async () => reasons(await remove({ discard: true }))
  inTree('submodule', 'add', repository().path, 'lib')
  write('.gitignore', 'vendor')
  inTree('add', '.')
  inTree('commit', '-m', 'Library')
  const lib = join(path, 'lib')
  write('lib/draft')
  expect(await refusal()).toEqual([expect.stringMatching(/repository lib has uncommitted work/)])
  git(lib, 'add', '.')
  git(lib, 'commit', '-m', 'Only here')
  expect(await refusal()).toEqual([expect.stringMatching(/repository lib has commits/)])
  inTree('submodule', 'deinit', '--force', 'lib')
  expect(await refusal()).toEqual([expect.stringMatching(/repository lib has commits/)])
  inTree('submodule', 'update', '--init')
  git(lib, 'branch', '-f', 'main', 'origin/main')

  inTree('init', 'vendor/deep')
  git(join(path, 'vendor/deep'), 'commit', '--allow-empty', '-m', 'Only here')
  expect(await refusal()).toEqual([expect.stringMatching(/repository vendor\/deep has commits/)])
  expect(await isAlive(child.record.leader)).toBe(true)
  git(join(path, 'vendor/deep'), 'update-ref', 'refs/remotes/origin/main', 'HEAD')
  expect([await remove(), exists()]).toMatchObject([
    { preview: { ignored: { paths: ['vendor/'] }, notKept: { paths: [] } } },
    false,
  ])
})

test('work that git status does not show in a submodule blocks the removal too', async () => {
  const { path, git, write, inTree, remove } = await tree()
  const refusal = async () => reasons(await remove({ discard: true }))
  const lib = join(path, 'lib')
  inTree('submodule', 'add', repository().path, 'lib')
  inTree('commit', '-m', 'Library')
  git(lib, 'update-index', '--assume-unchanged', 'README')
  write('lib/README')
  expect(await refusal()).toEqual([expect.stringMatching(/repository lib has uncommitted work/)])
  git(lib, 'update-index', '--no-assume-unchanged', 'README')
  git(lib, 'checkout', '--detach')
  git(lib, 'commit', '-am', 'Under a tag')
  git(lib, 'tag', 'mine')
  inTree('submodule', 'update')
  expect(await refusal()).toEqual([expect.stringMatching(/repository lib has commits/)])
  git(lib, 'tag', '-d', 'mine')
  inTree('submodule', 'deinit', '--force', 'lib')
  write('lib/feature.js')
  expect(await refusal()).toEqual([expect.stringMatching(/submodule lib is not checked out/)])
})

test("a submodule's commit that only another branch points to blocks the removal, and one that was amended does not", async () => {
  const { path, git, inTree, remove } = await tree()
  const lib = join(path, 'lib')
  inTree('submodule', 'add', repository().path, 'lib')
  inTree('commit', '-m', 'Library')
  inTree('switch', '-c', 'patched')
  git(lib, 'checkout', '--detach')
  git(lib, 'commit', '--allow-empty', '-m', 'Only hre')
  git(lib, 'commit', '--allow-empty', '--amend', '-m', 'Only here')
  inTree('add', 'lib')
  git(lib, 'checkout', 'main')
  expect(reasons(await remove({ discard: true }))).toEqual([expect.stringMatching(/repository lib has commits/)])
  inTree('commit', '-m', 'Patch the library')
  inTree('switch', 'agent')
  expect(reasons(await remove())).toEqual([expect.stringMatching(/repository lib has commits/)])
  inTree('branch', '-D', 'patched')
  expect(await remove()).toMatchObject({ kind: 'removed' })
})

test('a shallow submodule, and one with files of Git LFS, are removed unless they have commits of their own', async () => {
  const { path, git, inTree, remove } = await tree()
  const [lib, origin] = [join(path, 'lib'), repository().path]
  git(origin, 'commit', '--allow-empty', '-m', 'Pinned')
  inTree('submodule', 'add', '--depth=1', pathToFileURL(origin).href, 'lib')
  inTree('commit', '-m', 'Library')
  git(origin, 'commit', '--allow-empty', '-m', 'Newer')
  git(lib, 'fetch', '--depth=1')
  mkdirSync(join(git(lib, 'rev-parse', '--absolute-git-dir').trim(), 'lfs/objects'), { recursive: true })
  git(lib, 'commit', '--allow-empty', '--amend', '-m', 'Only here')
  expect(reasons(await remove({ discard: true }))).toEqual([expect.stringMatching(/repository lib has commits/)])
  git(lib, 'reset', '--hard', 'HEAD@{1}')
  expect(await remove()).toMatchObject({ kind: 'removed' })
})

test('a submodule comes back checked out, with its ignored files, even in another folder', async () => {
  const { main, path, git, write, inTree, remove, restore } = await tree()
  const origin = repository().path
  writeFileSync(join(origin, '.gitignore'), '.env\nnode_modules\n')
  git(origin, 'add', '.')
  git(origin, 'commit', '-m', 'Ignore')
  inTree('submodule', 'add', origin, 'libs/one')
  inTree('commit', '-m', 'Library')
  write('libs/one/.env')
  const before = filesIn(join(path, 'libs/one'))
  write('libs/one/node_modules/index.js')
  expect(await remove()).toMatchObject({ remarks: [], preview: { notKept: { paths: ['libs/one/node_modules/'] } } })
  git(main, 'worktree', 'add', '--detach', path)

  const restored = await restore()
  const lib = join(restored, 'libs/one')
  expect([restored, filesIn(lib), git(restored, 'status', '--porcelain')]).toEqual([`${path}-2`, before, ''])
  expect(git(lib, 'rev-parse', '--show-toplevel')).toBe(`${lib}\n`)
})

test('a worktree of a submodule or of a bare repository inside blocks the removal, wherever it lies', async () => {
  const { main, path, git, write, inTree, remove } = await tree()
  inTree('submodule', 'add', repository().path, 'lib')
  write('.gitignore', 'mirror.git')
  inTree('add', '.')
  inTree('commit', '-m', 'Library')
  inTree('clone', '--bare', main, 'mirror.git')
  for (const name of ['lib', 'mirror.git']) {
    git(join(path, name), 'worktree', 'add', '--detach', `${main}-linked`, 'main')
    expect(reasons(await remove())).toEqual([expect.stringContaining(`${name} has a worktree at ${main}-linked`)])
    git(join(path, name), 'worktree', 'remove', `${main}-linked`)
  }
  expect(await remove()).toMatchObject({ kind: 'removed' })
})
