import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { markedWorktree, writeMark } from '../../src/main/workspaces/worktrees/mark.ts'
import { removeWorkspace } from '../../src/main/workspaces/worktrees/removal.ts'
import {
  deleteForGood,
  storedContentsOf,
  removedWorktreesIn,
  sizeOf,
} from '../../src/main/workspaces/worktrees/removed-worktrees.ts'
import { restoreWorktree } from '../../src/main/workspaces/worktrees/restore.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { isWindows } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { repository } from './fixtures/repository.ts'
import { filesIn, treeState } from './fixtures/tree-state.ts'
import { tree } from './fixtures/writable-tree.ts'

const TAG = 'Signature: 8a477f597d28d172789f06886806bc55\n# A cache.\n'

test('ignored files are moved and come back, and only what is plainly a cache is deleted', async () => {
  const { main, path, git, write, inTree, remove, restore } = await tree()
  const ignored = '.env.local data/ node_modules __pycache__ target out/ mirror.git .venv'
  write('.gitignore', ignored.replaceAll(' ', '\n'))
  write('vendored/node_modules/patched.js')
  inTree('add', '--force', '.')
  inTree('commit', '-m', 'Ignore')
  for (const name of ['.env.local', 'data/results.csv', 'vendored/node_modules/notes', 'data/node_modules.txt'])
    write(name)
  write('out/CACHEDIR.TAG', 'no signature')
  write('.venv/CACHEDIR.TAG', TAG)
  inTree('clone', main, '.venv/src/editable')
  inTree('clone', '--bare', main, 'mirror.git')
  git(join(path, 'mirror.git'), 'branch', 'node_modules/update', 'main')
  symlinkSync('data', join(path, '__pycache__'))
  mkdirSync(join(path, 'empty'))
  const [before, { ino }] = [filesIn(path), statSync(join(path, 'data/results.csv'))]
  for (const name of ['node_modules/a/node_modules/b', 'data/tool/__pycache__/c.pyc', 'target/d']) write(name)
  write('target/CACHEDIR.TAG', TAG)

  const { preview, remarks } = await remove()
  expect([preview.notKept.paths, remarks]).toEqual([['data/tool/__pycache__/', 'node_modules/', 'target/'], []])
  expect(preview.ignored.paths).toEqual(expect.arrayContaining(['.env.local', 'data/', 'mirror.git/', 'out/']))
  expect(preview.ignored.paths).not.toContain('target/')
  expect([await restore(), filesIn(path), existsSync(join(path, 'empty'))]).toEqual([path, before, true])
  expect(statSync(join(path, 'data/results.csv')).ino).toBe(ino)
})

test('a folder that looks like a cache is kept if git does not ignore it, or .worktreeinclude names it', async () => {
  const { path, write, remove, restore } = await tree()
  write('.gitignore', '/node_modules')
  write('.worktreeinclude', 'node_modules/local.json')
  for (const name of ['node_modules/local.json', 'fixtures/node_modules/mine.js']) write(name)
  const before = filesIn(path)
  expect(await remove({ discard: true })).toMatchObject({ preview: { notKept: { count: 0 } } })
  expect(filesIn(await restore())).toEqual(before)
})

test.each(['true', 'input'])('line ends come back as they were under core.autocrlf=%s', async (autocrlf) => {
  const { main, path, git, write, inTree, remove, restore, kept } = await tree()
  inTree('config', 'core.autocrlf', autocrlf)
  write('.gitattributes', '*.bat eol=crlf\n')
  const texts = { unix: 'a\nb\n', dos: 'a\r\nb\r\n', mixed: 'a\r\nb\n', 'unix.bat': 'a\n', 'dos.bat': 'a\r\n' }
  for (const [name, text] of Object.entries(texts)) write(name, text)
  inTree('add', '.')
  inTree('commit', '-m', 'Line ends')
  const before = treeState(git, path)
  await remove()
  expect(readdirSync((await kept())[0].filesFolder).sort()).toEqual(['dos', 'mixed', 'unix.bat'])
  git(main, 'config', 'core.autocrlf', 'true')
  expect([treeState(git, await restore()), inTree('status', '--porcelain')]).toEqual([before, ''])
})

test.each([
  ['renamed', ['branch', '-m', 'better'], ['main']],
  ['left', ['switch', '-c', 'better'], ['agent', 'main']],
])('once the branch is %s, the new one is shown, deleted and restored, with its upstream', async (_, args, others) => {
  const { run, workspace, env, main, git, inTree, remove, restore, preview } = await tree()
  const { consent } = await preview()
  inTree(...args)
  expect(await removeWorkspace(run, workspace, { env, consent, deleteBranch: true })).toMatchObject({ kind: 'refused' })
  inTree('commit', '--allow-empty', '-m', 'Not merged')
  inTree('remote', 'add', 'origin', main)
  inTree('fetch')
  inTree('branch', '--set-upstream-to=origin/main')
  inTree('config', 'branch.better.description', 'Two\nlines')
  const settings = inTree('config', '--get-regexp', '^branch')

  expect(await remove({ deleteBranch: true })).toMatchObject({
    undo: { branch: 'better' },
    preview: { branch: 'better', merge: { isMerged: false } },
  })
  expect(git(main, 'branch', '--format=%(refname:short)').trim().split('\n')).toEqual(others)
  await restore()
  expect([inTree('branch', '--show-current'), inTree('config', '--get-regexp', '^branch')]).toEqual([
    'better\n',
    settings,
  ])
})

test('a worktree that is asked for by a branch that has gone is kept by that name, and no other branch is deleted', async () => {
  const { run, workspace, env, main, git, inTree } = await tree()
  inTree('switch', '-c', 'develop')
  inTree('branch', '-D', 'agent')
  const outcome = await removeWorkspace(run, workspace, { env, branch: 'agent', deleteBranch: true })
  expect([outcome, git(main, 'branch')]).toMatchObject([{ undo: { branch: 'agent' } }, '  develop\n* main\n'])
})

test('once the repository has moved, a worktree is restored beside it', async () => {
  const { run, env, main, path, git, write, remove } = await tree()
  write('draft')
  const before = treeState(git, path)
  await remove({ discard: true })
  const moved = join(tempFolder(), 'moved')
  renameSync(main, moved)
  const found = await findGit(run, 'local', env)
  const restored = await restoreWorktree(run, found, (await removedWorktreesIn(found, moved))[0])
  expect(restored).toMatchObject({ path: join(`${moved}.worktrees`, 'agent'), worktree: { repository: moved } })
  expect([treeState(git, restored.path), existsSync(`${main}.worktrees`)]).toEqual([before, false])
})

test('a worktree that was repaired after its repository moved is removed and restored', async () => {
  const { run, env, workspace, main, path, git } = await tree()
  await writeMark(await findGit(run, 'local', env), path, workspace.worktree)
  const moved = join(tempFolder(), 'moved')
  renameSync(main, moved)
  git(moved, 'worktree', 'repair')
  const worktree = await markedWorktree(run.hosts.local, path)
  expect(await removeWorkspace(run, { ...workspace, worktree }, { env })).toMatchObject({ undo: { repository: moved } })
  const found = await findGit(run, 'local', env)
  const restored = await restoreWorktree(run, found, (await removedWorktreesIn(found, moved))[0])
  expect(git(restored.path, 'status', '--porcelain', '--branch')).toBe('## agent\n')
})

test('a removed worktree tells its size and what only it holds, and can be deleted', async () => {
  const { run, env, main, git, write, inTree, remove, kept } = await tree()
  write('.gitignore', 'data')
  write('committed', 'x'.repeat(500_000))
  inTree('add', '.')
  inTree('commit', '-m', 'Only here')
  write('staged')
  inTree('add', '.')
  write('data/results.csv', 'x'.repeat(100_000))
  await remove({ discard: true, deleteBranch: true })
  const [found, [one]] = [await findGit(run, 'local', env), await kept()]
  expect(Math.floor((await sizeOf(found.host, one)) / 10_000)).toBe(10)
  expect(await storedContentsOf(found, one)).toEqual({
    files: { paths: ['staged', 'data/results.csv'], count: 2 },
    commits: 1,
  })
  await deleteForGood(found, one)
  expect([readdirSync(join(main, '.git/tender/removed')), git(main, 'for-each-ref', 'refs/tender')]).toEqual([[], ''])
})

// The archive is a repository in which Tender at abed70c made and removed two worktrees, with their branches.
test('worktrees that were removed with a record of version 1 come back whole', async () => {
  const [run, { env, git }, folder] = [await testRun(), repository({ commit: false }), tempFolder()]
  const input = readFileSync(new URL('fixtures/removed-v1.tar.gz', import.meta.url))
  execFileSync('tar', ['-xzf', '-'], { cwd: folder, input })
  const main = join(folder, 'app')
  if (isWindows) git(main, 'config', 'core.autocrlf', 'false')
  // They must not have expired.
  vi.spyOn(Date, 'now').mockReturnValue(Date.UTC(2027, 0, 1))
  const found = await findGit(run, 'local', env)
  for (const kept of await removedWorktreesIn(found, main)) await restoreWorktree(run, found, kept)

  const [busy, clean] = ['busy', 'clean'].map((name) => join(`${main}.worktrees`, name))
  const text = (name) => readFileSync(join(busy, name), 'utf8')
  expect(git(busy, 'status', '--porcelain', '-z', '--branch', '--ignored', '-uall').split('\0')).toEqual([
    ...['## busy', 'MM README', ' D src/deleted', '?? notes/plan', '?? src/new é', '!! .env', ''],
  ])
  expect(['README', 'notes/plan', 'src/new é', '.env'].map(text)).toEqual(['unstaged\n', 'plan\n', 'new\n', 'KEY=1\n'])
  expect([git(busy, 'show', ':README'), git(busy, 'log', '--format=%s')]).toEqual(['staged\n', 'Only here\nStart\n'])
  expect([git(clean, 'status', '--porcelain', '--branch'), await removedWorktreesIn(found, main)]).toEqual([
    '## clean\n',
    [],
  ])
})

test('a worktree that stayed open while its repository moved can be removed', async () => {
  const { run, workspace, main, path, git, env } = await tree()
  await writeMark(await findGit(run, 'local', env), path, workspace.worktree)
  const repository = `${main} moved`
  renameSync(main, repository)
  git(repository, 'worktree', 'repair')
  expect(await removeWorkspace(run, workspace, { env })).toMatchObject({ kind: 'removed', undo: { repository } })
})

test('a link among the removed worktrees leads to no deletion outside them', async () => {
  const { main, kept } = await tree()
  const [store, elsewhere] = [join(main, '.git', 'tender', 'removed'), `${main}-elsewhere`]
  for (const folder of [store, join(elsewhere, 'files')]) mkdirSync(folder, { recursive: true })
  symlinkSync(elsewhere, join(store, `${'a'.repeat(32)}.deleting`), 'junction')
  expect([await kept(), existsSync(join(elsewhere, 'files'))]).toEqual([[], true])
})
