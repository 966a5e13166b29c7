import { mkdirSync, readFileSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { enter, testApp } from '../app/fixtures/test-app.ts'
import { node, typed } from '../support/programs.ts'
import { legalName } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { repository } from './fixtures/repository.ts'

const [TABBED, STARRED, OUTSIDE] = [legalName('new\tname'), legalName('*.txt'), resolve('/etc/passwd')]

const lines = (count) => Array.from({ length: count }, (_, at) => `line ${at}\n`).join('')

async function appOnWorktree(files = {}) {
  const repo = repository()
  mkdirSync(join(repo.path, 'src/deep'), { recursive: true })
  for (const [name, text] of Object.entries({ 'src/deep/a.ts': lines(9), ...files }))
    writeFileSync(join(repo.path, name), text)
  repo.git(repo.path, 'add', '.')
  repo.git(repo.path, 'commit', '-m', 'Files')
  const app = await testApp({ folder: repo.path })
  const path = (await app.tender('worktree', 'new', 'work')).stdout.trim()
  const { id } = app.workbench.arrangement.workspaces[1]
  const write = (name, text) => writeFileSync(join(path, name), text)
  return {
    ...app,
    repo,
    path,
    id,
    write,
    git: (...args) => repo.git(path, ...args),
    summary: () => app.changes.summaries.find((one) => one.id === id),
  }
}

test('committed, staged, unstaged and untracked work all count against the base, and looking leaves the index alone', async () => {
  const { changes, id, path, repo, git, write } = await appOnWorktree({
    old: lines(20),
    gone: 'x\n',
    touched: 'same\n',
  })
  git('mv', 'old', TABBED)
  git('commit', '-m', 'Rename')
  repo.git(repo.path, 'commit', '--allow-empty', '-m', 'The base moves on')
  write(STARRED, 'one\ntwo')
  write('README', 'staged\n')
  git('add', 'README')
  write('src/deep/a.ts', lines(9).replace('line 4\n', '') + 'end\n')
  write('picture', Buffer.of(1, 0, 2))
  write('huge', 'x'.repeat(9e6))
  symlinkSync(OUTSIDE, join(path, 'link'))
  rmSync(join(path, 'gone'))
  utimesSync(join(path, 'touched'), 1, 1)
  const index = join(repo.path, '.git/worktrees/work/index')
  const before = [statSync(index).ino, readFileSync(index)]

  expect(await changes.summaryOf(id)).toMatchObject({
    branch: 'work',
    base: 'main',
    repository: repo.path,
    files: 8,
    added: 5,
    removed: 3,
  })
  expect(changes.filesOf(id)).toContainEqual({
    path: TABBED,
    from: 'old',
    status: 'renamed',
    lines: { added: 0, removed: 0 },
  })
  const diffs = Object.fromEntries(
    await Promise.all(changes.filesOf(id).map(async (file) => [file.path, await changes.diffOf(id, file.path)])),
  )
  expect(diffs).toMatchObject({
    [STARRED]: { before: '', after: 'one\ntwo' },
    'src/deep/a.ts': {
      before: lines(9),
      hunks: [
        [4, 5, 4, 4],
        [9, 9, 8, 9],
      ],
    },
    gone: { before: 'x\n', after: '' },
    link: { after: OUTSIDE },
    picture: { remark: expect.stringContaining('binary') },
    huge: { remark: expect.stringContaining('too large') },
    [TABBED]: { remark: expect.stringContaining('Only its name') },
  })
  expect(await changes.diffOf(id, '../secret')).toMatchObject({ kind: 'remark' })
  expect([statSync(index).ino, readFileSync(index)]).toEqual(before)
})

test('the counts follow an edit, a new folder and a merge', async () => {
  const app = await appOnWorktree()
  const { changes, repo, git, write, summary, path } = app
  await changes.follow()
  write('src/deep/a.ts', lines(10))
  await until(() => summary().added === 1)
  const shell = await app.open({ kind: 'shell' }, { workspaceId: app.id })
  const making = typed(String.raw`fs.mkdirSync('a/b', { recursive: true }); fs.writeFileSync('a/b/c', '1\n2\n3\n')`)
  enter(shell, `${making}; exit`)
  await until(() => summary().added === 4)
  writeFileSync(join(path, 'a/b/c'), '')
  await until(() => summary().added === 1)
  git('add', '.')
  git('commit', '-m', 'Work')
  repo.git(repo.path, 'merge', 'work')
  await until(() => summary().files === 0)
})

test('a repository with no commit has only new files, and a plain folder has no changes', async () => {
  const { path } = repository({ commit: false })
  writeFileSync(join(path, 'first'), 'a\n')
  const app = await testApp()
  expect(await app.changes.summaryOf(app.workspace.id)).toBe(null)
  expect(await app.changes.summaryOf((await app.workbench.openFolder(path)).id)).toMatchObject({
    branch: 'main',
    files: 1,
    added: 1,
  })
})

test('Open in Editor gives the folder and the file as they are, and names an editor that is missing', async () => {
  const app = await appOnWorktree()
  const told = join(app.env.HOME, 'told')
  const open = async (editor) => {
    await app.call('app.save-settings', { ...app.preferences.settings, editor })
    await app.call('workspace.open-in-editor', { workspaceId: app.id, file: '$(x) y' })
  }
  app.write('$(x) y', 'new')
  await app.changes.summaryOf(app.id)
  await expect(open(['no-such-editor'])).rejects.toThrow('no-such-editor was not found')
  await open(node('fs.writeFileSync(args[0], JSON.stringify(args.slice(1)))', told))
  await until(() => statSync(told, { throwIfNoEntry: false })?.size)
  expect(JSON.parse(readFileSync(told, 'utf8'))).toEqual([app.path, join(app.path, '$(x) y')])
})

test('a folder inside a repository shows its own changes once it is a repository itself', async () => {
  const outer = repository()
  const folder = join(outer.path, 'project')
  mkdirSync(folder)
  const { changes, workspace } = await testApp({ folder })
  expect(await changes.summaryOf(workspace.id)).toMatchObject({ repository: outer.path })
  outer.git(folder, 'init')
  writeFileSync(join(folder, 'a'), lines(3))
  expect(await changes.summaryOf(workspace.id)).toMatchObject({ repository: folder, files: 1, added: 3 })
})
