import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { checkoutOf, readChanges } from '../../src/main/workspaces/changes/read-changes.ts'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { worktreeState } from '../../src/main/workspaces/merging/worktree-state.ts'
import { testApp } from '../app/fixtures/test-app.ts'
import { install } from '../hosts/stand-ins/systems.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { project, text, write } from './fixtures/branches.ts'
import { testWorktree } from './fixtures/test-worktree.ts'

async function appOn() {
  const repo = project()
  const app = await testApp({ folder: repo.path })
  const open = async (branch, from?) => {
    const where = { folder: repo.path }
    const [{ path }] = await app.call('worktree.new', { where, branch, from, attempts: 1, focus: false })
    const { id } = app.workbench.arrangement.workspaces.at(-1)
    return {
      id,
      path,
      look: () => app.changes.summaryOf(id),
      state: async () => (await app.changes.summaryOf(id)).merge,
    }
  }
  return { ...repo, app, open }
}

test("other people's work is not counted after a rebase on a base's upstream, or on the local branch of a remote base", async () => {
  const { path, git, commit, forge, open } = await appOn()
  const origin = forge()
  const all = [await open('local'), await open('remote', 'origin/main'), await open('commit', 'HEAD~0')]
  commit(origin, { theirs: text() })
  git(path, 'fetch')
  for (const work of all) {
    commit(work.path, { mine: 'x\n' })
    git(work.path, 'rebase', 'origin/main')
    expect(await work.look()).toMatchObject({ files: 1, added: 1, merge: { ahead: 1, behind: 0, state: 'unmerged' } })
  }
  git(path, 'merge', 'origin/main')
  commit(path, { unpushed: text() })
  git(all[1].path, 'rebase', 'main')
  expect(await all[1].look()).toMatchObject({ files: 1, added: 1 })
})

test('a branch is merged by each way that a forge merges, though only the upstream has it and has moved on', async () => {
  const { app, path, git, commit, forge, open } = await appOn()
  const origin = forge()
  const ways = {
    forward: () => git(origin, 'merge', '--ff-only', 'FETCH_HEAD'),
    commit: () => git(origin, 'merge', '--no-ff', '--no-edit', 'FETCH_HEAD'),
    squash: () => (git(origin, 'merge', '--squash', 'FETCH_HEAD'), git(origin, 'commit', '-m', 'Squashed')),
    rebase: () => git(origin, 'cherry-pick', 'FETCH_HEAD~2..FETCH_HEAD'),
  }
  const empty = await open('empty')
  const works = {}
  for (const [at, [name, merge]] of Object.entries(ways).entries()) {
    works[name] = await open(name)
    commit(works[name].path, { a: text({ [at * 5]: 'first' }), [name]: 'new\n' })
    commit(works[name].path, { a: text({ [at * 5]: name }) })
    git(origin, 'fetch', path, name)
    merge()
  }
  commit(origin, { a: 'all of it rewritten\n', squash: null })
  git(path, 'fetch')
  git(empty.path, 'merge', 'origin/main')

  const listed = JSON.parse((await app.tender('worktree', 'list', '--json')).stdout)
  expect(Object.fromEntries(listed.map(({ branch, state }) => [branch, state]))).toEqual({
    empty: 'empty',
    forward: 'merged',
    commit: 'merged',
    squash: 'merged',
    rebase: 'merged',
  })
  const { preview } = await app.call('workspace.ask-to-remove', { workspaceId: works.squash.id, keepFolder: false })
  expect(preview.merge).toEqual({ base: 'origin/main', isMerged: true })

  write(works.forward.path, { draft: 'x\n' })
  write(works.squash.path, { b: 'edited\n' })
  commit(works.rebase.path, { more: 'x\n' })
  const cleared = await app.tender('worktree', 'remove', '--merged', '--delete-branch')
  expect(cleared).toMatchObject({ code: 0, stdout: expect.stringContaining('commit was removed') })
  expect(git(path, 'branch', '--format=%(refname:short)')).toBe('empty\nforward\nmain\nrebase\nsquash\n')
})

test('a conflict names its files, committed or not, and work that was taken back is not merged', async () => {
  const { path, git, commit, open } = await appOn()
  const work = await open('work')
  commit(work.path, { a: text({ 1: 'mine' }) })
  git(work.path, 'revert', '--no-edit', 'HEAD')
  commit(path, { a: text({ 1: 'theirs' }), b: text({ 1: 'theirs' }) })
  expect(await work.state()).toMatchObject({ state: 'unmerged', ahead: 2, behind: 1, conflicts: [] })
  git(work.path, 'reset', '--hard', 'HEAD~2')
  expect(await work.state()).toMatchObject({ state: 'empty', ahead: 0, behind: 1 })
  write(work.path, { b: text({ 1: 'mine' }) })
  expect(await work.state()).toMatchObject({ state: 'conflicts', conflicts: ['b'] })
  commit(work.path, { a: text({ 1: 'mine' }), b: text({ 15: 'mine' }) })
  expect(await work.state()).toMatchObject({ state: 'conflicts', ahead: 1, conflicts: ['a'] })
})

test('neither a squash that was reverted nor a branch that was only pushed is merged', async () => {
  const { app, path, git, commit, forge, open } = await appOn()
  const work = await open('work')
  commit(work.path, { a: text({ 1: 'mine' }), added: 'x\n' })
  git(path, 'merge', '--squash', 'work')
  git(path, 'commit', '-m', 'Squashed')
  git(path, 'revert', '--no-edit', 'HEAD')
  expect(await work.state()).toMatchObject({ state: 'unmerged' })
  git(path, 'revert', '--no-edit', 'HEAD')
  expect(await work.state()).toMatchObject({ state: 'merged' })

  git(forge(), 'branch', 'shared')
  git(path, 'fetch')
  const shared = await open('shared', 'origin/shared')
  commit(shared.path, { b: 'mine\n' })
  git(shared.path, 'push', 'origin', 'shared')
  expect(await shared.state()).toMatchObject({ state: 'unmerged', ahead: 0 })

  // One that is not open, and that git cannot read.
  git(path, 'worktree', 'add', `${path}.worktrees/damaged`)
  write(path, { '.git/worktrees/damaged/index': 'damaged' })
  const listed = JSON.parse((await app.tender('worktree', 'list', '--json')).stdout)
  expect(listed.find(({ branch }) => branch === 'damaged')).toMatchObject({ state: 'unknown', changes: null })
})

test('finding a state runs no merge driver, filter or hook, and writes nothing in the repository', async () => {
  const { path, git, commit, hook, open } = await appOn()
  commit(path, { '.gitattributes': 'a merge=own filter=own\nb merge=union\n' })
  const work = await open('work')
  commit(work.path, { a: text({ 1: 'mine' }), b: text({ 1: 'mine' }) })
  commit(path, { a: text({ 15: 'theirs' }), b: text({ 1: 'theirs' }) })
  const ran = tempFolder()
  const trip = `touch '${ran.replaceAll('\\', '/')}/ran'`
  for (const key of ['merge.own.driver', 'filter.own.clean', 'filter.own.smudge']) git(path, 'config', key, trip)
  git(path, 'config', 'merge.renormalize', 'true')
  hook('post-index-change', trip)
  const stored = () => [path, work.path].map((folder) => readdirSync(folder, { recursive: true }))
  const before = stored()

  expect(await work.state()).toMatchObject({ state: 'unmerged' })
  write(work.path, { a: text({ 15: 'mine' }) })
  // Only the driver could tell.
  expect(await work.state()).toMatchObject({ state: 'unknown', conflicts: [] })
  expect([readdirSync(ran), stored()]).toEqual([[], before])
})

test('the state follows a fetch', async () => {
  const { app, path, git, commit, forge, open } = await appOn()
  const origin = forge()
  const work = await open('work')
  await work.look()
  commit(origin, { theirs: 'x\n' })
  git(path, 'fetch')
  await until(() => app.changes.summaries.find(({ id }) => id === work.id).merge.behind === 1)
})

test.runIf(isPosix)('a git that cannot merge in memory gives an unknown state', async () => {
  const folder = tempFolder()
  install(folder, 'git', `case "$*" in *merge-tree*) exit 129;; esac\nPATH='${process.env.PATH}' exec git "$@"`)
  const repo = project()
  const { run, workspace } = await testWorktree(undefined, repo)
  const checkout = await checkoutOf(await findGit(run, 'local', { ...repo.env, PATH: folder }), workspace.path)
  const state = async () => worktreeState(checkout, await readChanges(checkout, 'main'))
  repo.commit(workspace.path, { a: 'mine\n' })
  expect(await state()).toMatchObject({ state: 'unmerged' })
  repo.commit(repo.path, { b: 'theirs\n' })
  expect(await state()).toMatchObject({ state: 'unknown', ahead: 1, cause: expect.stringContaining('2.38') })
})

test('a new branch with the name of the one that was last merged is empty, and that one restored is merged', async () => {
  const { app, path, git, commit, open } = await appOn()
  commit((await open('fix')).path, { mine: 'x\n' })
  git(path, 'merge', 'fix')
  for (const [command, state] of [
    ['restore', 'merged'],
    ['new', 'empty'],
  ]) {
    expect(await app.tender('worktree', 'remove', 'fix', '--delete-branch')).toMatchObject({ code: 0 })
    expect(await app.tender('worktree', command, 'fix')).toMatchObject({ code: 0 })
    expect((await app.changes.summaryOf(app.workbench.arrangement.workspaces.at(-1).id)).merge).toMatchObject({ state })
  }
})

test('neither the main line nor a branch that the base had before its worktree was made is merged', async () => {
  const { app, path, git, commit, open } = await appOn()
  git(path, 'switch', '-c', 'develop')
  commit(path, { developed: 'x\n' })
  git(path, 'switch', '-c', 'feature')
  commit(path, { feature: 'x\n' })
  const [main, develop] = [await open('main'), await open('develop')]
  expect([await main.state(), await develop.state()]).toMatchObject([{ state: 'empty' }, { state: 'empty' }])

  commit(main.path, { a: 'fixed\n' })
  commit(develop.path, { b: 'fixed\n' })
  git(path, 'merge', '--no-edit', 'main', 'develop')
  expect(await app.tender('worktree', 'remove', '--merged', '--delete-branch')).toMatchObject({ code: 0 })
  expect(git(path, 'branch', '--format=%(refname:short)')).toBe('feature\nmain\n')
})

test("a pushed branch is not merged into a remote's HEAD that is its own copy", async () => {
  const { path, git, commit, forge, open } = await appOn()
  git(path, 'remote', 'add', 'upstream', forge())
  git(path, 'push', 'upstream', 'main:develop')
  git(path, 'remote', 'set-head', 'upstream', 'develop')
  const work = await open('develop', 'upstream/develop')
  commit(work.path, { mine: 'x\n' })
  git(work.path, 'push', 'upstream', 'develop')
  expect(await work.state()).toMatchObject({ state: 'unmerged', ahead: 0 })
})

test("a base of which only a remote's copy is left is joined by the main worktree's branch", async () => {
  const { path, git, commit, forge, open } = await appOn()
  const origin = forge()
  git(path, 'switch', '-c', 'first')
  commit(path, { first: 'x\n' })
  git(path, 'push', 'origin', 'first')
  git(path, 'switch', 'main')
  const [work, onRemote] = [await open('second', 'first'), await open('third', 'origin/first')]
  commit(work.path, { mine: 'x\n' })
  git(origin, 'merge', 'first')
  commit(origin, { theirs: text() })
  git(path, 'pull', '--ff-only')
  git(path, 'branch', '-d', 'first')
  git(work.path, 'rebase', 'origin/main')
  expect(await work.look()).toMatchObject({ files: 1, added: 1, merge: { ahead: 1, state: 'unmerged' } })
  git(path, 'merge', 'second')
  expect(await work.state()).toMatchObject({ state: 'merged', target: 'main' })
  // One that was named as the remote's stands by itself, as a release branch does.
  expect(await onRemote.state()).toMatchObject({ state: 'empty', behind: 0 })
})
