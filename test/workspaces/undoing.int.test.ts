// What is left when the making of a worktree is cut short.
import { readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { settleWorktrees } from '../../src/main/app/worktrees/creation.ts'
import { findGit } from '../../src/main/workspaces/git/git.ts'
import { makeWorktrees } from '../../src/main/workspaces/worktrees/make.ts'
import { removedWorktreesIn } from '../../src/main/workspaces/worktrees/removed-worktrees.ts'
import { restoreWorktree } from '../../src/main/workspaces/worktrees/restore.ts'
import { testApp } from '../app/fixtures/test-app.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { NOTHING_MADE, slowHook, whatIsMade } from './fixtures/making.ts'
import { repository } from './fixtures/repository.ts'

const requestIn = ({ path, env }) => ({ workspace: { hostId: 'local', path }, branches: ['try'], env })

test.each([
  ['a cancel', (_, cancelling) => cancelling.abort()],
  ['a quit', (run) => (run.children.close(), run.children.stopAll())],
])('what was written while the hook ran can be restored after %s', async (_, stop) => {
  const [run, repo, cancelling] = [await testRun(), repository(), new AbortController()]
  const hook = slowHook(repo, 'try')
  const making = makeWorktrees(run, { ...requestIn(repo), signal: cancelling.signal, onLeft() {} }).catch(String)
  await until(hook.pid)
  const names = ['README', 'notes']
  for (const name of names) writeFileSync(join(`${repo.path}.worktrees`, 'try', name), 'mine')
  await stop(run, cancelling)
  expect([await making, whatIsMade(repo)]).toEqual([expect.stringContaining('Removed Worktrees'), NOTHING_MADE])

  const next = await testRun()
  const git = await findGit(next, 'local', repo.env)
  const { path } = await restoreWorktree(next, git, (await removedWorktreesIn(git, repo.path))[0])
  expect(names.map((name) => readFileSync(join(path, name), 'utf8'))).toEqual(['mine', 'mine'])
})

test('so can what was written while the hook of an earlier attempt ran', async () => {
  const [run, repo, cancelling] = [await testRun(), repository(), new AbortController()]
  const hook = slowHook(repo, 'try-2', 'notes')
  const making = makeWorktrees(run, { ...requestIn(repo), attempts: 2, signal: cancelling.signal, onLeft() {} })
  await until(hook.pid)
  cancelling.abort()
  await expect(making).rejects.toThrow('cancelled')
  const removed = await removedWorktreesIn(await findGit(run, 'local', repo.env), repo.path)
  expect(removed.map(({ branch, filesFolder }) => [branch, readFileSync(join(filesFolder, 'notes'), 'utf8')])).toEqual([
    ['try-1', 'built\n'],
    ['try-2', 'built\n'],
  ])
  expect(whatIsMade(repo)).toEqual(NOTHING_MADE)
})

test.runIf(isPosix)('a git from before 2.33, whose add takes no --reason, makes and undoes worktrees', async () => {
  const [run, repo, cancelling, bin] = [await testRun(), repository(), new AbortController(), tempFolder()]
  const real = await run.hosts.local.which('git', repo.env)
  const script = `#!/bin/sh\ncase " $* " in *' --reason '*) exit 129;; esac\nexec '${real}' "$@"\n`
  writeFileSync(join(bin, 'git'), script, { mode: 0o755 })
  const request = { ...requestIn(repo), env: { ...repo.env, PATH: `${bin}${delimiter}${repo.env.PATH}` } }
  const hook = slowHook(repo, 'try-2', 'node_modules/built')
  const making = makeWorktrees(run, { ...request, attempts: 2, signal: cancelling.signal }).catch(String)
  await Promise.race([until(hook.pid), making])
  cancelling.abort()
  expect([await making, whatIsMade(repo)]).toEqual([expect.stringContaining('cancelled'), NOTHING_MADE])

  await makeWorktrees(run, request)
  expect(whatIsMade(repo).folders).toEqual(['try'])
  expect(repo.git(repo.path, 'worktree', 'list', '--porcelain')).not.toContain('locked')
})

test('a worktree that was whole, but not yet open, is opened by the next start', async () => {
  const repo = repository()
  const app = await testApp({ folder: repo.path })
  const onWhole = () => Promise.reject(new Error('Tender ends here.'))
  const [made] = await makeWorktrees(app.run, { ...requestIn(repo), onWhole, onLeft() {} })
  await settleWorktrees(app)
  expect(app.workbench.arrangement.workspaces).toContainEqual(expect.objectContaining(made))
  expect(app.messages.current).toContainEqual(expect.objectContaining({ text: expect.stringContaining('open now') }))
})
