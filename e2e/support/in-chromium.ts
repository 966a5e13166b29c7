import { chromium, type Page } from '@playwright/test'
import which from 'which'
import { defer } from '../../test/support/clean-up.ts'
import { hermeticEnv } from '../../test/support/hermetic-env.ts'
import { tempFolder } from '../../test/support/temp-folder.ts'
import { expectPageError, failOnPageErrors } from './page-errors.ts'

/** WebGL on the processor, and leave to load the page's modules from disk. */
const FLAGS = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--allow-file-access-from-files']

/**
 * Moves the app's page into the Chromium on PATH, which has WebGL, and in which it can be told that it is on a Mac. The
 * window is left with no page of its own, and only passes calls and events on. Null if there is no Chromium.
 */
export async function moveToChromium(window: Page, { asMac = false } = {}): Promise<Page | null> {
  const executablePath = await which('chromium', { nothrow: true })
  if (!executablePath) return null
  const browser = await chromium.launch({ executablePath, args: FLAGS, env: hermeticEnv({ TMPDIR: tempFolder() }) })
  defer(() => browser.close())
  const page = await browser.newPage()
  await failOnPageErrors(page.context())

  expectPageError(window.context(), /net::ERR_FAILED .*\.js\)$/)
  await window.route('**/*.js', (route) => route.abort())
  await window.reload()
  await window.exposeFunction('passOn', (name: string, payload: unknown) => {
    const json = JSON.stringify(payload)
    const told = asMac ? json.replace(`"platform":"${process.platform}"`, '"platform":"darwin"') : json
    return page.evaluate(`listeners[${JSON.stringify(name)}](${told})`).catch(() => {})
  })
  // xterm goes by this.
  if (asMac) await page.addInitScript(`Object.defineProperty(navigator, 'platform', { value: 'MacIntel' })`)
  await page.exposeFunction('callApp', (...call: unknown[]) =>
    window.evaluate(`tender.call(${call.map((part) => JSON.stringify(part)).join()})`),
  )
  await window.evaluate(`tender.on('state', (patch) => passOn('state', patch))`)
  await page.addInitScript(`window.listeners = {}
    window.tender = { call: (...call) => callApp(...call), on: (name, listener) => (listeners[name] = listener), textForQa: () => null }`)
  await page.goto(new URL('../../out/renderer/index.html', import.meta.url).href)
  return page
}
