import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { drive } from './support/app.ts'
import { moveToChromium } from './support/in-chromium.ts'
import { appOnNewHome } from './support/new-home.ts'
import { expect, test } from './support/test.ts'

/** 5,000 numbered lines of 100 bytes: several times what the pty may have unacknowledged, and all of it kept. */
const NUMBERED = `seq -f '%099g' 5000; echo fin$((1 + 1))`

async function expectEveryLine(pane) {
  await pane.shows('fin2')
  const numbers = (await pane.text()).match(/^\d{99}$/gm).map(Number)
  expect(numbers).toEqual(Array.from({ length: 5000 }, (_, at) => at + 1))
}

test('output loses no byte in a hidden pane, across a reload, or when its program exits unread', async () => {
  const app = await appOnNewHome()
  const go = join(app.home.project, 'go')
  const hidden = await app.newShell()
  await hidden.run(`mkfifo go; cat go; ${NUMBERED}`)
  const reloaded = await app.newShell()
  await expect.poll(() => existsSync(go)).toBe(true)
  writeFileSync(go, '')
  await expectEveryLine(hidden)

  await reloaded.run(NUMBERED)
  await app.page.reload()
  await expectEveryLine(reloaded)
  await expectEveryLine(hidden)

  // With no page at all, the pty is paused when the shell exits with its last lines still unread.
  const exiting = await app.newShell()
  // It prints a little more than a terminal's least credit.
  await exiting.run(`cat go; seq -f '%099g' 520; echo fin$((1 + 2)); touch done; exit`)
  const url = app.page.url()
  await app.page.goto('about:blank')
  writeFileSync(go, '')
  await expect.poll(() => existsSync(join(app.home.project, 'done'))).toBe(true)
  await app.page.goto(url)
  await exiting.shows(/0520\nfin3/)
})

test('a crash of the page loses no pane, and the app quits without one', async () => {
  const app = await appOnNewHome()
  const pane = await app.newShell()
  await pane.run('kept=$((6 * 7)); echo set-$kept')
  await pane.shows('set-42')
  const crash = () =>
    app.electron.evaluate(({ webContents }) =>
      process.kill(webContents.getAllWebContents()[0].getOSProcessId(), 'SIGKILL'),
    )
  // Playwright gives up on a page that has crashed, so the new one is reached through the main process.
  const inPage = (script) =>
    app.electron.evaluate(({ webContents }, code) => webContents.getAllWebContents()[0].executeJavaScript(code), script)
  const reloaded = app.electron.evaluate(
    ({ webContents }) =>
      new Promise((resolve) => webContents.getAllWebContents()[0].once('did-finish-load', () => resolve())),
  )
  await crash()
  await reloaded
  await inPage(`window.tender.call('pane.input', { paneId: '${pane.id}', text: 'echo still-$kept\\r', kind: 'typed' })`)
  await expect.poll(() => inPage(`window.tenderQa?.paneText('${pane.id}') ?? ''`)).toMatch(/set-42[^]*still-42/)

  await inPage(
    `window.tender.call('pane.signal', { paneId: '${pane.id}', signal: { type: 'osc-7501', text: 'state=working' } })`,
  )
  await app.electron.evaluate(
    ({ webContents }) => void webContents.getAllWebContents()[0].executeJavaScript('for (;;);'),
  )
  await app.closeWindow()
  expect(await app.exited).toEqual({ code: 0, signal: null })
})

test('search, copy, bracketed paste, dropped files, IME and wide characters work, and titles stay text', async () => {
  const app = await appOnNewHome()
  const { page, electron } = app
  const pane = await app.newShell()
  const cdp = await page.context().newCDPSession(page)

  await pane.run(`PS1='$ '; clear; printf '\\e]0;<img src=x>\\a'; printf 'nee%s\\n' dle dle`)
  await expect(pane.element).toHaveAccessibleName('<img src=x>')
  await page.keyboard.press('Control+Shift+F')
  await page.getByLabel('Find in the terminal').fill('needle')
  await expect(page.getByRole('search')).toContainText('2 of 2')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('search')).toContainText('1 of 2')
  await page.keyboard.press('Escape')
  await expect(pane.element.locator('textarea')).toBeFocused()
  await page.keyboard.press('Control+Shift+L')
  await page.keyboard.press('Control+Shift+C')
  await expect.poll(() => electron.evaluate(({ clipboard }) => clipboard.readText())).toContain('needle\nneedle')

  await electron.evaluate(({ clipboard }) => clipboard.writeText('echo a$((1))\n#\x1b[201~\necho b$((2))\n'))
  await page.keyboard.press('Control+Shift+V')
  await pane.shows('echo b$((2))')
  expect(await pane.text()).not.toContain('a1')
  await page.keyboard.press('Enter')
  await pane.shows('a1\nb2')

  const file = join(app.home.project, `it's a $(file) é`)
  writeFileSync(file, 'dropped contents\n')
  await page.keyboard.insertText('cat ')
  const data = { items: [], files: [file], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await cdp.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data })
  await pane.shows('$(file) é')
  await page.keyboard.press('Enter')
  await pane.shows('dropped contents')

  await page.keyboard.insertText('printf ')
  await cdp.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 })
  await cdp.send('Input.insertText', { text: '日本🎉' })
  await pane.shows('printf 日本🎉')
  await pane.run(`; printf '\\e[6n'; read -srd R at; echo " column \${at#*;} $COLORTERM"`)
  await pane.shows('日本🎉 column 7 truecolor')
})

test('only visible panes draw with WebGL, and a lost context falls back to the DOM', async () => {
  const app = await appOnNewHome()
  await app.command('Settings')
  await app.page.getByLabel('WebGL').selectOption('Always')
  await app.page.getByRole('button', { name: 'Save' }).click()
  await expect(app.page.getByRole('dialog')).toBeHidden()
  const hasWebgl = await app.page.evaluate(() => document.createElement('canvas').getContext('webgl2') !== null)
  const page = hasWebgl ? app.page : await moveToChromium(app.page)
  test.skip(!page, 'This Electron has no WebGL, and there is no chromium on PATH to stand in for it.')

  // A hidden pane's terminal is not in the document, so contexts are counted as they are made.
  await page.evaluate(() => {
    const { getContext } = HTMLCanvasElement.prototype
    window.contexts = new Set()
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      const context = getContext.call(this, kind, ...rest)
      if (context && kind === 'webgl2') window.contexts.add(context)
      return context
    }
  })
  const lost = () => page.evaluate(() => [...window.contexts].map((context) => context.isContextLost()))
  await drive(page).newShell()
  await expect.poll(lost).toEqual([false])
  const pane = await drive(page).newShell()
  await expect.poll(lost).toEqual([true, false])
  await expect(pane.element.locator('.xterm-rows')).toHaveCount(0)

  await page.evaluate(() => [...window.contexts][1].getExtension('WEBGL_lose_context').loseContext())
  await pane.run('echo go$((1))')
  await expect(pane.element.locator('.xterm-rows')).toContainText('go1')
})

test("Ctrl keys are the shell's", async () => {
  const app = await appOnNewHome()
  const pane = await app.newShell()
  await pane.run('stty raw -echo; echo go$((1)); head -c 26 | od -An -tu1 -w26; stty sane')
  await pane.shows('go1')
  for (const letter of 'abcdefghijklmnopqrstuvwxyz') await app.page.keyboard.press(`Control+${letter}`)
  await pane.shows(new RegExp(Array.from({ length: 26 }, (_, at) => at + 1).join(' +')))
})
