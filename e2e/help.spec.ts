import { globSync, readFileSync } from 'node:fs'
import { appOnNewHome } from './support/new-home.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

test('About shows the versions, Report a Problem copies the diagnostics, and Help opens the manual', async () => {
  const app = await appOnNewHome()
  const { page, electron } = app
  const dialog = page.getByRole('dialog')
  const versions = await electron.evaluate(({ app }) => [
    app.getVersion(),
    process.versions.electron,
    process.versions.chrome,
    process.versions.node,
  ])

  await app.command('Report a Problem')
  await expect(dialog).toContainText('are on the clipboard')
  const copied = await electron.evaluate(({ clipboard }) => clipboard.readText())
  expect(JSON.parse(copied).versions).toMatchObject({ tender: versions[0], electron: versions[1] })
  expect(await dialog.locator('pre').textContent()).toBe(copied.replaceAll('\r', ''))
  await page.keyboard.press('Escape')

  await app.command('About Tender')
  await expect(dialog.getByRole('definition')).toContainText(versions)
  await dialog.getByRole('button', { name: 'How to upgrade' }).click()
  await expect(dialog.getByRole('heading', { name: 'Upgrading', exact: true })).toBeInViewport()
})

test('every link in the manual leads to its page and heading, and Help reads well in both themes', SLOW, async () => {
  const app = await appOnNewHome()
  const dialog = app.page.getByRole('dialog')
  for (const name of ['About Tender', 'Report a Problem', 'Manual']) {
    await app.page.keyboard.press('Escape')
    await app.command(name)
    await dialog.locator('dd, pre:not(:empty), h1').first().waitFor()
    await checkScreen(app, name.split(' ')[0].toLowerCase())
  }

  const [places, links] = [new Set(), new Set()]
  const files = globSync('*.md', { cwd: 'docs' })
  await expect(dialog.locator('nav a')).toHaveCount(files.length)
  for (const file of files) {
    await dialog.locator(`nav a[href="${file}"]`).click()
    await expect(dialog.locator('h1')).toHaveText(
      /^# (.+)/.exec(readFileSync(`docs/${file}`, 'utf8'))[1].replaceAll('`', ''),
    )
    const valuesOf = (name) =>
      dialog.locator(`article [${name}]`).evaluateAll((all, of) => all.map((one) => one.getAttribute(of)), name)
    for (const place of [file, ...(await valuesOf('id')).map((id) => `${file}#${id}`)]) places.add(place)
    for (const link of await valuesOf('href')) if (!link.startsWith('http')) links.add(link.replace(/^#/, `${file}#`))
  }
  expect(links.size).toBeGreaterThan(20)
  expect([...links].filter((link) => !places.has(link))).toEqual([])
})
