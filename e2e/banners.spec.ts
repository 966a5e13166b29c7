import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { launchApp } from './support/app.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const MINUTE = 60_000

test('a banner leaves once it has been read, unless it waits for the user, and can be read again', SLOW, async () => {
  const home = codexHome()
  const env = tenderEnv(home)
  const settings = join(env.TENDER_DATA_DIR, 'settings.json')
  writeFileSync(settings, '{ "fontSize": 1000 }')
  const app = await launchApp(env, home.project)
  const { page } = app
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(640, 420))
  await page.clock.install()
  const banners = page.locator('.messages > .message')
  const shown = async () => (await page.evaluate(() => window.tender.call('app.state'))).value.messages.length

  await app.electron.evaluate(() => void setImmediate(() => void Promise.reject(new Error('A bug'))))
  await expect(banners).toHaveText([/fontSize/, /A bug/])
  await test.step('not while nobody is there, or a dialog covers it', async () => {
    await page.clock.runFor(MINUTE)
    await page.keyboard.press('Shift')
    await app.press('settings')
    await expect(page.getByRole('dialog')).toBeVisible()
    await page.clock.runFor(MINUTE)
    expect(await shown()).toBe(2)
    await page.keyboard.press('Escape')
    await expect(page.getByRole('dialog')).toBeHidden()
  })
  await banners.last().scrollIntoViewIfNeeded()
  await page.keyboard.press('Shift')
  await page.clock.runFor(MINUTE)
  await expect.soft(banners).toHaveText([/fontSize/])
  writeFileSync(settings, '{ "fontSize": 14 }')
  await expect.soft(banners).toHaveCount(0)

  await test.step('long names of homes leave their states in the status bar', async () => {
    for (const name of ['The account that I use for the work of my main client', 'Another account, with a long name'])
      expect(await page.evaluate((name) => window.tender.call('home.create', { name }), name)).toHaveProperty('value')
    await expect(page.locator('[data-testid=home-status][data-findings]')).toHaveCount(3)
    const cutStates = () =>
      page.getByTestId('home-status').evaluateAll((homes) =>
        homes
          .map((home) => [...home.querySelectorAll('.truncate')].at(-1))
          .filter((state) => state.scrollWidth > state.clientWidth)
          .map((state) => state.textContent),
      )
    await expect.poll(cutStates).toEqual([])
    await checkScreen(app, 'status-bar', { anyImpact: true })
  })

  await page.getByRole('button', { name: '2 messages' }).click()
  await expect(page.getByRole('dialog').locator('.message')).toHaveText([/No longer so.*fontSize/s, /A bug/])
  await checkScreen(app, 'earlier-messages', { anyImpact: true })
  await page.getByRole('button', { name: 'Dismiss all' }).click()
  await expect(page.getByRole('button', { name: /\d messages?/ })).toHaveCount(0)
})
