import { execFileSync } from 'node:child_process'
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { commitAndMerge } from '../../src/main/workspaces/merging/merge.ts'
import { makeWorktrees } from '../../src/main/workspaces/worktrees/make.ts'
import { testApp } from '../app/fixtures/test-app.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { start } from '../support/child.ts'
import { cleanUp, pendingSteps } from '../support/clean-up.ts'
import { canMount, NEEDS_ROOT, smallDisk } from '../support/small-disk.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { TENDER } from '../support/tender.ts'
import { until } from '../support/until.ts'
import { project, text, write } from './fixtures/branches.ts'
import { LAYOUTS } from './fixtures/layouts.ts'
import { everything, mergeable } from './fixtures/merging.ts'
import { filesIn } from './fixtures/tree-state.ts'

const KILLED = fileURLToPath(new URL('fixtures/killed-merge.ts', import.meta.url))

const edit = fc.tuple(
  fc.constantFrom('a', 'b', 'README', 'c d', 'c d/é', 'x/y/z', 'ignored'),
  fc.constantFrom('top', 'bottom', 'crlf', 'program', 'link', 'delete'),
  fc.constantFrom('committed', 'committed', 'staged', 'left', 'hidden'),
)

/** Makes an edit in place of whatever is in its way. Git may refuse to stage it. */
function apply(git, folder, side, [name, how, fate]) {
  const file = join(folder, name)
  if (lstatSync(dirname(file), { throwIfNoEntry: false })?.isDirectory() === false) rmSync(dirname(file))
  rmSync(file, { recursive: true, force: true })
  mkdirSync(dirname(file), { recursive: true })
  const content = how === 'crlf' ? text({ 9: side }).replaceAll('\n', '\r\n') : text({ [how === 'top' ? 1 : 18]: side })
  if (how === 'link') symlinkSync(side, file)
  else if (how !== 'delete') write(folder, { [name]: content }, how === 'program' ? 0o755 : 0o644)
  try {
    if (fate === 'hidden' && side === 'base') git(folder, 'update-index', '--assume-unchanged', name)
    if (fate === 'staged' || fate === 'committed') git(folder, 'add', '--force', '--all', '--', name)
    if (fate === 'committed') git(folder, 'commit', '-m', name)
  } catch {}
}

test("a merge either completes, and keeps the user's own files, or leaves both branches, both indexes and every file as they were", async () => {
  const seen = new Set()
  const scenario = fc.record({
    inBase: fc.array(edit, { maxLength: 3 }),
    inWork: fc.array(edit, { minLength: 1, maxLength: 4 }),
    squash: fc.boolean(),
    isCheckedOut: fc.constantFrom(true, true, true, false),
    autocrlf: fc.constantFrom('false', 'false', 'true'),
    refuses: fc.constantFrom(null, null, null, 'pre-commit', 'commit-msg', 'reference-transaction', 'signing'),
  })
  const property = fc.asyncProperty(scenario, async ({ inBase, inWork, squash, isCheckedOut, autocrlf, refuses }) => {
    const keep = pendingSteps()
    const { path, work, git, hook, merge, everything: look, warnings } = await mergeable()
    write(path, { '.git/info/exclude': 'ignored\n' })
    git(path, 'config', 'core.autocrlf', autocrlf)
    for (const one of inBase) apply(git, path, 'base', one)
    for (const one of inWork) apply(git, work, 'work', one)
    if (!isCheckedOut) git(path, 'switch', '-c', 'other')
    if (refuses === 'signing')
      write(path, {
        '.git/config': `${readFileSync(join(path, '.git/config'))}[commit]\ngpgsign\n[gpg]\nprogram = false\n`,
      })
    else if (refuses === 'reference-transaction') hook(refuses, '! grep -q refs/heads/main')
    else if (refuses) hook(refuses, '[ "$(git branch --show-current)" = agent ]')
    const before = look()
    const [base] = git(path, 'rev-parse', 'main').split('\n')
    const own = filesIn(path)

    const { kind } = await merge({ squash }).catch(() => ({ kind: 'failed' }))

    seen.add(kind)
    const after = look()
    expect(warnings).toEqual([])
    if (kind !== 'done') expect(after).toEqual(before)
    else {
      expect([after.work.files, after.strays]).toEqual([before.work.files, []])
      expect([after.work.status, after.base.status]).toEqual(['## agent\n', before.base.status])
      expect(git(path, 'rev-parse', 'main^{tree}')).toBe(git(path, 'merge-tree', '--write-tree', base, 'agent'))
      // A file may have gone or changed only if the last commit held it as it was.
      const pristine = join(tempFolder(), 'pristine')
      git(path, 'worktree', 'add', '--detach', pristine, base)
      const lines = (entry = '') =>
        entry.includes('→') ? entry : atob(entry.replace(/^\d+ /, '')).replaceAll('\r', '')
      const committed = filesIn(pristine)
      for (const [name, entry] of Object.entries(own))
        if (after.base.files[name] !== entry)
          expect([name, isCheckedOut, lines(entry)]).toEqual([name, true, lines(committed[name])])
    }
    await cleanUp(keep)
  })
  await fc.assert(property, {
    seed: Number(process.env.TENDER_TEST_SEED ?? 23),
    numRuns: Number(process.env.TENDER_TEST_RUNS ?? 40),
    endOnFailure: true,
  })
  expect([...seen]).toEqual(expect.arrayContaining(['done', 'failed', 'conflicts', 'in-the-way']))
}, 300_000)

/** Both sides have moved, and both have uncommitted work. */
function diverge({ path, git, commit }, work) {
  commit(path, { a: text({ 1: 'theirs' }) })
  write(path, { README: 'my own edit\n' })
  write(work, { 'new/file': 'x\n' })
  git(work, 'add', '.')
  write(work, { a: text({ 15: 'mine' }), b: null })
}

test.each([
  ['merge', ['merged', 'undone']],
  ['refused squash', ['undone']],
  ['merge into a base that is not checked out', ['merged', 'undone']],
])(
  'a kill at each step of a %s leaves it whole, or all as it was',
  async (name, expected) => {
    const outcomes = new Set()
    const NODE_COMPILE_CACHE = tempFolder()
    let made, before
    for (let step = 1; ; step++) {
      if (!made) {
        made = await mergeable()
        diverge(made, made.work)
        if (name.includes('not checked out')) made.git(made.path, 'switch', '-c', 'other')
        if (name.includes('refused')) made.hook('pre-commit', '[ "$(git branch --show-current)" = agent ]')
        before = made.everything()
      }
      const { run, env, path, work, git, settle, everything: look } = made
      const args = [KILLED, name.includes('squash') ? 'squash' : 'merge', run.dataFolder, work]
      const { signal } = await start(process.execPath, args, {
        env: { ...env, NODE_COMPILE_CACHE, KILL_AT: String(step) },
      }).ended
      await settle()
      const after = look()
      const isMerged = git(path, 'ls-tree', 'main', 'b') === ''
      outcomes.add(isMerged ? 'merged' : 'undone')
      if (!isMerged) expect(after, `step ${step}`).toEqual(before)
      else {
        expect([after.work.files, after.work.status, after.base.status, after.strays]).toEqual([
          before.work.files,
          '## agent\n',
          before.base.status,
          [],
        ])
        made = null
      }
      if (signal === null) break
    }
    expect([...outcomes].sort()).toEqual(expected)
  },
  300_000,
)

test('a disk that fills at any point, or a filter that fails half way through the files, changes nothing', async ({
  skip,
}) => {
  skip(!canMount, NEEDS_ROOT)
  const [disk, repo] = [smallDisk(4), project()]
  const path = join(disk.path, 'app')
  execFileSync('cp', ['-a', repo.path, path])
  const made = await mergeable({ ...repo, path })
  const { work, git, merge, everything: look } = made
  diverge(made, work)
  write(work, { large: 'compressible\n'.repeat(20_000) })
  const before = look()

  write(path, { '.git/info/attributes': 'large filter=broken\n' })
  for (const setting of Object.entries({ clean: 'cat', smudge: 'false', required: 'true' }))
    git(path, 'config', `filter.broken.${setting[0]}`, setting[1])
  await expect(merge()).rejects.toThrow(/smudge filter.*Nothing was committed or merged/s)
  expect(look()).toEqual(before)
  write(path, { '.git/info/attributes': null })

  let failures = 0
  for (let room = 0; ; room += 60_000, failures++) {
    const makeRoom = disk.fill(room)
    const outcome = await merge().catch(() => null)
    makeRoom()
    if (outcome?.kind === 'done') break
    expect(look(), `with ${room} bytes free`).toEqual(before)
  }
  expect([failures > 3, git(path, 'status', '--porcelain')]).toEqual([true, ' M README\n'])
}, 300_000)

test.each(Object.keys(LAYOUTS))('a worktree of %s is merged where its base is checked out', async (name) => {
  const repo = project()
  const [folder] = LAYOUTS[name](repo, join(tempFolder(), 'project'))
  for (const key of ['user.name', 'user.email']) repo.git(folder, 'config', key, 'test@example.test')
  const run = await testRun()
  const asked = { hostId: 'local', path: folder }
  const checkedOut = name.startsWith('the top') ? join(folder, 'main') : folder
  repo.git(checkedOut, 'switch', 'main')
  const [{ path, worktree }] = await makeWorktrees(run, { workspace: asked, branches: ['work'], env: repo.env })
  write(path, { made: 'x\n' })
  const request = { workspace: { hostId: 'local', path }, destination: worktree, message: 'Work', squash: true }
  expect(await commitAndMerge(run, await findGit(run, 'local', repo.env), request)).toMatchObject({ kind: 'done' })
  expect([existsSync(join(checkedOut, 'made')), repo.git(checkedOut, 'status', '--porcelain')]).toEqual([true, ''])
})

/** Makes a hook wait for ever, and gives a wait for its start. */
function hang({ hook }, name, first = 'echo Testing') {
  const folder = tempFolder()
  hook(name, `${first}; touch '${folder}/began'; while :; do sleep 1; done`)
  return () => until(() => existsSync(join(folder, 'began')))
}

test('what the user edits after a kill in the middle of a merge stays, and they are told', async () => {
  const made = await mergeable()
  const { run, env, path, work, git, settle, warnings } = made
  diverge(made, work)
  const began = hang(made, 'pre-merge-commit')
  const merging = start(process.execPath, [KILLED, 'merge', run.dataFolder, work], { env })
  await began()
  merging.process.kill('SIGKILL')
  await merging.ended
  write(path, { a: 'edited since\n', README: 'edited again\n' })

  await settle()

  expect(git(path, 'status', '--porcelain')).toBe(' M README\n M a\n')
  expect(['a', 'README'].map((name) => readFileSync(join(path, name), 'utf8'))).toEqual([
    'edited since\n',
    'edited again\n',
  ])
  expect(warnings).toEqual([expect.stringMatching(/stay as they are.*\na$/)])
})

test("the user's edits that a hook had put aside come back after a kill", async () => {
  const made = await mergeable()
  diverge(made, made.work)
  const before = made.everything()
  const began = hang(made, 'pre-merge-commit', 'git checkout README')
  const merging = start(process.execPath, [KILLED, 'merge', made.run.dataFolder, made.work], { env: made.env })
  await began()
  merging.process.kill('SIGKILL')
  await merging.ended
  await made.settle()
  expect(made.everything()).toEqual(before)
})

test.each([
  ['Ctrl-C', 'post-commit'],
  ['Ctrl-C', 'pre-merge-commit'],
  ['a quit', 'pre-merge-commit'],
  ['Ctrl-C', 'post-merge'],
])('%s in the hook %s undoes all, unless the base has moved already', async (how, name) => {
  const repo = project()
  const app = await testApp({ folder: repo.path })
  const work = (await app.tender('worktree', 'new', 'agent')).stdout.trim()
  diverge(repo, work)
  const began = hang(repo, name)
  const before = everything(repo, work)
  const merging = start(process.execPath, [TENDER, 'worktree', 'merge', 'agent', '-m', 'Work'], {
    env: app.env,
    cwd: repo.path,
  })
  await began()
  if (how === 'a quit') await app.end()
  else merging.process.kill('SIGINT')
  const { stderr } = await merging.ended

  if (name === 'post-merge')
    expect([stderr, everything(repo, work).strays]).toEqual([expect.stringContaining('Merged agent into main'), []])
  else expect(everything(repo, work)).toEqual(before)
})

test("both commits are signed with the user's key", async ({ skip }) => {
  skip(!existsSync('/usr/bin/ssh-keygen'), 'ssh-keygen is not installed')
  const made = await mergeable()
  const { path, work, git, merge } = made
  diverge(made, work)
  const key = join(tempFolder(), 'key')
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key])
  for (const setting of Object.entries({ 'commit.gpgSign': 'true', 'gpg.format': 'ssh', 'user.signingKey': key }))
    git(path, 'config', ...setting)
  await merge()
  for (const branch of ['main', 'agent']) expect(git(path, 'cat-file', 'commit', branch)).toContain('SSH SIGNATURE')
})
