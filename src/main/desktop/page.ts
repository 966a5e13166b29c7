import type { BrowserWindow } from 'electron'
import type { Log } from '../../shared/errors.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { loadPage } from './window.ts'

/** Keeps a page that crashes as it loads from spinning, and lets a signal to the whole group reach this process first. */
const RELOAD_DELAY_MS = 500

/** Loads the window's page, and again whenever it crashes. */
export function keepPageLoaded(window: BrowserWindow, shutdown: Shutdown, log: Log): void {
  const load = (): void => {
    if (!shutdown.begun)
      loadPage(window).catch((error: unknown) => shutdown.begun || log('Could not load the page', error))
  }
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    log(`The page ended: ${reason}`)
    setTimeout(load, RELOAD_DELAY_MS)
  })
  load()
}
