import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test, vi } from 'vitest'
import * as files from '../../src/main/workspaces/worktrees/files.ts'
import { removeWorkspace } from '../../src/main/workspaces/worktrees/removal.ts'
import { run as runProgram } from '../support/child.ts'
import { checkRoundTrips } from './fixtures/round-trip.ts'
import { testWorktree } from './fixtures/test-worktree.ts'
import { treeState } from './fixtures/tree-state.ts'
import { tree } from './fixtures/writable-tree.ts'

const KILLED = fileURLToPath(new URL('fixtures/killed-removal.ts', import.meta.url))

test('any working tree comes back whole after git gc, or its removal is refused', async () => {
  const { removed, refused } = await checkRoundTrips(14, Number(process.env.TENDER_TEST_TREES ?? 30))
  expect([removed > 20, refused > 0]).toEqual([true, true])
}, 600_000)

test.each(['remove', 'restore'])(
  'a kill at each step of a %s loses nothing',
  async (verb) => {
    for (let step = 1; ; step++) {
      const { run, workspace, main, git, env, remove, restore } = await testWorktree()
      const write = (name, text) => writeFileSync(join(workspace.path, name), text)
      git(workspace.path, 'commit', '--allow-empty', '-m', 'Only here')
      write('README', 'staged')
      git(workspace.path, 'add', '.')
      for (const name of ['README', 'new']) write(name, 'unstaged')
      const before = treeState(git, workspace.path)
      if (verb === 'restore') await remove({ discard: true, deleteBranch: true })

      const args = [KILLED, verb, run.dataFolder, JSON.stringify(workspace)]
      const { code, signal } = await runProgram(process.execPath, args, { env: { ...env, KILL_AT: String(step) } })
      git(main, 'gc', '--prune=now')
      const isWhole = verb === 'remove' && treeState(git, workspace.path) !== null
      const folder = (!isWhole && (await restore())) || workspace.path
      // Half of a restored worktree is left where it is, so the second try has a branch of its own.
      expect(treeState(git, folder), `at step ${step}`).toEqual({
        ...before,
        branch: expect.stringMatching(/^agent(-restored)?\n/),
      })
      if (signal === null) return expect([code, step > 8]).toEqual([0, true])
    }
  },
  600_000,
)

test.each([
  ['a new file', ({ write }) => write('feature.js')],
  ['an edit to a file that was listed', ({ write }) => write('draft', 'more')],
  ['a commit', ({ inTree }) => inTree('commit', '--allow-empty', '-m', 'More')],
])('%s from outside Tender, while the copy is made, stops the removal', async (_, change) => {
  const made = await tree()
  made.inTree('commit', '--allow-empty', '-m', 'Not merged')
  made.write('draft')
  const copy = files.copyFiles
  vi.spyOn(files, 'copyFiles').mockImplementationOnce((...args) => copy(...args).then(() => void change(made)))
  expect(await made.remove({ discard: true, deleteBranch: true })).toMatchObject({
    reasons: [{ kind: 'changes', isNewer: true }],
  })
  expect([made.exists(), await made.restore()]).toEqual([true, undefined])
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
