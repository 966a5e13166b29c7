import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { listeningAgent, promptsTo } from '../test/app/fixtures/listening-agent.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { project, text, write } from '../test/workspaces/fixtures/branches.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const button = (scope, name) => scope.getByRole('button', { name, exact: true })

test('a conflict goes to the agent, a hook is heard, and the merged worktree is pushed and cleared', SLOW, async () => {
  const repo = project()
  const { path, git, commit, hook, forge } = repo
  const origin = forge()
  git(origin, 'switch', '--detach')
  const env = tenderEnv(repo)
  const app = await launchApp(env, path)
  const { page } = app
  const dialog = page.getByRole('dialog')
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(800, 520))
  const work = (await tender(['worktree', 'new', 'retry'], env, path)).stdout.trim()
  await page.evaluate(async (spec) => {
    const workspaceId = (await window.tender.call('app.state')).value.workspaces[1].id
    await window.tender.call('pane.open', { workspaceId, spec, split: null, focus: true })
  }, listeningAgent())
  commit(path, { a: text({ 1: 'theirs' }) })
  write(work, { a: text({ 1: 'mine' }), 'retry.ts': 'export {}\n' })
  await expect(page.getByTestId('merge-state')).toHaveText('Conflicts')

  await app.command('Show Changes')
  await button(page, 'Merge…').click()
  await dialog.getByLabel('Commit message').fill('Retry uploads')
  await expect(dialog.getByRole('alert')).toContainText('retry conflicts with main in:a')
  await checkScreen(app, 'merge-conflict')
  await dialog.getByTestId('send-conflicts').click()
  await expect.poll(() => promptsTo({ env })).toEqual([expect.stringMatching(/conflicts with main in:\s+a\s/)])
  await expect(dialog).toBeHidden()

  write(work, { a: text({ 1: 'theirs', 15: 'mine' }) })
  hook('commit-msg', 'echo "No ticket in the message"; exit 1')
  await button(page, 'Merge…').click()
  await expect(dialog.getByLabel('Commit message')).toHaveValue('Retry uploads')
  await dialog.getByLabel('Squash').check()
  await expect(dialog).toContainText('Its agent is working.')
  await button(dialog, 'Merge anyway').click()
  await expect(dialog.getByRole('alert')).toContainText('Nothing was committed or merged.')
  await expect(dialog.getByRole('log')).toHaveText('No ticket in the message')
  await checkScreen(app, 'merge-refused')
  rmSync(join(path, '.git/hooks/commit-msg'))
  await button(dialog, 'Merge anyway').dblclick()
  await expect(dialog).toContainText('Merged retry into main')
  await button(dialog, 'Push main').click()
  await expect.poll(() => git(origin, 'log', '-1', '--format=%s', 'main')).toBe('Retry uploads\n')
  await expect
    .poll(async () => (await tender(['pane', 'list', '--json'], env, path)).stdout)
    .toMatch(/"Push",[^}]*"running": false/)
  await expect(page.getByTestId('merge-state')).toHaveText('Merged')

  await button(page, 'Remove 1 merged…').click()
  await expect(dialog).toContainText('Its agent is working.')
  await checkScreen(app, 'remove-merged')
  await button(dialog, 'Remove 1').click()
  await expect(dialog).toBeHidden()
  expect(git(path, 'branch')).toBe('* main\n')
})
