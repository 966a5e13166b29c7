// `tender worktree new`, as a user meets it.
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../app/fixtures/test-app.ts'
import { host } from '../process/fixtures/real-processes.ts'
import { start } from '../support/child.ts'
import { canMount, NEEDS_ROOT, smallDisk } from '../support/small-disk.ts'
import { isPosix, isWindows } from '../support/systems.ts'
import { TENDER } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { NOTHING_MADE, slowHook, whatIsMade } from './fixtures/making.ts'
import { repository } from './fixtures/repository.ts'

async function setUp() {
  const repo = repository()
  return { ...repo, repo, app: await testApp({ folder: repo.path }) }
}

test('attempts take numbers that no branch has: here, on a remote, or of a worktree that can be restored', async () => {
  const { app, path, git } = await setUp()
  await app.tender('worktree', 'new', 'try', '--attempts', '2')
  git(`${path}.worktrees/try-1`, 'commit', '--allow-empty', '-m', 'Rejected')
  await app.tender('worktree', 'remove', 'try-1')
  await app.tender('worktree', 'remove', 'try-2', '--delete-branch')
  git(path, 'update-ref', 'refs/remotes/origin/try-3', 'HEAD')
  git(path, 'branch', 'try-5/more')
  git(path, 'branch', 'Try-6')
  const made = JSON.parse((await app.tender('worktree', 'new', 'try', '--attempts', '2', '--json')).stdout)
  expect(made.map(({ branch, path: folder, pane }) => [branch, git(folder, 'log', '--format=%s'), pane])).toEqual([
    ['try-4', 'Start\n', null],
    ['try-7', 'Start\n', null],
  ])
})

test.runIf(isPosix)('a slow hook is named and heard, and Ctrl-C ends it and undoes every attempt', async () => {
  const { app, repo, path } = await setUp()
  const hook = slowHook(repo, 'try-2')
  const command = start(process.execPath, [TENDER, 'worktree', 'new', 'try', '--attempts', '3'], {
    env: app.env,
    cwd: path,
  })
  await until(() => command.output.stderr.includes('Installing in try-2'))
  expect(command.output.stderr).toContain(`Waiting for git to check out try-2, and for the hook ${hook.path}.`)
  command.process.kill('SIGINT')
  await command.ended
  expect([(await host.probe(hook.pid())).kind, whatIsMade(repo)]).toEqual(['gone', NOTHING_MADE])
})

test('a quit undoes the attempts that were made already', async () => {
  const { app, repo } = await setUp()
  const hook = slowHook(repo, 'try-2')
  const making = app.tender('worktree', 'new', 'try', '--attempts', '2')
  await until(hook.pid)
  await app.end()
  expect([(await making).code, whatIsMade(repo)]).toEqual([1, NOTHING_MADE])
})

test.for([
  ['the first checkout', 300_000],
  ['the second attempt', 1_100_000],
  ['the copy of an included file', 650_000],
  ['the branch', 0],
])('a disk that is full at %s is left with no branch and no folder', async ([, bytesLeft], { skip }) => {
  skip(!canMount, NEEDS_ROOT)
  const [source, disk] = [repository(), smallDisk(4)]
  writeFileSync(join(source.path, 'large'), 'x'.repeat(500_000))
  for (const name of ['.gitignore', '.worktreeinclude']) writeFileSync(join(source.path, name), '.env\n')
  source.git(source.path, 'add', '.')
  source.git(source.path, 'commit', '-m', 'Large')
  const repo = { ...source, path: join(disk.path, 'repo') }
  repo.git(disk.path, 'clone', source.path, repo.path)
  writeFileSync(join(repo.path, '.env'), 'x'.repeat(300_000))
  const app = await testApp({ folder: repo.path })
  const free = disk.fill(bytesLeft)
  const { code, stderr } = await app.tender('worktree', 'new', 'try', '--attempts', bytesLeft > 1e6 ? '2' : '1')
  expect([code, whatIsMade(repo)], stderr).toEqual([1, NOTHING_MADE])
  expect(stderr).toContain('No worktree or branch was left behind.')
  free()
  expect(await app.tender('worktree', 'new', 'try')).toMatchObject({ code: 0, stdout: `${repo.path}.worktrees/try\n` })
})

test('an included link leads to the same file, or to the copy of it that the worktree has', async () => {
  const { app, path } = await setUp()
  mkdirSync(join(path, 'config'))
  for (const name of ['.gitignore', '.worktreeinclude']) writeFileSync(join(path, name), '.env*\n')
  const files = { '../secrets': 'outside', 'config/untracked': 'not copied', '.env.real': 'copied' }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text)
  const links = {
    '.env': '../secrets',
    'config/.env': 'untracked',
    '.env.own': '.env.real',
    '.env.tracked': 'README',
    '.env.chain': '.env',
    '.env.around': `../${basename(path)}/.env.real`,
  }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(path, name))
  const made = (await app.tender('worktree', 'new', 'x')).stdout.trim()
  for (const name of ['.env.real', 'README']) writeFileSync(join(made, name), 'its own')
  expect(Object.keys(links).map((name) => readFileSync(join(made, name), 'utf8'))).toEqual([
    'outside',
    'not copied',
    'its own',
    'its own',
    'outside',
    'its own',
  ])
})

const SET_UP = [process.execPath, '-e', "require('fs').writeFileSync('built', '')"]

test('a key of setUp names its repository however the path is written', async () => {
  const { app, path } = await setUp()
  symlinkSync(dirname(path), join(app.env.HOME, 'link'), 'junction')
  const keys = [`${path}/`, `~/link/${basename(path)}`, ...(isWindows ? [path.toUpperCase()] : [])]
  for (const [at, key] of keys.entries()) {
    await app.preferences.save({ ...app.preferences.settings, setUp: { [key]: SET_UP } })
    const { stdout } = await app.tender('worktree', 'new', `x${at}`)
    expect(readdirSync(stdout.trim()), key).toContain('built')
    expect((await app.call('worktree.choices', { where: { folder: path } })).setUpKey).toBe(key)
  }
})

test('a key of setUp that can match no repository is named', async () => {
  const { app, path } = await setUp()
  mkdirSync(join(path, 'web'))
  const [missing, inner, other] = [`${path}-typo`, join(path, 'web'), repository().path]
  const setUps = Object.fromEntries(['repo', missing, inner, other].map((key) => [key, SET_UP]))
  await app.preferences.save({ ...app.preferences.settings, setUp: setUps })
  const { code, stdout, stderr } = await app.tender('worktree', 'new', 'x')
  expect([code, existsSync(join(stdout.trim(), 'built'))]).toEqual([0, false])
  expect(stderr.split('\n').filter((line) => line.includes('never used'))).toEqual([
    expect.stringMatching(/"repo".*not a full path/),
    expect.stringMatching(/-typo".*no such folder/),
    expect.stringMatching(/web".*not the top/),
  ])
})

test("--json gives the agent's pane, with a set-up before it or without", async () => {
  const { app, path } = await setUp()
  const profiles = [{ id: 'mine', name: 'Mine', command: [process.execPath, '-e', 'setInterval(() => {}, 1e6)'] }]
  for (const [branch, setUps] of Object.entries({ without: {}, with: { [path]: SET_UP } })) {
    await app.call('app.save-settings', { ...app.preferences.settings, profiles, setUp: setUps })
    const made = JSON.parse((await app.tender('worktree', 'new', branch, '--agent', 'mine', '--json')).stdout)
    expect(app.workbench.pane(made.pane)).toMatchObject({
      workspace: { path: made.path },
      saved: { spec: { kind: 'agent' } },
    })
  }
})
