import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { stopLeftovers } from '../../src/main/process/leftovers.ts'
import { OwnerLock } from '../../src/main/process/owner-lock.ts'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { admitTo, whileSealed } from '../../src/main/workspaces/seal.ts'
import { removeWorkspace } from '../../src/main/workspaces/worktrees/removal.ts'
import { deleteForGood } from '../../src/main/workspaces/worktrees/removed-worktrees.ts'
import type { RemovalOutcome } from '../../src/shared/removal.ts'
import { obstacleText } from '../../src/shared/words/removal.ts'
import { bystander, isAlive } from '../process/fixtures/real-processes.ts'
import { job, PATIENT, recordOf, testRun } from '../process/fixtures/test-run.ts'
import { bash, IDLE, node, nodeJob } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { folderWorkspace, testTasks } from '../tasks/fixtures/test-tasks.ts'
import { startIn, testWorktree } from './fixtures/test-worktree.ts'

const REMOVED = expect.objectContaining({ kind: 'removed' })
const reasons = (outcome: RemovalOutcome) => (outcome.kind === 'refused' ? outcome.reasons.map(obstacleText) : [])

test("removal ends a worktree's panes and tasks, deletes it, and keeps its branch and other workspaces", async () => {
  const { run, workspace, remove, exists, git, main } = await testWorktree()
  const { start, status } = await testTasks({ run, workspace })
  await start(IDLE)
  await startIn(run, workspace, nodeJob('pane'))
  await startIn(run, folderWorkspace(main), nodeJob('other'))
  const [pane, other] = await Promise.all([run.job('pane'), run.job('other')])

  expect(await remove()).toEqual(REMOVED)
  expect([exists(), await isAlive(pane), await isAlive(other)]).toEqual([false, false, true])
  expect(await status()).toMatchObject({ lifecycle: 'exited' })
  expect(git(main, 'branch', '--list', 'agent')).toBe('  agent\n')
})

test('a plain folder is vacated and never deleted, and a workspace inside it runs on', async () => {
  const [run, workspace] = [await testRun(), folderWorkspace()]
  const inner = folderWorkspace(join(workspace.path, 'inner'))
  mkdirSync(inner.path)
  await startIn(run, workspace, IDLE)
  await startIn(run, inner, IDLE)
  expect(await removeWorkspace(run, workspace, { env: {} })).toEqual(REMOVED)
  expect(await run.records()).toMatchObject([{ workspace: inner.path }])
  expect(existsSync(inner.path)).toBe(true)
})

test('uncommitted work refuses a removal before anything is stopped, until the user agrees to lose it', async () => {
  const { run, workspace, remove, exists, git } = await testWorktree()
  const { child } = await startIn(run, workspace, IDLE)
  git(workspace.path, 'config', 'status.showUntrackedFiles', 'no')
  git(workspace.path, 'checkout', '--detach')
  git(workspace.path, 'commit', '--allow-empty', '-m', 'On no branch')
  for (const name of ['README', 'new é.txt']) writeFileSync(join(workspace.path, name), 'work')

  const outcome = await remove()
  expect(outcome).toMatchObject({ reasons: [{ preview: { work: { paths: ['README', 'new é.txt'] } } }] })
  expect(reasons(outcome)).toEqual(['It has 2 uncommitted files and 1 commit on no branch.'])
  expect(await isAlive(child.record.leader)).toBe(true)
  expect([await remove({ discard: true }), exists()]).toEqual([REMOVED, false])
})

test.runIf(isPosix)('work that a process saves as it is stopped is not lost', async () => {
  const { run, workspace, remove } = await testWorktree(await testRun({ times: PATIENT }))
  symlinkSync(workspace.path, join(run.dataFolder, 'tree'))
  await startIn(run, workspace, bash(`trap 'echo draft > tree/saved; exit' HUP; ${job('job')} & wait`))
  await run.job('job')
  expect(await remove()).toMatchObject({ reasons: [{ kind: 'changes', preview: { work: { paths: ['saved'] } } }] })
})

test.runIf(isPosix)('a detached process refuses a removal and is left alone, until the user stops it', async () => {
  const { run, workspace, remove, exists } = await testWorktree()
  const { child } = await startIn(run, workspace, node("detach('daemon'); stay()"))
  const daemon = await run.job('daemon')

  const outcome = await remove({ discard: true })
  expect(reasons(outcome)).toEqual([`sleep (process ${daemon.pid}) detached from Shell and is still running.`])
  expect([exists(), await isAlive(daemon), await isAlive(child.record.leader)]).toEqual([true, true, true])
  await stopLeftovers(run.children, child.record.id, daemon.pid)
  expect(await remove()).toEqual(REMOVED)
})

test('a workspace or a worktree inside a worktree refuses its removal', async () => {
  const { run, workspace, remove, git } = await testWorktree()
  const inner = folderWorkspace(join(workspace.path, 'inner'))
  mkdirSync(inner.path)
  const { child } = await startIn(run, inner, IDLE)
  expect(reasons(await remove())).toEqual([
    expect.stringContaining(`of the workspace at ${inner.path} is running here`),
  ])
  await child.stop()
  git(workspace.path, 'worktree', 'add', 'inner')
  expect(reasons(await remove({ discard: true }))).toEqual([expect.stringContaining('Another worktree')])
})

test('only the worktree that Tender made is deleted, whatever has taken its place', async () => {
  const { run, workspace, remove, main, env, git } = await testWorktree()
  const notOurs = [expect.stringContaining('no longer the worktree')]
  const claimed = { ...workspace, path: main }
  expect(reasons(await removeWorkspace(run, claimed, { env }))).toEqual(notOurs)
  renameSync(workspace.path, `${main}.moved`)
  symlinkSync(`${main}.moved`, workspace.path)
  expect(reasons(await remove({ discard: true }))).toEqual(notOurs)
  rmSync(workspace.path)
  git(main, 'worktree', 'prune')
  git(main, 'worktree', 'add', workspace.path, 'agent')
  expect(reasons(await remove({ discard: true }))).toEqual(notOurs)
})

test('a worktree that is already gone is removed from the list, and frees its branch', async () => {
  const { workspace, remove, git, main } = await testWorktree()
  rmSync(workspace.path, { recursive: true })
  expect(await remove()).toEqual(REMOVED)
  expect(git(main, 'worktree', 'list')).not.toContain('agent')
})

test('a seal keeps starts out of a workspace and its folders, and a second removal too', async () => {
  const { run, workspace, remove } = await testWorktree()
  const inner = folderWorkspace(join(workspace.path, 'inner'))
  mkdirSync(inner.path)
  await whileSealed(run, workspace, async () => {
    for (const where of [workspace, inner])
      await expect(startIn(run, where, node("fs.writeFileSync('ran', '')"))).rejects.toThrow('removed')
    expect(reasons(await remove())).toEqual([expect.stringContaining('is being removed')])
    await expect(admitTo(run, workspace)()).rejects.toThrow('is being removed')
  })
  expect(existsSync(join(run.dataFolder, 'ran'))).toBe(false)
  await admitTo(run, workspace)()
})

test('a seal that could not be released does not lock its own Tender out', async () => {
  const { run, workspace, remove } = await testWorktree()
  vi.spyOn(OwnerLock.prototype, 'release').mockRejectedValueOnce(new Error('ENOSPC'))
  await whileSealed(run, workspace, async () => {})
  await admitTo(run, workspace)()
  expect(await remove()).toEqual(REMOVED)
})

test("a newer Tender's child stands in the way of its own workspace alone", async () => {
  const { run, workspace, remove } = await testWorktree()
  const newer = { version: 2, role: 'browser', label: 'Preview', owner: await bystander(), workspace: workspace.path }
  const record = recordOf(await bystander(), newer)
  await run.children.ledger.write(record)
  expect(reasons(await remove())).toEqual([expect.stringContaining('Another Tender is running Preview')])
  await run.children.ledger.write({ ...record, workspace: '/elsewhere' })
  expect(await remove()).toEqual(REMOVED)
})

// Root may change any folder. The shuffled pass runs this as another user.
test.runIf(process.getuid?.())(
  'a folder that could not be moved back is refused before anything is stopped',
  async () => {
    const { run, workspace, remove, restore } = await testWorktree()
    const { child } = await startIn(run, workspace, IDLE)
    const folder = join(workspace.path, 'of-docker')
    mkdirSync(folder)
    writeFileSync(join(folder, 'unreadable'), 'work', { mode: 0 })
    for (const mode of [0, 0o555]) {
      chmodSync(folder, mode)
      const outcome = await remove({ discard: true })
      chmodSync(folder, 0o755)
      expect(reasons(outcome)).toEqual([expect.stringContaining('may not change the folder of-docker')])
    }
    expect(await isAlive(child.record.leader)).toBe(true)
    expect([await remove({ discard: true }), await restore()]).toEqual([REMOVED, workspace.path])
    expect(readdirSync(folder)).toEqual(['unreadable'])
  },
)

// Root may delete anything.
test.runIf(process.getuid?.())('a removed worktree with a read-only folder can be deleted', async () => {
  const { run, env, main, workspace, remove, kept } = await testWorktree()
  const [tools, elsewhere] = [join(workspace.path, 'bin/k8s/v1'), join(main, 'elsewhere')]
  for (const folder of [tools, elsewhere]) mkdirSync(folder, { recursive: true })
  writeFileSync(join(workspace.path, '.gitignore'), 'bin')
  symlinkSync(elsewhere, join(tools, 'link'))
  for (const folder of [tools, elsewhere]) chmodSync(folder, 0o555)
  expect(await remove({ discard: true })).toEqual(REMOVED)
  await deleteForGood(await findGit(run, 'local', env), (await kept())[0])
  expect([readdirSync(join(main, '.git/tender/removed')), statSync(elsewhere).mode & 0o777]).toEqual([[], 0o555])
})
