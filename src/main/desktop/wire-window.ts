import { app, type BrowserWindow, powerMonitor } from 'electron'
import { type CallTable, callTable } from '../app/call-table.ts'
import type { Services } from '../app/services.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { announceAttention } from './attention.ts'
import { desktopHandlers } from './desktop-handlers.ts'
import { serveQa } from './ipc.ts'
import { installMenu } from './menu.ts'
import { presentQuitQuestions } from './quit-question.ts'
import { followTheme } from './theme.ts'
import { keepPlace } from './window-place.ts'

/** Joins the window to the services, and gives the table of calls that the page and the socket share. */
export function wireWindow(window: BrowserWindow, services: Services, run: Run, shutdown: Shutdown): CallTable {
  const { workbench, quit } = services
  followTheme(window, services)
  serveQa(window, workbench)
  keepPlace(window, run, shutdown)
  installMenu(window, () => void quit.request())
  announceAttention(window, services)
  presentQuitQuestions(window, services)

  const askToQuit = (event: { preventDefault(): void }): void => {
    event.preventDefault()
    void quit.request()
  }
  window.on('close', askToQuit)
  app.on('before-quit', askToQuit)
  // A log-out has to be held up while it is still a question. Once Windows says `session-end`, there is no time left.
  const endFirst = (event?: { preventDefault(): void }): void => {
    event?.preventDefault()
    void shutdown.end(0)
  }
  window.on('query-session-end', endFirst)
  powerMonitor.on('shutdown', endFirst)

  return callTable(services, desktopHandlers(window, run.dataFolder))
}
