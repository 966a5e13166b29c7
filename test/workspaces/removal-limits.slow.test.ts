import { spawnSync } from 'node:child_process'
import { existsSync, readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, test, vi } from 'vitest'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { contentsOf } from '../../src/main/workspaces/worktrees/removal-preview.ts'
import { isAlive } from '../process/fixtures/real-processes.ts'
import { IDLE } from '../support/programs.ts'
import { repository } from './fixtures/repository.ts'
import { startIn } from './fixtures/test-worktree.ts'
import { treeState } from './fixtures/tree-state.ts'
import { reasons, tree } from './fixtures/writable-tree.ts'

/** `.ci/run` installs a git there that is new enough for reftable. */
const PATH = [fileURLToPath(new URL('../../.runtime/git/bin', import.meta.url)), process.env.PATH].join(delimiter)
const hasReftable = /ref-format/.test(String(spawnSync('git', ['init', '-h'], { env: { PATH } }).stdout))

describe.each(['files', 'reftable'])('with refs stored as %s', (format) => {
  test('each operation in progress is refused by name before anything is stopped', async ({ skip }) => {
    skip(format === 'reftable' && !hasReftable, 'Reftable needs git 2.45.')
    if (format === 'reftable') vi.stubEnv('PATH', PATH)
    const repo = repository()
    if (format === 'reftable') repo.git(repo.path, 'refs', 'migrate', '--ref-format=reftable')
    const { run, workspace, main, path, git, write, inTree, remove, restore } = await tree(undefined, repo)
    const { child } = await startIn(run, workspace, IDLE)
    for (const text of ['one', 'two']) {
      write('README', text)
      inTree('commit', '-am', text)
    }
    git(main, 'commit', '--allow-empty', '-m', 'Elsewhere')
    write('../patch', inTree('format-patch', '--stdout', '-1', 'HEAD~'))
    for (const [name, begin, end] of [
      ['cherry-pick', 'cherry-pick HEAD~', 'cherry-pick --abort'],
      ['revert', 'revert HEAD~', 'revert --abort'],
      ['merge', 'merge --no-commit main', 'merge --abort'],
      ['rebase', 'rebase --exec false main', 'rebase --abort'],
      ['"git am"', 'am ../patch', 'am --abort'],
      ['bisection', 'bisect start', 'bisect reset'],
    ]) {
      try {
        inTree(...begin.split(' '))
      } catch {
        // Most of them stop by failing. With the conflict resolved, only the operation is left to refuse.
        inTree('add', '.')
      }
      expect(reasons(await remove({ discard: true }))).toEqual([expect.stringContaining(`A ${name} is in progress`)])
      inTree(...end.split(' '))
    }
    expect(await isAlive(child.record.leader)).toBe(true)

    inTree('branch', 'CHERRY_PICK_HEAD')
    write('README', 'staged')
    inTree('add', '.')
    const before = treeState(git, path)
    expect(await remove({ discard: true, deleteBranch: true })).toMatchObject({ kind: 'removed', remarks: [] })
    git(main, 'gc', '--prune=now')
    expect(treeState(git, await restore())).toEqual(before)
  })
})

test('a branch with no commit is refused before anything is stopped', async () => {
  const { run, workspace, inTree, remove } = await tree()
  const { child } = await startIn(run, workspace, IDLE)
  inTree('checkout', '--orphan', 'fresh')
  expect(reasons(await remove({ discard: true }))).toEqual([expect.stringContaining('has no commit yet')])
  expect(await isAlive(child.record.leader)).toBe(true)
})

test('a status of over 16 MiB is read, and one past the limit names the remedy', async () => {
  const { run, env, workspace, path, write, remove, restore } = await tree()
  const deep = Array(14).fill('d'.repeat(250)).join('/')
  for (let at = 0; at < 5000; at++) write(`${deep}/${at}`, '')
  const limited = (await findGit(run, 'local', env)).with({ outputLimitBytes: 16 * 2 ** 20 })
  await expect(contentsOf(limited, path, workspace.worktree)).rejects.toThrow('name them in .gitignore')
  expect(await remove({ discard: true })).toMatchObject({ remarks: [], preview: { work: { count: 5000 } } })
  expect([existsSync(path), readdirSync(join(await restore(), deep)).length]).toEqual([false, 5000])
})
