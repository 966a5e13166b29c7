import type { BrowserWindow } from 'electron'
import type { Shutdown } from '../process/shutdown.ts'
import { appHandlers } from '../app/handlers/app-handlers.ts'
import { findingHandlers } from '../app/handlers/finding-handlers.ts'
import { homeHandlers } from '../app/handlers/home-handlers.ts'
import { paneHandlers } from '../app/handlers/pane-handlers.ts'
import { taskHandlers } from '../app/handlers/task-handlers.ts'
import { workspaceHandlers } from '../app/handlers/workspace-handlers.ts'
import { serveCalls } from './ipc.ts'
import type { Quit } from '../app/quit.ts'
import type { Services } from '../app/services.ts'
import { feedState } from '../app/state-feed.ts'
import { loadPage } from './window.ts'

/** Keeps a page that crashes as it loads from spinning, and lets a signal to the whole group reach this process first. */
const RELOAD_DELAY_MS = 500

/** Connects the window's page to the app, and brings it back if it crashes. */
export function connectPage(window: BrowserWindow, services: Services, quit: Quit, shutdown: Shutdown): void {
  const { run, workbench } = services
  serveCalls(window, {
    ...appHandlers(window, services, quit, feedState(window, services, quit)),
    ...workspaceHandlers(window, services),
    ...paneHandlers(window, services),
    ...homeHandlers(services),
    ...findingHandlers(services),
    ...taskHandlers(services),
  })
  const load = (): void => {
    if (!shutdown.begun)
      loadPage(window).catch((error: unknown) => shutdown.begun || run.log('Could not load the page', error))
  }
  const detachPanes = (): void => {
    for (const pane of workbench.panes) pane.output.detach()
  }
  window.webContents.on('did-navigate', detachPanes).on('render-process-gone', (_event, { reason }) => {
    run.log(`The page ended: ${reason}`)
    detachPanes()
    setTimeout(load, RELOAD_DELAY_MS)
  })
  load()
}
