import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome, offlineConfig } from '../test/support/codex-home.ts'
import { stubModel } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, test } from './support/test.ts'

test('a removal asks again about a turn that began after its dialog opened', async () => {
  const [repo, model] = [repository(), await stubModel()]
  const home = codexHome({ model })
  writeFileSync(join(home.path, 'config.toml'), offlineConfig(model.url, repo.path))
  const env = tenderEnv(home)
  const app = await launchApp(env, repo.path)
  const { page } = app
  const dialog = page.getByRole('dialog')
  const remove = dialog.getByRole('button', { name: 'Remove', exact: true })
  const atStake = dialog.getByRole('list', { name: 'What would be ended' })
  const made = await tender(['worktree', 'new', 'work', '--agent', 'codex', '--prompt', 'Hello'], env, repo.path)
  const path = made.stdout.trim()
  const [{ id }] = JSON.parse((await tender(['pane', 'list', '--json'], env)).stdout)
  await tender(['pane', 'wait', id, '--for', 'done'], env)

  await page.getByRole('navigation', { name: 'Workspaces' }).getByRole('button', { name: 'work', exact: true }).click()
  await app.command('Remove Workspace')
  await expect(dialog.getByLabel('Delete the branch too')).toBeVisible()
  await expect(atStake).toHaveCount(0)
  model.script(new Promise(() => {}))
  await tender(['pane', 'send', id, 'Go on'], env)
  await remove.click()
  await expect(atStake).toContainText('Its agent is working.')
  await expect(dialog.getByRole('alert')).toContainText('Nothing was ended.')
  await checkScreen(app, 'newer-work')
  expect((await tender(['pane', 'wait', id, '--for', 'working', '--timeout', '0'], env)).code).toBe(0)

  await remove.click()
  await expect(dialog).toBeHidden()
  expect(existsSync(path)).toBe(false)
})
