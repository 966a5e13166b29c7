import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { defer } from '../test/support/clean-up.ts'
import { typed } from '../test/support/programs.ts'
import { isLinux, isPosix } from '../test/support/systems.ts'
import { tender } from '../test/support/tender.ts'
import { drive, thenPrompt } from './support/app.ts'
import { moveToChromium } from './support/in-chromium.ts'
import { appOnNewHome } from './support/new-home.ts'
import { expect, SLOW, test } from './support/test.ts'

/** 5,000 numbered lines of 100 bytes: more than is kept for a page that is behind, and all within the scrollback. */
const NUMBERED = "printNumbers(1, 5000, (number) => number.padStart(99, '0')); console.log('fin2')"

async function expectEveryLine(pane) {
  await pane.shows('fin2')
  const numbers = (await pane.text()).match(/^\d{99}$/gm).map(Number)
  expect(numbers).toEqual(Array.from({ length: 5000 }, (_, at) => at + 1))
}

test('output loses no byte in a hidden pane, across a reload, or when its program exits with no page', async () => {
  const app = await appOnNewHome()
  const touch = (name) => writeFileSync(join(app.home.project, name), '')
  const hidden = await app.newShell()
  await hidden.run(typed(`waitFor('go'); ${NUMBERED}`))
  const reloaded = await app.newShell()
  touch('go')
  await expectEveryLine(hidden)

  await reloaded.run(typed(NUMBERED))
  await app.page.reload()
  await expectEveryLine(reloaded)
  await expectEveryLine(hidden)
  // Search reads the page's own terminal.
  await app.press('previous-tab')
  await expect(hidden.element.locator('.xterm-rows')).toContainText('fin2')
  await app.press('find')
  await app.page.getByLabel('Find in the terminal').fill('1'.padStart(99, '0'))
  await expect(app.page.getByRole('search')).toContainText('1 of 1')

  const exiting = await app.newShell()
  const last = "waitFor('end'); printNumbers(1, 520, (number) => number.padStart(99, '0')); console.log('fin3')"
  await exiting.run(`${typed(last)}; mkdir done; exit`)
  const url = app.page.url()
  await app.page.goto('about:blank')
  touch('end')
  await expect.poll(() => existsSync(join(app.home.project, 'done'))).toBe(true)
  await app.page.goto(url)
  await exiting.shows(/0520\nfin3/)
})

test('a crash of the page loses no pane, and a hung page leaves the question before a quit to the system', async () => {
  const app = await appOnNewHome()
  const pane = await app.newShell()
  await pane.run(
    typed("console.log('set-42'); readLine(); console.log('still-42'); readLine(); report('working'); stay()"),
  )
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
  const enter = () => inPage(`window.tender.call('pane.input', { paneId: '${pane.id}', text: '\\r', kind: 'typed' })`)
  await enter()
  await expect.poll(() => inPage(`window.tenderQa?.paneText('${pane.id}') ?? ''`)).toMatch(/set-42[^]*still-42/)

  await enter()
  expect(await tender(['pane', 'wait', pane.id, '--for', 'working'], app.env)).toMatchObject({ code: 0 })
  await app.electron.evaluate(
    ({ webContents }) => void webContents.getAllWebContents()[0].executeJavaScript('for (;;);'),
  )
  const asked = await app.electron.evaluate(
    ({ BrowserWindow, dialog }) =>
      new Promise((resolve) => {
        dialog.showMessageBox = (_window, { detail }) => (
          resolve(detail),
          new Promise((answer) => (globalThis.answer = answer))
        )
        BrowserWindow.getAllWindows()[0].close()
      }),
  )
  expect(asked).toContain('Its agent is working.')
  await app.electron.evaluate(() => void setImmediate(() => globalThis.answer({ response: 1 })))
  expect(await app.exited).toEqual({ code: 0, signal: null })
})

test(
  'with the page stopped, a pane prints 100 MB and changes its status, and the command line answers',
  SLOW,
  async () => {
    test.skip(!isPosix, 'Windows has no SIGSTOP.')
    const app = await appOnNewHome()
    const pane = await app.newShell()
    const pid = await app.electron.evaluate(({ webContents }) => webContents.getAllWebContents()[0].getOSProcessId())
    const run = (...args) => tender(['pane', ...args], app.env)
    process.kill(pid, 'SIGSTOP')
    defer(() => process.kill(pid, 'SIGCONT'))
    await run('send', pane.id, String.raw`seq -f '%099.0f' 1000000; printf '\e]7501;state=blocked\a'; read`)
    expect(await run('wait', pane.id, '--for', 'needs-you')).toMatchObject({ code: 0, stdout: 'needs-you\n' })
    const last = '1000000'.padStart(99, '0')
    expect((await run('read', pane.id, '--lines', '1')).stdout).toBe(`${last}\n`)

    process.kill(pid, 'SIGCONT')
    await expect(pane.element.locator('.xterm-rows')).toContainText(last)
    await expect(app.page.locator('[data-agent-state=needs-you]').first()).toBeVisible()
  },
)

test('keys typed as a pane opens arrive, a query has one answer, and new emoji do not scramble a line', async () => {
  const app = await appOnNewHome()
  const pane = await app.newPane(() => app.press('new-shell'))
  await expect(pane.element.locator('textarea')).toBeFocused()
  await app.page.keyboard.type('echo no$((1))hup\n')
  await pane.shows(/^no1hup$/m)

  // The rest is about the line editor of a recent bash.
  if (!isLinux) return
  await pane.run(
    String.raw`PS1='$ '; printf '\e[6n\e]11;?\a\e[c'; read -rsd c all; echo "answers $(tr -cd 'Rg' <<< "$all")"`,
  )
  await pane.shows(/answers Rg\n\$$/)
  await app.page.keyboard.insertText('echo 🫠🥲🪄abc')
  await app.page.keyboard.press('Home')
  await app.page.keyboard.type(': ')
  await pane.shows(/\n\$ : echo 🫠🥲🪄abc$/)
  await expect(pane.element.locator('.xterm-rows')).toContainText('$ : echo 🫠🥲🪄abc')
})

test('a rejection that nothing handles is told, and ends no pane', async () => {
  const app = await appOnNewHome()
  const pane = await app.newShell()
  await app.electron.evaluate(() => void setImmediate(() => void Promise.reject(new Error('A bug'))))
  await expect(app.page.locator('.message')).toContainText('A bug')
  await pane.run('echo alive$((1))')
  await pane.shows('alive1')
})

test('search, copy, bracketed paste, dropped files, IME and wide characters work, and titles stay text', async () => {
  const app = await appOnNewHome()
  const { page, electron } = app
  const pane = await app.newShell()
  const cdp = await page.context().newCDPSession(page)

  await pane.run(typed(String.raw`print('\x1b]0;<img src=x>\x07needle\nneedle\n'); readLine()`))
  await expect(pane.element).toHaveAccessibleName('<img src=x>')
  await app.press('find')
  await page.getByLabel('Find in the terminal').fill('needle')
  await expect(page.getByRole('search')).toContainText('2 of 2')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('search')).toContainText('1 of 2')
  await page.keyboard.press('Escape')
  await expect(pane.element.locator('textarea')).toBeFocused()
  await app.press('select-all')
  await app.press('copy')
  await expect.poll(() => electron.evaluate(({ clipboard }) => clipboard.readText())).toMatch(/needle\r?\nneedle/)
  await page.keyboard.press('Enter')
  await pane.shows(thenPrompt(/needle\n\n.*/))

  // Only a recent bash asks for pastes to be bracketed.
  if (isLinux) {
    await electron.evaluate(({ clipboard }) => clipboard.writeText('echo a$((1))\n#\x1b[201~\necho b$((2))\n'))
    await app.press('paste')
    await pane.shows('echo b$((2))')
    expect(await pane.text()).not.toMatch(/^a1/m)
    await page.keyboard.press('Enter')
    await pane.shows('a1\nb2')
  }

  const file = join(app.home.project, `it's a $(file) é`)
  writeFileSync(file, 'dropped contents\n')
  await page.keyboard.insertText('cat ')
  const data = { items: [], files: [file], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await cdp.send('Input.dispatchDragEvent', { type, x: 600, y: 300, data })
  await pane.shows('$(file) é')
  await page.keyboard.press('Enter')
  await pane.shows('dropped contents')

  const measuring = typed(String.raw`process.stdin.setRawMode(true).once('data', (answer) => {
      console.log(' column', /;(\d+)R/.exec(answer)[1], process.env.COLORTERM)
      process.exit()
    })
    print(args[0] + '\x1b[6n')`)
  await page.keyboard.insertText(`${measuring} `)
  await cdp.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 })
  await cdp.send('Input.insertText', { text: '日本🎉' })
  await pane.shows("' 日本🎉")
  await page.keyboard.press('Enter')
  await pane.shows('日本🎉 column 7 truecolor')
})

test('only visible panes draw with WebGL, and a lost context falls back to the DOM', SLOW, async () => {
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
  await pane.run(
    typed(`process.stdin.setRawMode(true).on('data', (bytes) => print(' ' + bytes.join(' '))); console.log('is raw')`),
  )
  await pane.shows('is raw')
  for (const letter of 'abcdefghijklmnopqrstuvwxyz') await app.page.keyboard.press(`Control+${letter}`)
  await pane.shows(new RegExp(Array.from({ length: 26 }, (_, at) => at + 1).join(' +')))
})
