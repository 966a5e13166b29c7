import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { NOTHING_MADE, slowHook, whatIsMade } from '../test/workspaces/fixtures/making.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

test('the form names a slow hook and shows its output, and Cancel ends it and undoes every attempt', async () => {
  const repo = repository()
  slowHook(repo, 'try-2')
  const app = await launchApp(tenderEnv(repo), repo.path)
  const dialog = app.page.getByRole('dialog')
  await app.command('New Worktree')
  await dialog.getByLabel('Branch').fill('try')
  await dialog.getByLabel('Attempts').fill('3')
  await app.page.keyboard.press('Enter')
  await expect(dialog.getByRole('log')).toHaveText('Installing in try-2')
  await expect(dialog.getByRole('status')).toHaveText(/check out try-2, and for the hook .*post-checkout/)
  await expect(dialog.getByRole('log')).toBeInViewport({ ratio: 1 })
  await checkScreen(app, 'slow-hook')
  await dialog.getByRole('button', { name: 'Cancel' }).click()
  await expect.poll(() => whatIsMade(repo)).toEqual(NOTHING_MADE)
  await expect(app.page.locator('.toast')).toHaveCount(0)
})

test('a quit undoes the attempts under way, and so does the start after a kill', SLOW, async () => {
  const repo = repository()
  const env = tenderEnv(repo)
  writeFileSync(join(repo.path, '.git/info/exclude'), 'node_modules\n')
  for (const signal of ['SIGTERM', 'SIGKILL']) {
    const hook = slowHook(repo, 'try-2', 'node_modules/built')
    const app = await launchApp(env, repo.path)
    await expect.poll(async () => (await tender(['pane', 'list'], env)).code).toBe(0)
    const making = tender(['worktree', 'new', 'try', '--attempts', '2'], env, repo.path)
    await expect.poll(hook.pid).toBeTruthy()
    process.kill(app.pid, signal)
    await Promise.all([app.exited, making])
    expect(whatIsMade(repo).folders).toEqual(signal === 'SIGTERM' ? null : ['try-1', 'try-2'])
  }
  await launchApp(env, repo.path)
  await expect.poll(() => whatIsMade(repo)).toEqual(NOTHING_MADE)
})
