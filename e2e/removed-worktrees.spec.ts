import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { canMount, NEEDS_ROOT, smallDisk } from '../test/support/small-disk.ts'
import { startTender, tender, tenderEnv, withoutWaits } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const button = (scope, name) => scope.getByRole('button', { name, exact: true })

test('the dialog names a renamed branch and what is kept, and Removed Worktrees sizes and deletes it', async () => {
  const repo = repository()
  writeFileSync(join(repo.path, '.git/info/exclude'), '.env.local\ndata/\nnode_modules/\n')
  const env = tenderEnv(repo)
  const app = await launchApp(env, repo.path)
  const dialog = app.page.getByRole('dialog')
  const path = (await tender(['worktree', 'new', 'work'], env, repo.path)).stdout.trim()
  repo.git(path, 'branch', '-m', 'better')
  repo.git(path, 'commit', '--allow-empty', '-m', 'Only here')
  for (const folder of ['data', 'node_modules']) mkdirSync(join(path, folder))
  for (const name of ['.env.local', 'data/results.csv', 'node_modules/index.js'])
    writeFileSync(join(path, name), Buffer.alloc(1_000_000))

  await button(app.page.getByRole('navigation'), 'work').click()
  await app.command('Remove Workspace')
  await expect(dialog).toContainText(/Remove better\?.*The branch better has commits that are not in main/s)
  await expect(dialog.getByRole('region')).toHaveText(['.env.local\ndata/', 'node_modules/'])
  await dialog.getByLabel('Delete the branch too').check()
  await checkScreen(app, 'remove-ignored')
  await button(dialog, 'Remove').click()
  await expect(button(app.page, 'Undo')).toBeVisible()
  expect(repo.git(repo.path, 'branch')).toBe('* main\n')

  repo.git(repo.path, 'branch', 'saved', repo.git(repo.path, 'rev-parse', '--glob=refs/tender').trim())
  await app.command('Removed Worktrees')
  await expect(dialog.getByRole('listitem')).toHaveText([/better.*2\.0 MB/])
  await checkScreen(app, 'removed-sizes')
  await button(dialog, 'Delete better…').click()
  await expect(dialog.getByRole('region')).toHaveText('.env.local\ndata/results.csv')
  await expect(button(dialog, 'Back')).toBeFocused()
  // What has come to be at stake since is shown first.
  repo.git(repo.path, 'branch', '-D', 'saved')
  await button(dialog, 'Delete for good').click()
  await expect(dialog).toContainText('1 commit on no branch')
  await checkScreen(app, 'delete-removed')
  await button(dialog, 'Delete for good').click()
  await expect(dialog).toContainText('There are none.')
  await expect(button(app.page, 'Undo')).toHaveCount(0)
  expect([
    readdirSync(join(repo.path, '.git/tender/removed')),
    repo.git(repo.path, 'for-each-ref', 'refs/tender'),
  ]).toEqual([[], ''])
})

test('the command removes a worktree from a full disk that holds the data folder too', SLOW, async () => {
  test.skip(!canMount, NEEDS_ROOT)
  const [repo, disk] = [repository(), smallDisk(32)]
  const main = join(disk.path, 'app')
  execFileSync('cp', ['-a', repo.path, main])
  writeFileSync(join(main, '.git/info/exclude'), '*.csv\nnode_modules\n')
  const env = { ...tenderEnv(repo), TENDER_DATA_DIR: join(disk.path, 'data') }
  const app = await launchApp(env, main)
  const worktree = (...args) => tender(['worktree', ...args], env, main)
  const path = (await worktree('new', 'work')).stdout.trim()
  mkdirSync(join(path, 'node_modules'))
  for (const name of ['results.csv', 'node_modules/index.js']) writeFileSync(join(path, name), Buffer.alloc(1_000_000))

  await button(app.page.getByRole('navigation'), 'work').click()
  await app.newShell()
  const makeRoom = disk.fill()
  const { code, stdout, stderr } = await worktree('remove', 'work')
  expect([code, stderr]).toEqual([0, ''])
  expect([stdout, existsSync(path)]).toEqual([
    expect.stringMatching(/was removed[^]*kept with it:\nresults.csv/),
    false,
  ])
  makeRoom()
  expect(await worktree('restore', 'work')).toMatchObject({ code: 0 })
  expect(readFileSync(join(path, 'results.csv')).length).toBe(1_000_000)
})

for (const how of ['Ctrl-C', 'a quit', 'a kill'])
  test(`a restore that ${how} cuts short leaves nothing, and the next one is whole`, SLOW, async () => {
    const repo = repository()
    const [began, gate] = ['began', 'gate'].map((name) => join(repo.path, '.git', name))
    const env = tenderEnv(repo)
    const app = await launchApp(env, repo.path)
    const worktree = (...args) => tender(['worktree', ...args], env, repo.path).then(withoutWaits)
    const path = (await worktree('new', 'work')).stdout.trim()
    writeFileSync(join(path, 'draft'), 'work')
    await worktree('remove', 'work', '--discard', '--delete-branch')
    writeFileSync(join(repo.path, '.git/info/attributes'), 'README filter=slow\n')
    repo.git(
      repo.path,
      'config',
      'filter.slow.smudge',
      `touch '${began}'; while [ -e '${gate}' ]; do sleep 0.05; done; cat`,
    )
    writeFileSync(gate, '')

    const restoring = startTender(['worktree', 'restore', 'work'], env, repo.path)
    await expect.poll(() => existsSync(began)).toBe(true)
    if (how === 'Ctrl-C') process.kill(restoring.pid, 'SIGINT')
    else process.kill(app.pid, how === 'a quit' ? 'SIGTERM' : 'SIGKILL')
    await Promise.all([restoring.ended, how !== 'Ctrl-C' && app.exited])
    const left = () => [existsSync(`${repo.path}.worktrees`), repo.git(repo.path, 'branch')]
    if (how !== 'a kill') expect(left()).toEqual([false, '* main\n'])
    if (how !== 'Ctrl-C') await launchApp(env, repo.path)
    await expect.poll(left).toEqual([false, '* main\n'])
    rmSync(gate)
    expect(await worktree('restore', 'work')).toMatchObject({ code: 0, stdout: `${path}\n`, stderr: '' })
    expect([readFileSync(join(path, 'draft'), 'utf8'), repo.git(path, 'branch', '--show-current')]).toEqual([
      'work',
      'work\n',
    ])
  })
