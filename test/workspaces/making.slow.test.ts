// A Tender that is killed while it makes worktrees, and what its next start does.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { settleUnfinished } from '../../src/main/workspaces/worktrees/all-or-nothing.ts'
import { makeWorktrees } from '../../src/main/workspaces/worktrees/make.ts'
import { markedWorktree } from '../../src/main/workspaces/worktrees/mark.ts'
import { allUnfinished } from '../../src/main/workspaces/worktrees/unfinished.ts'
import { host } from '../process/fixtures/real-processes.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { start } from '../support/child.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { NOTHING_MADE, slowHook, whatIsMade } from './fixtures/making.ts'
import { repository } from './fixtures/repository.ts'

const KILLED = fileURLToPath(new URL('fixtures/killed-making.ts', import.meta.url))

async function setUp() {
  const [run, repo] = [await testRun(), repository()]
  for (const name of ['.gitignore', '.worktreeinclude']) writeFileSync(join(repo.path, name), '.env\nnode_modules\n')
  repo.git(repo.path, 'add', '.')
  repo.git(repo.path, 'commit', '-m', 'Ignore')
  writeFileSync(join(repo.path, '.env'), 'KEY=1')
  return {
    run,
    repo,
    folders: ['try-1', 'try-2'].map((name) => join(`${repo.path}.worktrees`, name)),
    make: (verb = 'make', step = 0) =>
      start(process.execPath, [KILLED, verb, run.dataFolder, repo.path], {
        env: { ...repo.env, KILL_AT: String(step) },
      }),
    /** As a start of the app does. Gives the warnings. */
    async settle() {
      const warnings = []
      await settleUnfinished(run, (hostId) => findGit(run, hostId, repo.env), { onLeft: (text) => warnings.push(text) })
      return warnings
    },
  }
}

/** Kills Tender while the first attempt is made and the hook of the second runs. */
async function killedInHook(file = 'README.built') {
  const all = await setUp()
  const hook = slowHook(all.repo, 'try-2', file)
  const making = all.make()
  await until(hook.pid)
  making.process.kill('SIGKILL')
  await making.ended
  return { ...all, hook }
}

test.each(['make', 'undo'])(
  'a kill at each step of the %s of two attempts leaves both whole, or nothing',
  async (verb) => {
    const outcomes = new Set()
    for (let step = 1; ; step++) {
      const { run, repo, folders, make, settle } = await setUp()
      const { code, signal, stderr } = await make(verb, step).ended
      expect([await settle(), await allUnfinished(run)], `at step ${step}`).toEqual([[], []])
      const isMade = existsSync(folders[0])
      outcomes.add(isMade)
      const names = ['try-1', 'try-2']
      expect(whatIsMade(repo), `at step ${step}`).toEqual(
        isMade ? { branches: ['main', ...names], folders: names, inGit: names } : NOTHING_MADE,
      )
      for (const folder of isMade ? folders : []) {
        expect(readdirSync(folder).sort()).toEqual(readdirSync(repo.path).sort())
        expect(await markedWorktree(run.hosts.local, folder)).not.toBeNull()
      }
      expect(repo.git(repo.path, 'worktree', 'list', '--porcelain')).not.toContain('locked')
      if (signal === null)
        return expect([code, stderr, step > 12, outcomes.size]).toEqual([0, '', true, verb === 'make' ? 2 : 1])
    }
  },
  600_000,
)

test('a kill in the middle of a checkout leaves nothing, even if git is killed too', async () => {
  const { repo, make, settle } = await setUp()
  const pidFile = join(tempFolder(), 'pid')
  writeFileSync(join(repo.path, '.git/info/attributes'), 'README filter=slow\n')
  repo.git(repo.path, 'config', 'filter.slow.smudge', `ps -o pgid= $$ > '${pidFile}'; sleep 600`)
  const making = make()
  const group = await until(() => existsSync(pidFile) && Number(readFileSync(pidFile, 'utf8')))
  making.process.kill('SIGKILL')
  process.kill(-group, 'SIGKILL')
  await making.ended
  expect([await settle(), whatIsMade(repo)]).toEqual([[], NOTHING_MADE])
})

test('after a kill, the hook is ended and what it installed is no reason to keep a worktree', async () => {
  const { repo, hook, settle } = await killedInHook('node_modules/left-pad/index.js')
  expect([await settle(), (await host.probe(hook.pid())).kind, whatIsMade(repo)]).toEqual([[], 'gone', NOTHING_MADE])
})

test("after a kill, a file that the hook may have written keeps its worktree, since it may be the user's", async () => {
  const { repo, settle } = await killedInHook('generated')
  expect([await settle(), whatIsMade(repo).folders]).toEqual([
    [expect.stringMatching(/try-2, and has left it.*\(generated\)/), expect.stringMatching(/try-1.*Removed Worktrees/)],
    ['try-2'],
  ])
})

test.each([
  ['a new file', 0, 'notes', (folder) => writeFileSync(join(folder, 'notes'), '')],
  ['an edit', 0, 'README', (folder) => writeFileSync(join(folder, 'README'), 'mine')],
  ['an edit of an included file', 0, '.env', (folder) => writeFileSync(join(folder, '.env'), 'KEY=2')],
  ['a commit', 0, 'another commit', (folder, git) => git(folder, 'commit', '--allow-empty', '-m', 'Mine')],
  ['an edit where the hook ran', 1, 'README', (folder) => writeFileSync(join(folder, 'README'), 'mine')],
  ['an ignored file where the hook ran', 1, '.env', (folder) => writeFileSync(join(folder, '.env'), 'KEY=2')],
])('%s, made after the kill, keeps its worktree and no other', async (_, at, named, work) => {
  const { run, repo, folders, settle } = await killedInHook('node_modules/built')
  work(folders[at], repo.git)
  const before = repo.git(folders[at], 'status', '--porcelain', '--ignored', '--branch')
  expect(await settle()).toEqual([expect.stringMatching(new RegExp(`try-${at + 1}, and has left it.*${named}`))])
  const name = `try-${at + 1}`
  expect(whatIsMade(repo)).toEqual({ branches: ['main', name], folders: [name], inGit: [name] })
  expect(repo.git(folders[at], 'status', '--porcelain', '--ignored', '--branch')).toBe(before)
  expect(await markedWorktree(run.hosts.local, folders[at])).toMatchObject({ branch: name })
  expect(await settle()).toEqual([])
})

test("a worktree, a branch and a folder that the user has made in place of Tender's are left alone", async () => {
  const { run, repo, folders, settle } = await killedInHook()
  const git = (...args) => repo.git(repo.path, ...args)
  await run.sweep()
  rmSync(join(repo.path, '.git/hooks/post-checkout'))
  for (const folder of folders) git('worktree', 'remove', '--force', '--force', folder)
  git('branch', '-D', 'try-1', 'try-2')
  git('branch', 'try-2')
  git('worktree', 'add', '-b', 'try-1', folders[0])
  mkdirSync(folders[1])
  writeFileSync(join(folders[1], 'notes'), 'mine')
  const before = whatIsMade(repo)
  await settle()
  expect([whatIsMade(repo), readdirSync(folders[1])]).toEqual([before, ['notes']])
})

test('what a living Tender is making is left alone, and the next making clears up after a dead one', async () => {
  const { run, repo, make, settle } = await setUp()
  const hook = slowHook(repo, 'try-2', 'node_modules/built')
  const making = make()
  await until(hook.pid)
  expect([await settle(), whatIsMade(repo).folders]).toEqual([[], ['try-1', 'try-2']])
  making.process.kill('SIGKILL')
  await making.ended
  await makeWorktrees(run, { workspace: { hostId: 'local', path: repo.path }, branches: ['try-1'], env: repo.env })
  expect(whatIsMade(repo).folders).toEqual(['try-1'])
})
