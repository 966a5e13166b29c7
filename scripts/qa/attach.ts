import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { chromium, type Page } from '@playwright/test'
import { run, start } from '../../test/support/child.ts'
import { defer } from '../../test/support/clean-up.ts'
import type { CodexHome } from '../../test/support/codex-home.ts'
import { currentCodex } from '../../test/support/codex-versions.ts'
import type { Env } from '../../test/support/hermetic-env.ts'
import { tempFolder } from '../../test/support/temp-folder.ts'
import { until } from '../../test/support/until.ts'

/** Only a guard against a hang: a loaded machine must never come near it. */
const HANG_MS = 60_000

/** The program, and any leading arguments, that stand for `tender`. */
export type Command = [file: string, ...args: string[]]

export function tenderEnv(home: CodexHome): Env {
  const TMPDIR = tempFolder()
  return {
    ...home.env,
    TMPDIR,
    TEMP: TMPDIR,
    TMP: TMPDIR,
    TENDER_DATA_DIR: tempFolder(),
    TENDER_CODEX: currentCodex.binary,
  }
}

/** Opens the app on a home and attaches over the DevTools Protocol, as any outside tool can. It quits at clean-up. */
export async function attach([file, ...leading]: Command, home: CodexHome, extra: Env = {}): Promise<Page> {
  const port = await freePort()
  const args = [...leading, 'open', home.project, `--remote-debugging-port=${port}`]
  const app = start(file, args, { env: { ...tenderEnv(home), TENDER_QA: '1', ...extra }, cwd: home.project })
  defer(async () => {
    // On Windows the command is a batch file, whose end would not reach the app.
    if (process.platform === 'win32') await run('taskkill', ['/f', '/t', '/pid', String(app.pid)])
    else app.process.kill('SIGTERM')
    return app.ended
  })
  const browser = await until(() => {
    if (app.process.exitCode !== null) throw new Error(`Tender ended before it opened: ${app.output.stderr}`)
    return chromium.connectOverCDP(`http://127.0.0.1:${port}`, { noDefaults: true }).catch(() => undefined)
  })
  defer(() => browser.close())
  const page = await until(() => browser.contexts()[0]?.pages()[0])
  page.setDefaultTimeout(HANG_MS)
  return page
}

export async function paneText(page: Page): Promise<string> {
  const id = await page.getByTestId('pane').last().getAttribute('data-pane-id')
  return page.evaluate(`window.tenderQa.paneText(${JSON.stringify(id)})`)
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
