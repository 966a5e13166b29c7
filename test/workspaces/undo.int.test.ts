import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { removeWorkspace } from '../../src/main/workspaces/worktrees/removal.ts'
import { isAlive } from '../process/fixtures/real-processes.ts'
import { PATIENT } from '../process/fixtures/test-run.ts'
import { bash, IDLE } from '../support/programs.ts'
import { isLinux, isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { checkRoundTrips } from './fixtures/round-trip.ts'
import { startIn } from './fixtures/test-worktree.ts'
import { reasons, tree } from './fixtures/writable-tree.ts'

test('a few random working trees come back whole after git gc, or their removal is refused', async () => {
  expect(await checkRoundTrips(41, 4)).toEqual({ removed: 3, refused: 1 })
})

test('consent covers the work and the caches that were shown, and a new ignored file is kept without it', async () => {
  const { run, workspace, path, env, write, preview, restore } = await tree()
  write('.gitignore', '*.db\nnode_modules')
  for (const newer of ['feature.js', 'node_modules/index.js']) {
    const { consent } = await preview()
    write(newer)
    expect(await removeWorkspace(run, workspace, { env, consent })).toMatchObject({
      reasons: [{ kind: 'changes', isNewer: true }],
    })
  }
  const { consent } = await preview()
  write('data.db')
  expect(await removeWorkspace(run, workspace, { env, consent })).toMatchObject({ kind: 'removed' })
  expect([await restore(), readFileSync(join(path, 'data.db'), 'utf8')]).toEqual([path, 'work'])
})

test('each file of a new folder counts, and so does an edit that git has been told to overlook', async () => {
  const { write, inTree, remove } = await tree()
  for (let at = 0; at < 40; at++) write(`new/${at}`)
  inTree('update-index', '--assume-unchanged', 'README')
  write('README')
  expect(reasons(await remove())).toEqual(['It has 41 uncommitted files.'])
  expect(inTree('ls-files', '-v')).toBe('h README\n')
})

test('what git could not check out again comes back: a filtered file, a skipped one, and one added with -N', async () => {
  const { main, path, git, write, inTree, remove, restore } = await tree()
  inTree('config', 'filter.strip.clean', 'head -1')
  write('.gitattributes', 'notebook filter=strip')
  write('notebook', 'code\noutput\n')
  inTree('add', '.')
  inTree('commit', '-m', 'Notebook')
  inTree('update-index', '--skip-worktree', 'README')
  write('planned')
  inTree('add', '-N', 'planned')
  const texts = () => ['notebook', 'README', 'planned'].map((name) => readFileSync(join(path, name), 'utf8'))
  const before = texts()
  expect(await remove({ discard: true })).toMatchObject({ kind: 'removed' })
  git(main, 'gc', '--prune=now')
  expect([await restore(), texts()]).toEqual([path, before])
})

test.runIf(isPosix)('a file that goes when its server stops does not undo the consent', async () => {
  const { run, workspace, path, remove } = await tree()
  await startIn(
    run,
    workspace,
    bash(`cd '${path}'; trap 'rm server.pid; exit' HUP TERM; touch server.pid; sleep 600 & wait`),
  )
  await vi.waitFor(() => readFileSync(join(path, 'server.pid')), PATIENT)
  expect(await remove({ discard: true })).toMatchObject({ kind: 'removed', preview: { work: { count: 0 } } })
})

test.each([
  ['staged work', ['add', '.']],
  ['a commit on no branch', ['commit', '--allow-empty', '-m', 'Only here']],
])('a worktree that was moved with %s stays a worktree', async (_, args) => {
  const { path, git, write, inTree, remove } = await tree()
  write('draft')
  inTree('checkout', '--detach')
  inTree(...args)
  const before = inTree('status', '--porcelain=2', '--branch')
  renameSync(path, `${path}-moved`)
  expect(await remove()).toEqual({ kind: 'removed', remarks: [expect.stringContaining('Git still lists')] })
  expect(git(`${path}-moved`, 'status', '--porcelain=2', '--branch')).toBe(before)
})

test('a locked worktree and a name that is not UTF-8 are refused before anything is stopped', async () => {
  const { run, workspace, path, inTree, remove } = await tree()
  const { child } = await startIn(run, workspace, IDLE)
  inTree('worktree', 'lock', path)
  expect(reasons(await remove())).toEqual([expect.stringContaining('is locked')])
  inTree('worktree', 'unlock', path)
  if (isLinux) {
    writeFileSync(Buffer.concat([Buffer.from(`${path}/caf`), Buffer.of(0xe9)]), 'work')
    expect(reasons(await remove({ discard: true }))).toEqual([expect.stringContaining('is not UTF-8')])
  }
  expect(await isAlive(child.record.leader)).toBe(true)
})

test('no push sends a file that was never staged, and after 30 days nothing of it is left', async () => {
  const { main, git, write, remove, restore } = await tree()
  write('secret', 'hunter2')
  await remove({ discard: true })
  const remote = tempFolder()
  git(remote, 'init', '--bare')
  git(main, 'push', '--all', remote)
  expect(git(remote, 'for-each-ref')).not.toContain('tender')
  git(main, 'push', '--mirror', remote)
  expect(git(remote, 'cat-file', '--batch-all-objects', '--batch')).not.toContain('hunter2')

  const now = Date.now()
  vi.spyOn(Date, 'now').mockReturnValue(now + 31 * 86_400_000)
  expect([await restore(), git(main, 'for-each-ref', 'refs/tender')]).toEqual([undefined, ''])
})

test('a restore takes over neither a branch that has moved on nor a folder that is taken', async () => {
  const { main, path, git, write, remove, restore, preview, inTree } = await tree()
  expect((await preview()).merge).toEqual({ base: 'main', isMerged: true, isEmpty: true })
  inTree('commit', '--allow-empty', '-m', 'Mine')
  expect((await preview()).merge).toEqual({ base: 'main', isMerged: false })
  write('draft')
  await remove({ discard: true, deleteBranch: true })
  git(main, 'worktree', 'add', '-b', 'agent', path)

  const restored = await restore()
  expect([restored, git(restored, 'log', '-1', '--format=%D %s')]).toEqual([
    `${path}-2`,
    'HEAD -> agent-restored Mine\n',
  ])
  expect([readFileSync(join(restored, 'draft'), 'utf8'), existsSync(join(path, 'draft'))]).toEqual(['work', false])
})
