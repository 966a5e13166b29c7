import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type BrowserWindow, net, protocol } from 'electron'
import type { Log } from '../../shared/errors.ts'
import type { Shutdown } from '../process/shutdown.ts'

/** From `file:` the page could read any file. */
const SCHEME = 'tender-page'

export const PAGE_URL = `${SCHEME}://app/index.html`

/** Keeps a page that crashes as it loads from spinning, and lets a signal to the whole group reach this process first. */
const RELOAD_DELAY_MS = 500

/** Must come before Electron is ready. */
export function declarePageScheme(): void {
  const privileges = { standard: true, secure: true, codeCache: true }
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }])
}

/** Loads the window's page, and again whenever it crashes. */
export function keepPageLoaded(window: BrowserWindow, shutdown: Shutdown, log: Log): void {
  // A parsed path has no `..` left in it.
  protocol.handle(SCHEME, ({ url }) =>
    net.fetch(pathToFileURL(join(__dirname, '../renderer', new URL(url).pathname)).href),
  )
  const load = (): void => {
    if (!shutdown.begun)
      window
        .loadURL(PAGE_URL)
        .catch((error: unknown) => shutdown.begun || window.isDestroyed() || log('Could not load the page', error))
  }
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    log(`The page ended: ${reason}`)
    setTimeout(load, RELOAD_DELAY_MS)
  })
  load()
}
