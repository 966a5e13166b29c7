import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import { shellLine, typed } from '../test/support/programs.ts'
import { STUB_ANSWER, stubModel } from '../test/support/stub-model.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

test('axe finds no serious violation on any screen, light or dark, at 800 × 600', SLOW, async () => {
  const home = codexHome({ conversations: 230, model: await stubModel() })
  const damaged = codexHome({ name: 'old laptop' })
  writeFileSync(damaged.database, 'not a database, '.repeat(500))
  await wedge(home)
  const env = tenderEnv(home)
  writeFileSync(join(env.TENDER_DATA_DIR, 'homes.json'), 'damaged')
  const app = await launchApp(env)
  const { page, electron } = app
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(800, 600))

  const check = (name) => checkScreen(app, name)
  const checkDialog = async (name, command, prepare = async () => {}) => {
    await app.command(command)
    await expect(page.getByRole('dialog')).not.toHaveAccessibleName(/Run a command, or/)
    await prepare()
    await check(name)
    await page.keyboard.press('Escape')
  }

  await expect(page.getByTestId('home-status')).toHaveAttribute('data-phase', 'waiting')
  await check('first-run')
  await page.getByRole('button', { name: 'Dismiss' }).click()
  await electron.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
  }, home.project)
  await page.getByRole('button', { name: 'Open a folder' }).click()
  await expect(page.getByRole('heading', { name: 'project' })).toBeVisible()

  const codex = await app.newCodex()
  await expect(codex.notice).toContainText('200 of 230')
  await app.press('next-region')
  await expect(page.getByTestId('start-now')).toBeFocused()
  await check('waiting')
  await page.keyboard.press('Enter')
  await codex.prompt('Hello')
  await codex.shows(STUB_ANSWER)
  await check('stand-by')

  const shell = await app.newShell()
  await shell.run(`${typed("detach('sleeper')")}; ${shellLine(currentCodex.binary, '--no-daemon')}`)
  await expect(shell.notice).toBeVisible()
  await expect(page.getByRole('button', { name: 'Stop sleep' })).toBeVisible()
  const ended = await app.newPane(() => app.press('split-right'))
  await ended.run('exit 1')
  await expect(ended.notice).toBeVisible()
  await app.press('find')
  await check('split')

  await app.press('palette')
  await check('palette')
  await page.keyboard.press('Escape')
  await checkDialog('new-pane', 'New Pane from Profile')
  await checkDialog('run-command', 'Run Command')
  await checkDialog('new-worktree', 'New Worktree', async () => {
    await page.getByLabel('Branch').fill('idea')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('dialog').getByRole('alert')).toContainText('git repository')
  })
  await checkDialog('detached', 'Detached Processes')
  await checkDialog('settings', 'Settings', () => page.getByRole('button', { name: 'Add an agent' }).click())
  await checkDialog('homes', 'Codex Homes', async () => {
    await page.getByLabel('Add an existing home').fill(damaged.path)
    await page.keyboard.press('Enter')
    await expect(page.getByRole('button', { name: 'Let Codex rebuild' })).toBeVisible()
  })
  await app.command('New Pane from Profile')
  const failed = await app.newPane(() => page.getByRole('option', { name: 'Codex on old laptop', exact: true }).click())
  await failed.notice.getByRole('button', { name: 'Details' }).click()
  await check('damaged')

  await app.closeWindow()
  await page.getByLabel('Stop the detached processes too').check()
  await check('quit')
  await page.getByRole('button', { name: 'Quit now' }).click({ noWaitAfter: true })
  await app.exited
})
