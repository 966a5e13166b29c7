// Looking at a folder runs nothing that its repository names, stores nothing, and reads no more than it must.
import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test, vi } from 'vitest'
import { previewRemoval } from '../../src/main/workspaces/worktrees/removal.ts'
import { testApp } from '../app/fixtures/test-app.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { repository } from './fixtures/repository.ts'
import { testWorktree } from './fixtures/test-worktree.ts'

const hasLfs = spawnSync('git', ['lfs', 'version']).status === 0

function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
}

function commit({ git, path }, files, folder = path) {
  write(folder, files)
  git(folder, 'add', '.')
  git(folder, 'commit', '-m', 'Files')
}

/** Shell commands for git's config, each of which leaves its name behind. */
function tripwires() {
  const folder = tempFolder()
  return {
    command: (name) => `touch '${folder.replaceAll('\\', '/')}/${name}'; cat`,
    ran: () => readdirSync(folder),
  }
}

/** Opens a folder, and gives the line counts and the diff of each changed file. */
async function lookAt(app, folder) {
  const { id } = await app.workbench.openFolder(folder)
  expect(await app.changes.summaryOf(id)).toMatchObject({ problem: null })
  const files = app.changes.filesOf(id)
  const diffs = await Promise.all(files.map(async ({ path }) => [path, await app.changes.diffOf(id, path)]))
  return { lines: Object.fromEntries(files.map(({ path, lines }) => [path, lines])), diffs: Object.fromEntries(diffs) }
}

const ONE_MORE = { added: 1, removed: 0 }

test('no filter, diff program or monitor runs, however it is named, and a filtered file has no count', async () => {
  const repo = repository()
  const { command, ran } = tripwires()
  const filters = { a: 'plain', b: 'Dotted.Name', c: 'x=y', d: 'long', e: 'included', f: '' }
  const attributes = Object.entries(filters).map(([file, name]) => `${file} filter=${name}\n`)
  const names = [...Object.keys(filters), 'converted', 'external', 'undefined']
  const others = 'converted diff=converted\nexternal diff=external\nundefined filter=undefined\n'
  commit(repo, { '.gitattributes': attributes.join('') + others, ...Object.fromEntries(names.map((n) => [n, '1\n'])) })
  for (const key of [
    'filter.plain.clean',
    'filter.plain.smudge',
    'filter.Dotted.Name.clean',
    'filter.x=y.clean',
    'filter..clean',
    'filter.long.process',
    'diff.converted.textconv',
    'diff.external.command',
    'diff.external',
    'core.fsmonitor',
  ])
    repo.git(repo.path, 'config', key, key.endsWith('process') ? `${command(key)} </dev/null` : command(key))
  repo.git(repo.path, 'config', 'filter.plain.required', 'true')
  repo.git(repo.path, 'config', '--file', '.git/more', 'filter.included.clean', command('included'))
  repo.git(repo.path, 'config', 'includeIf.onbranch:main.path', 'more')
  write(repo.path, Object.fromEntries(names.map((name) => [name, '1\n2\n'])))

  const { lines, diffs } = await lookAt(await testApp(), repo.path)

  expect(ran()).toEqual([])
  const uncounted = Object.fromEntries(Object.keys(filters).map((name) => [name, null]))
  expect(lines).toEqual({ ...uncounted, converted: ONE_MORE, external: ONE_MORE, undefined: ONE_MORE })
  expect(diffs).toMatchObject({ a: { remark: expect.stringContaining('filter') }, converted: { after: '1\n2\n' } })
})

test('a filter whose name is not UTF-8 cannot be turned off, so Tender says why it does not look', async () => {
  const repo = repository()
  const { command, ran } = tripwires()
  const bytes = (...parts) => Buffer.concat([Buffer.from(parts[0]), Buffer.of(0xff), Buffer.from(parts[1])])
  appendFileSync(join(repo.path, '.git/config'), bytes('[filter "', `"]\nclean = "${command('odd')}"\n`))
  write(repo.path, { '.gitattributes': bytes('README filter=', '\n'), README: 'edited\n' })
  const app = await testApp({ folder: repo.path })

  const summary = await app.changes.summaryOf(app.workspace.id)

  expect(ran()).toEqual([])
  expect(summary.problem).toContain('not UTF-8')
})

test('nor for an untracked file that may be a renamed one, which git is given in a copy of the index', async () => {
  const repo = repository()
  const { command, ran } = tripwires()
  commit(repo, { '.gitattributes': '*.big filter=big\n*.doc diff=doc\n', 'old.doc': '1\n2\n3\n' })
  for (const key of ['filter.big.clean', 'diff.doc.textconv', 'diff.external', 'core.fsmonitor', 'core.pager'])
    repo.git(repo.path, 'config', key, command(key))
  writeFileSync(join(repo.path, '.git/hooks/post-index-change'), `#!/bin/sh\n${command('hook')}`, { mode: 0o755 })
  rmSync(join(repo.path, 'old.doc'))
  write(repo.path, { 'new.doc': '1\n2\n3\n4\n', 'new.big': '1\n' })
  const { lines, diffs } = await lookAt(await testApp(), repo.path)
  expect([lines, ran()]).toEqual([{ 'new.doc': ONE_MORE, 'new.big': null }, []])
  expect(diffs['new.doc']).toMatchObject({ hunks: [[3, 3, 3, 4]] })
})

test("a submodule's own filter does not run, and the submodule is listed only while it has changes", async () => {
  const [outer, inner] = [repository(), repository()]
  const { command, ran } = tripwires()
  commit(inner, { '.gitattributes': 'README filter=own\n' })
  outer.git(outer.path, '-c', 'protocol.file.allow=always', 'submodule', 'add', inner.path, 'sub')
  outer.git(outer.path, 'commit', '-m', 'Submodule')
  const sub = join(outer.path, 'sub')
  outer.git(sub, 'config', 'filter.own.clean', command('own'))
  utimesSync(join(sub, 'README'), 1, 1)
  const app = await testApp()
  expect((await lookAt(app, outer.path)).lines).toEqual({})

  write(sub, { README: 'HELLO\n' })
  const { diffs } = await lookAt(app, outer.path)

  expect(ran()).toEqual([])
  expect(diffs).toEqual({ sub: { kind: 'remark', remark: expect.stringContaining('another repository') } })
  outer.git(outer.path, 'config', 'submodule.sub.ignore', 'dirty')
  expect((await lookAt(app, outer.path)).lines).toEqual({})
})

test('a partial clone fetches nothing, and only the file whose base is missing has no count', async () => {
  const origin = repository()
  const { command, ran } = tripwires()
  commit(origin, { other: '1\n' })
  origin.git(origin.path, 'branch', 'old')
  commit(origin, { README: 'newer\n' })
  origin.git(origin.path, 'config', 'uploadpack.allowFilter', 'true')
  const clone = join(tempFolder(), 'clone')
  origin.git(origin.path, 'clone', '--filter=blob:none', pathToFileURL(origin.path).href, clone)
  origin.git(clone, 'branch', '--set-upstream-to=origin/old')
  origin.git(clone, 'config', 'remote.origin.uploadpack', `${command('fetch')} </dev/null; git-upload-pack`)
  write(clone, { other: '1\n2\n' })
  const packs = readdirSync(join(clone, '.git/objects/pack'))

  const { lines, diffs } = await lookAt(await testApp(), clone)

  expect(ran()).toEqual([])
  expect(readdirSync(join(clone, '.git/objects/pack'))).toEqual(packs)
  expect(lines).toEqual({ README: null, other: ONE_MORE })
  expect(diffs.README.remark).toContain('partial clone')
})

test('Git LFS stores nothing for a look, and a file that was only touched is not listed', async ({ skip }) => {
  skip(!hasLfs, 'git-lfs is not installed')
  const repo = repository()
  repo.git(repo.path, 'lfs', 'install', '--local')
  repo.git(repo.path, 'lfs', 'track', '*.dat')
  const big = (fill) => Buffer.alloc(100_000, fill)
  commit(repo, { 'edited.dat': big(0), 'grown.dat': 'a\n', 'touched.dat': big(1), 'run.dat': big(2), 'gone.dat': 'x' })
  write(repo.path, { 'edited.dat': big(3), 'grown.dat': 'a\nb\n' })
  rmSync(join(repo.path, 'gone.dat'))
  utimesSync(join(repo.path, 'touched.dat'), 1, 1)
  if (isPosix) spawnSync('chmod', ['+x', join(repo.path, 'run.dat')])
  const stored = () => readdirSync(join(repo.path, '.git'), { recursive: true })
  const before = stored()
  const app = await testApp()

  const { lines } = await lookAt(app, repo.path)

  expect(stored()).toEqual(before)
  expect(lines).toEqual({
    'edited.dat': null,
    'grown.dat': null,
    'gone.dat': null,
    ...(isPosix && { 'run.dat': null }),
  })
  write(repo.path, { 'edited.dat': big(0), 'touched.dat': big(4) })
  const later = Object.keys((await lookAt(app, repo.path)).lines)
  expect([later.includes('edited.dat'), later.includes('touched.dat')]).toEqual([false, true])
})

test('a filtered file that was just checked out is not listed, nor is a binary one that was only touched', async () => {
  const repo = repository()
  repo.git(repo.path, 'config', 'filter.upper.clean', 'tr a-z A-Z')
  repo.git(repo.path, 'config', 'filter.upper.smudge', 'tr A-Z a-z')
  commit(repo, { '.gitattributes': 'secret filter=upper\n', secret: 'text\n', picture: Buffer.of(1, 0, 2) })
  const path = join(tempFolder(), 'fresh')
  repo.git(repo.path, 'worktree', 'add', path)
  // Git distrusts the times of a file that is no older than the index, as happens at the end of every checkout.
  utimesSync(join(repo.path, '.git/worktrees/fresh/index'), 1, 1)
  utimesSync(join(path, 'picture'), 1, 1)
  const app = await testApp()
  expect((await lookAt(app, path)).lines).toEqual({})

  write(path, { secret: 'next\n' })
  expect((await lookAt(app, path)).lines).toEqual({ secret: null })
})

test('in a folder of a larger repository, untracked files outside it are left unread', async () => {
  const home = repository()
  home.git(home.path, 'config', 'status.showUntrackedFiles', 'no')
  write(home.path, { README: 'hello\nagain\n', 'diary.txt': 'x\n', 'notes [1]/new': 'x\n', 'notes 1/other': 'x\n' })

  const { lines } = await lookAt(await testApp(), join(home.path, 'notes [1]'))

  expect(lines).toEqual({ README: ONE_MORE, 'notes [1]/new': ONE_MORE })
})

test('a repository whose config puts its working tree elsewhere does not lead Tender there', async () => {
  const repo = repository()
  const elsewhere = tempFolder()
  write(elsewhere, { 'diary.txt': 'x\n' })
  repo.git(repo.path, 'config', 'core.worktree', elsewhere)
  const app = await testApp({ folder: repo.path })

  expect(await app.changes.summaryOf(app.workspace.id)).toBe(null)
})

test('listing worktrees, the form for a new one and the preview of a removal run nothing either', async ({ skip }) => {
  skip(!hasLfs, 'git-lfs is not installed')
  const [repo, inner] = [repository(), repository()]
  const { command, ran } = tripwires()
  repo.git(repo.path, 'lfs', 'install', '--local')
  commit(inner, { '.gitattributes': 'README filter=own\n' })
  const attributes = '*.dat filter=lfs -text\n*.txt filter=plain\n'
  commit(repo, {
    '.gitattributes': attributes,
    'edited.dat': 'a',
    'touched.dat': 'b',
    'edited.txt': 'c',
    'hidden.txt': 'd',
  })
  const app = await testApp({ folder: repo.path })
  await app.tender('worktree', 'new', 'gone')
  expect(await app.tender('worktree', 'remove', 'gone')).toMatchObject({ code: 0 })
  const path = (await app.tender('worktree', 'new', 'work')).stdout.trim()
  repo.git(path, '-c', 'protocol.file.allow=always', 'submodule', 'add', inner.path, 'sub')
  repo.git(path, 'commit', '-m', 'Submodule')
  repo.git(path, 'update-index', '--assume-unchanged', 'hidden.txt')
  repo.git(path, 'config', 'filter.plain.clean', command('filter'))
  repo.git(path, 'config', 'core.fsmonitor', command('monitor'))
  repo.git(join(path, 'sub'), 'config', 'filter.own.clean', command('submodule'))
  for (const hook of ['post-index-change', 'reference-transaction'])
    writeFileSync(join(repo.path, '.git/hooks', hook), `#!/bin/sh\n${command(hook)} </dev/null\n`, { mode: 0o755 })
  write(path, { 'edited.dat': 'A', 'edited.txt': 'C', 'hidden.txt': 'D' })
  for (const name of ['touched.dat', 'sub/README']) utimesSync(join(path, name), 1, 1)
  const stored = () => readdirSync(join(repo.path, '.git/lfs'), { recursive: true })
  const before = stored()
  const workspace = app.workbench.arrangement.workspaces.find((one) => one.path === path)

  expect(await app.tender('worktree', 'list')).toMatchObject({ code: 0 })
  for (const folder of [path, join(path, 'sub')]) await app.call('worktree.choices', { where: { folder } })
  const { preview, obstacles } = await previewRemoval(app.run, workspace, { env: repo.env })
  await app.changes.summaryOf(app.workspace.id)
  expect(await app.call('worktree.removed')).toHaveLength(1)
  // The list deletes what has been kept long enough.
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 31 * 86_400_000)
  expect(await app.call('worktree.removed').finally(() => later.mockRestore())).toEqual([])

  expect([ran(), obstacles]).toEqual([[], []])
  expect(stored()).toEqual(before)
  expect(preview.work.paths).toEqual(['edited.dat', 'edited.txt', 'hidden.txt'])
})

test("a preview that searches the history for a submodule's commit checks no signature", async () => {
  const [{ run, workspace, env, git }, inner] = [await testWorktree(), repository()]
  const { command, ran } = tripwires()
  const { path } = workspace
  git(path, '-c', 'protocol.file.allow=always', 'submodule', 'add', inner.path, 'sub')
  const sub = join(path, 'sub')
  git(sub, 'checkout', '--detach')
  git(sub, 'commit', '--allow-empty', '-m', 'Only here')
  git(path, 'commit', '-am', 'Point to it')
  git(sub, 'checkout', 'main')
  git(path, 'commit', '-am', 'Point away')
  const folder = tempFolder()
  const signature = '\ngpgsig -----BEGIN PGP SIGNATURE-----\n -----END PGP SIGNATURE-----\n\n'
  write(folder, { signed: git(path, 'cat-file', 'commit', 'HEAD').replace('\n\n', signature) })
  git(path, 'reset', '--soft', git(path, 'hash-object', '-w', '-t', 'commit', join(folder, 'signed')).trim())
  writeFileSync(join(folder, 'gpg'), `#!/bin/sh\n${command('gpg')}\n`, { mode: 0o755 })
  git(path, 'config', 'gpg.program', join(folder, 'gpg'))
  git(path, 'config', 'log.showSignature', 'true')

  const { obstacles } = await previewRemoval(run, workspace, { env })

  expect(obstacles).toMatchObject([{ cause: expect.stringContaining('sub') }])
  expect(ran()).toEqual([])
})

test('a home that is a repository of dotfiles has its untracked files left unread', async () => {
  const [app, { git }] = [await testApp(), repository()]
  const path = app.env.HOME
  git(path, 'init')
  git(path, 'config', 'status.showUntrackedFiles', 'no')
  commit({ git, path }, { README: 'hello\n' })
  write(path, { README: 'hello\nagain\n', 'diary.txt': 'x\n' })

  expect((await lookAt(app, path)).lines).toEqual({ README: ONE_MORE })
})
