import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexAccount, filler } from '../test/history/fixtures/histories.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { writeSampleHistory } from '../test/support/sample-history.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { repository } from '../test/workspaces/fixtures/repository.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, test } from './support/test.ts'

const MARKUP = `zebra ![logo](http://127.0.0.1:9/a.png) [site](http://127.0.0.1:9/b) <img src="c.png"> \x1b[31m\n\n- [x] done`

test('History is searched, read and resumed by keys alone, and a transcript stays text', async () => {
  const [home, { path: project }] = [codexHome(), repository()]
  const [account, worktree] = [codexAccount(home.path), join(`${project}.worktrees`, 'work')]
  const at = Date.now() - 40 * 86_400_000
  writeSampleHistory(home, project)
  const turns = Array.from({ length: 60 }, (_, turn) => filler(turn, 600))
  account.add(['Opening', ...turns, MARKUP, ...turns, 'Closing'], { at, cwd: project })
  account.add(['quince'], { at, cwd: worktree })
  for (let number = 0; number < 60; number++) account.add([`Old ${number}`], { at: at - 1000 * (number + 1) })
  const database = join(home.env.HOME, '.local', 'share', 'opencode', 'opencode.db')
  mkdirSync(join(database, '..'), { recursive: true })
  writeFileSync(database, 'damaged'.repeat(999))
  const env = tenderEnv(home)
  const app = await launchApp(env, project)
  const { page } = app
  const view = page.getByTestId('history')
  const [hits, transcript] = [view.getByTestId('history-results').getByRole('option'), view.getByRole('article')]
  const search = view.getByTestId('history-search')

  await page.evaluate(`tender.call('history.refresh')`)
  await page.getByTestId('show-history').dblclick()
  await expect(search).toBeFocused()
  await expect(hits.nth(49)).toContainText('Old 42')
  await hits.last().scrollIntoViewIfNeeded()
  await expect(hits).toHaveCount(67)
  // Half a word matches a command, which must be folded again once it does not.
  await page.keyboard.type('upload retry r')
  await expect(transcript.getByText('$ npm test')).toBeVisible()
  await search.fill('upload retry')
  await expect(view.getByTestId('history-results')).toHaveAttribute('data-query', 'upload retry')
  await expect(hits).toHaveCount(4)
  await expect(hits.first()).toContainText(/Uploads fail.*6 d.*Claude Code · my répo · flaky-uploads/)
  await expect(hits.first().locator('mark').first()).toHaveText(/^upload/i)
  await expect(transcript.locator('.tok-keyword').first()).toHaveText('export')
  await expect(transcript.getByText('2 commands')).toBeVisible()
  await expect(transcript.getByText('$ npm test')).toBeHidden()
  await view.getByText('1 could not be read').click()
  await expect(view.getByText(database)).toBeVisible()
  await checkScreen(app, 'history')
  await search.press('ArrowDown')
  await expect(hits.nth(1)).toHaveAttribute('aria-selected', 'true')
  await view.getByRole('button', { name: 'Continue elsewhere…' }).click()
  await page.getByRole('dialog', { name: 'Continue elsewhere' }).getByRole('button', { name: 'Cancel' }).click()
  await expect(search).toHaveValue('upload retry')
  await view.getByLabel('Agent').selectOption('Codex')
  await expect(hits).toHaveCount(2)
  await view.getByLabel('Time').selectOption('Last 7 days')
  await expect(hits).toHaveText([/Review the storage client/])
  await view.getByLabel('Project').selectOption('/project')
  await expect(view.getByRole('status')).toHaveText('No conversation was found.')

  await page.keyboard.press('Escape')
  await app.press('history')
  await search.fill('rg send')
  await expect(transcript.getByText('$ npm test')).toBeVisible()
  await search.fill('zebra')
  await expect(transcript.getByText('zebra')).toBeInViewport()
  await expect(transcript).toContainText('[Image: logo] site (http://127.0.0.1:9/b) <img src="c.png"> ␛[31m')
  await expect(transcript.locator('a, img, input')).toHaveCount(0)
  expect(await page.evaluate(`[...CSS.highlights.get('match')].map(String)`)).toEqual(['zebra'])
  const passages = transcript.locator('[data-passage]')
  const shown = await passages.count()
  await transcript.getByRole('button', { name: 'Show earlier messages' }).click()
  await expect.poll(() => passages.count()).toBeGreaterThan(shown)
  const numbers = await passages.evaluateAll((all) => all.map(({ dataset }) => Number(dataset.passage)))
  expect(numbers).toEqual(numbers.map((_, place) => numbers[0] + place))

  await tender(['worktree', 'new', 'work'], env, project)
  await tender(['worktree', 'remove', 'work'], env, project)
  await page.setViewportSize({ width: 640, height: 420 })
  await search.fill('quince')
  await search.press('Enter')
  await expect(view.getByRole('button', { name: 'Restore work' })).toBeFocused()
  await checkScreen(app, 'history-small')
  const pane = await app.newPane(() => page.keyboard.press('Enter'))
  await expect(view).toBeHidden()
  expect(existsSync(worktree)).toBe(true)

  await app.command('History')
  await search.fill('quince')
  await search.press('Enter')
  await expect(view).toBeHidden()
  expect(await app.paneIds()).toEqual([pane.id])

  await app.press('settings')
  await page.getByLabel('Keep an index of my conversations').uncheck()
  await page.getByRole('button', { name: 'Save' }).click()
  await page.getByTestId('show-history').click()
  await page.getByRole('button', { name: 'Turn on' }).click()
  await expect(hits).toHaveCount(50)
})
