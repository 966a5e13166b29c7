import { typed } from '../test/support/programs.ts'
import { launchApp } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const widthOf = async (pane) => Math.round((await pane.element.boundingBox()).width)

test('typing goes on after a drag or a click on a title, and keys resize and even out the panes', SLOW, async () => {
  const app = await appOnNewHome()
  const { page } = app
  const panes = [await app.newShell()]
  for (let at = 0; at < 3; at++) panes.push(await app.newPane(() => app.command('Split Right')))
  const typeInto = async (pane, mark) => {
    await expect(pane.element.locator('textarea')).toBeFocused()
    await page.keyboard.type(`echo $((${mark}0 + 1))\n`)
    await pane.shows(`${mark}1`)
  }

  await app.press('even-out')
  const spread = async () => {
    const widths = await Promise.all(panes.map(widthOf))
    return Math.max(...widths) - Math.min(...widths)
  }
  await expect.poll(spread).toBeLessThan(3)
  await checkScreen(app, 'evened-out')
  const even = await widthOf(panes[3])
  await app.press('wider')
  await expect.poll(() => widthOf(panes[3])).toBeGreaterThan(even + 30)

  const { x, y, height } = await page.getByRole('separator', { name: 'Resize the panes' }).first().boundingBox()
  await page.mouse.move(x, y + height / 2)
  await page.mouse.down()
  await page.mouse.move(x + 60, y + height / 2, { steps: 3 })
  await page.mouse.up()
  await typeInto(panes[3], 77)
  await panes[3].element.locator('.pane-title').click({ position: { x: 4, y: 10 } })
  await typeInto(panes[3], 88)
  await panes[0].element.locator('.pane-title').click({ position: { x: 4, y: 10 } })
  await typeInto(panes[0], 99)

  const boxes = () =>
    Promise.all(panes.map(async (pane) => Object.values(await pane.element.boundingBox()).map(Math.round)))
  const before = await boxes()
  await app.press('close-pane')
  await expect(page.getByTestId('pane')).toHaveCount(3)
  await app.press('reopen-pane')
  await expect.poll(boxes).toEqual(before)
})

test('a click outside or the palette keeps the settings being edited, any font name is safe, and a command can open in a split', async () => {
  const app = await appOnNewHome()
  const { page } = app
  const shell = await app.newShell()
  await app.command('Settings')
  await page.getByLabel('Font', { exact: true }).fill('0xProto, "Fira Code"')
  await page.mouse.click(5, 5)
  await app.press('palette')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(shell.element.locator('.xterm-rows')).toHaveCSS(
    'font-family',
    /^"0xProto", "Fira Code", .*, monospace(,|$)/,
  )

  await app.command('New Pane from Profile')
  await page.getByLabel('Split right', { exact: true }).last().check()
  await page.getByRole('option', { name: 'Run a command' }).click()
  await page.getByLabel('Command', { exact: true }).fill(typed('stay()'))
  const command = await app.newPane(() => page.keyboard.press('Enter'))
  for (const { element } of [shell, command]) await expect(element).toBeVisible()
})

test("the window's size and place come back, and one that lay off the screen is brought onto it", SLOW, async () => {
  const first = await appOnNewHome()
  const boundsOf = ({ electron }) =>
    electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds())
  async function relaunchAt(app, bounds) {
    await app.electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setBounds(to), bounds)
    await expect.poll(() => app.page.evaluate('outerWidth')).toBe(bounds.width)
    await app.quit()
    return launchApp(first.env)
  }
  const bounds = { x: 70, y: 90, width: 900, height: 610 }
  const second = await relaunchAt(first, bounds)
  expect(await boundsOf(second)).toEqual(bounds)
  const third = await relaunchAt(second, { ...bounds, x: 9000, width: 800 })
  expect((await boundsOf(third)).x).toBeLessThan(2000)
})

test('the keys go to the active pane though its search was left open', SLOW, async () => {
  const app = await appOnNewHome()
  const left = await app.newShell()
  const right = await app.newPane(() => app.command('Split Right'))
  await app.press('focus-left')
  await expect(left.element.locator('textarea')).toBeFocused()
  await app.press('find')
  await expect(left.element.getByLabel('Find in the terminal')).toBeFocused()
  for (const [command, pane] of [
    ['focus-right', right],
    ['focus-left', left],
    ['focus-right', right],
  ]) {
    await app.press(command)
    await expect(pane.element.locator('textarea')).toBeFocused()
  }
  await left.element.getByLabel('Find in the terminal').click()
  await expect(left.element).toHaveAttribute('data-active', 'true')
  await expect(left.element.getByLabel('Find in the terminal')).toBeFocused()

  await app.press('focus-right')
  await expect(right.element.locator('textarea')).toBeFocused()
  await app.press('find')
  await app.page.keyboard.type('needle', { delay: 50 })
  await expect(right.element.getByLabel('Find in the terminal')).toHaveValue('needle')
})
