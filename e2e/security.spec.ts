import { writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { codexHome } from '../test/support/codex-home.ts'
import { typed } from '../test/support/programs.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tenderEnv } from '../test/support/tender.ts'
import { launchApp } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { expectPageError } from './support/page-errors.ts'
import { clickLink, pointAt, recordUrls } from './support/terminal.ts'
import { expect, test } from './support/test.ts'

const OPEN_SHELL = ['pane.open', { workspaceId: null, spec: { kind: 'shell' }, focus: true }]

test('the page has no Node, no inline script, no navigation, no new window and, unasked, no QA hook', async () => {
  const { page, electron } = await launchApp(tenderEnv(codexHome(), { TENDER_QA: '' }))
  const globals = ['require', 'process', 'Buffer', 'module', 'tenderQa', 'tender']
  expect(await page.evaluate((names) => names.filter((name) => name in window), globals)).toEqual(['tender'])
  const preferences = await electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false })

  expectPageError(page.context(), /inline script/)
  const violated = await page.evaluate(() => {
    const violation = new Promise((resolve) =>
      addEventListener('securitypolicyviolation', (event) => resolve(event.violatedDirective)),
    )
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }))
    return violation
  })
  expect([violated, await page.evaluate(() => 'ran' in window)]).toEqual(['script-src-elem', false])

  expect(await page.evaluate(() => window.open('about:blank'))).toBeNull()
  const prevented = electron.evaluate(
    ({ webContents }) =>
      new Promise((resolve) => {
        const [contents] = webContents.getAllWebContents()
        contents.once('will-navigate', (event) => resolve(event.defaultPrevented))
        void contents.executeJavaScript('location.href = "other.html"')
      }),
  )
  expect(await prevented).toBe(true)
})

test('the page loads no script from outside its own folder', async () => {
  const { page } = await appOnNewHome()
  const script = join(tempFolder(), 'outside.js')
  writeFileSync(script, '')
  const upwards = relative(fileURLToPath(new URL('../out/renderer', import.meta.url)), script)
  expectPageError(page.context(), /outside\.js/)
  const loads = (url) => page.evaluate(`import(${JSON.stringify(url)}).then(() => true, () => false)`)
  expect(await loads(await page.locator('script').getAttribute('src'))).toBe(true)
  for (const url of [pathToFileURL(script).href, `./${upwards}`, `./${encodeURIComponent(upwards)}`])
    expect(await loads(url), url).toBe(false)
})

test('a malformed or foreign call is refused, and a proper one is accepted', async () => {
  const { page, electron } = await appOnNewHome()
  const call = (...args) => page.evaluate((sent) => window.tender.call(...sent), args)
  const refused = { error: expect.stringMatching(/^Refused/) }
  expect(await call('pane.open', { ...OPEN_SHELL[1], spec: { kind: 'command', command: 'not a list' } })).toEqual(
    refused,
  )
  expect(await call('pane.open', { ...OPEN_SHELL[1], extra: true })).toEqual(refused)
  expect(await call('constructor', {})).toEqual(refused)
  expect(await call('pane.list')).toEqual(refused)

  const preload = fileURLToPath(new URL('../out/preload/index.cjs', import.meta.url))
  const fromAnotherWindow = await electron.evaluate(
    async ({ BrowserWindow }, [file, url, args]) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload: file } })
      await other.loadURL(url)
      return other.webContents.executeJavaScript(`window.tender.call(...${JSON.stringify(args)})`)
    },
    [preload, page.url(), OPEN_SHELL],
  )
  expect(fromAnotherWindow).toEqual({ error: expect.stringContaining("did not come from Tender's window") })

  expect(await call(...OPEN_SHELL)).toEqual({ value: expect.any(String) })
  await expect(page.getByTestId('pane')).toHaveCount(1)
})

test('a click opens an http link, and file: and javascript: links are not opened', async () => {
  const app = await appOnNewHome()
  const { page } = app
  const urls = await recordUrls(app)
  for (const url of ['file:///etc/passwd', 'javascript:alert(1)', ' JavaScript:alert(1)', 'vscode://open']) {
    const reply = await page.evaluate((link) => window.tender.call('app.open-link', { url: link }), url)
    expect(reply).toEqual({ error: 'Tender opens only http and https links.' })
  }

  const pane = await app.newShell()
  const link = (url, text) => `\x1b]8;;${url}\x07${text}\x1b]8;;\x07\n`
  const output = `${link('file:///etc/passwd', 'a-file')}${link('javascript:1', 'a-script')}http://127.0.0.1:9/1\n`
  await pane.run(`clear; ${typed(`print(${JSON.stringify(output)})`)}`)
  await pane.shows(/^a-file\na-script\nhttp:\/\/127.0.0.1:9\/1/)
  await page.keyboard.down('ControlOrMeta')
  for (const text of ['a-file', 'a-script']) {
    const { x, y } = await pointAt(pane, text)
    await page.mouse.click(x, y)
  }
  await clickLink(app, pane, '127.0.0.1')
  await expect.poll(urls).toEqual(['http://127.0.0.1:9/1'])
})
