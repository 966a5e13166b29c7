import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { launchApp } from './support/app.ts'
import { expect, SLOW, test } from './support/test.ts'

test('the app starts in the dark theme with no error in the page', SLOW, async () => {
  const env = tenderEnv(codexHome())
  writeFileSync(join(env.TENDER_DATA_DIR, 'settings.json'), '{ "version": 1, "theme": "dark" }')
  const { page } = await launchApp(env)
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')

  // The window takes on the theme as the page loads. Here the page always hears of that before it has a state.
  await page.addInitScript(`{
    const dark = matchMedia('(prefers-color-scheme: dark)')
    window.matchMedia = ((real) => (query) => (query === dark.media ? dark : real(query)))(matchMedia)
    addEventListener('DOMContentLoaded', () => dark.dispatchEvent(new Event('change')))
  }`)
  await page.reload()
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
})
