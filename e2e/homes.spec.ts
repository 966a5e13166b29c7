import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, threadCount } from '../test/support/codex-index.ts'
import { wedge } from '../test/support/wedge.ts'
import { CODEX_IS_UP, launchApp } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { expect, test } from './support/test.ts'

test('an added home is supervised by itself, defers its calls, survives a restart, and leaves the list whole', async () => {
  const work = codexHome({ conversations: 6, name: 'work' })
  await wedge(work)
  const lease = backfillRow(work)
  const first = await appOnNewHome()
  await first.command('Codex Homes')
  const add = async (path) => {
    await first.page.getByLabel('Add an existing home').fill(path)
    await first.page.keyboard.press('Enter')
  }
  await add(`${work.path}-typo`)
  await expect(first.page.getByRole('dialog')).toContainText(`${work.path}-typo does not exist`)
  await add(` ${work.path} `)
  await expect(first.page.getByTestId('home-status')).toHaveCount(2)
  await first.quit()

  const app = await launchApp(first.env)
  await expect(app.page.getByTestId('home-status').first()).toHaveAttribute('data-state', 'ready')
  await expect(app.page.getByTestId('home-status').last()).toHaveAttribute('data-phase', 'waiting')
  await app.command('Codex Homes')
  const row = app.page.getByRole('region', { name: 'work' })
  await expect(row).toContainText('6 conversations')
  await expect(row).toContainText(`process ${app.pid}`)
  await row.getByRole('button', { name: 'Trust this folder' }).click()
  await expect(row.getByText('Deferred until the index is ready.')).toHaveCount(2)
  expect(backfillRow(work)).toEqual(lease)

  ageLease(work, 0)
  await expect(row).toContainText('Not signed in.')
  await expect(row).toContainText('Trusted.')
  expect(readFileSync(join(work.path, 'config.toml'), 'utf8')).toContain(first.home.project)
  await row.getByText('Timeline').click()
  await expect(row.getByRole('listitem')).toContainText(['Supervising', 'A claimant is running', 'The index is ready'])

  const pane = await app.newPane(() => row.getByRole('button', { name: 'New Codex' }).click())
  await pane.shows(CODEX_IS_UP)
  await expect(pane.element).toHaveAccessibleName('Codex on work')
  await app.command('Codex Homes')
  await row.getByRole('button', { name: 'Remove from list' }).click()
  await expect(app.page.getByTestId('home-status')).toHaveCount(1)
  expect(threadCount(work)).toBe(6)
})

test('a managed home gets a short path and an index, and signs in through a pane', async () => {
  const app = await appOnNewHome()
  await app.command('Codex Homes')
  await app.page.getByLabel('Create a home for another account').fill('<b>Side</b> job')
  await app.page.keyboard.press('Enter')
  const row = app.page.getByRole('region', { name: '<b>Side</b> job' })
  await expect(app.page.getByTestId('home-status').last()).toContainText('<b>Side</b> job: ready')
  const folder = await row.getByRole('definition').first().innerText()
  expect(folder.length).toBeLessThan(app.env.TENDER_DATA_DIR.length + 10)
  expect(existsSync(join(folder, 'state_5.sqlite'))).toBe(true)

  const pane = await app.newPane(() => row.getByRole('button', { name: 'Sign in' }).click())
  await pane.shows('Starting local login server')
})
