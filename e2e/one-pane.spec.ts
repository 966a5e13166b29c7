// A fault in one pane, or on one disk, stays there.
import { typed } from '../test/support/programs.ts'
import { thenPrompt } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { expect, test } from './support/test.ts'

test('huge counts and a flood of links hold up neither the page nor another pane, and a link still opens', async () => {
  const app = await appOnNewHome()
  await app.electron.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void (globalThis.opened = url)
  })
  const pane = await app.newShell()
  const counts = [...'LMSTbIZ'].map((final) => `x\x1b[999999999${final}`).join('')
  await pane.run(typed(`print(${JSON.stringify(`${counts}\ncounted`)} + 1)`))
  await pane.shows('counted1')

  const link = JSON.stringify('\x1b]8;;http://127.0.0.1:9/N\x07link-N\x1b]8;;\x07\n')
  await pane.run(typed(`for (let at = 1; at <= 30000; at++) print(${link}.replaceAll('N', at))`))
  await pane.shows(thenPrompt(/link-30000\n.*/))
  const screen = pane.element.locator('.xterm-screen')
  const position = { x: 20, y: 2.5 * (await pane.element.locator('textarea').boundingBox()).height }
  await screen.hover({ position })
  await expect(screen).toHaveClass(/xterm-cursor-pointer/)
  await screen.click({ position, modifiers: ['ControlOrMeta'] })
  await expect.poll(() => app.electron.evaluate(() => globalThis.opened)).toMatch(/^http:\/\/127.0.0.1:9\/299\d\d$/)

  await app.newShell()
  expect(await app.quit()).toEqual({ code: 0, signal: null })
})
