import { app, type BrowserWindow, dialog, nativeTheme, powerMonitor, powerSaveBlocker } from 'electron'
import { atStakeText } from '../../shared/words/ending.ts'
import { QUIT_WORDS } from '../../shared/words/quit.ts'
import { type CallTable, callTable } from '../app/call-table.ts'
import { keepAwake } from '../app/keep-awake.ts'
import type { Services } from '../app/services.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { announceAttention } from './attention.ts'
import { runWithoutWindow } from './away.ts'
import { desktopHandlers } from './desktop-handlers.ts'
import { serveQa } from './ipc.ts'
import { installMenu } from './menu.ts'
import { keepPlace } from './window-place.ts'
import { backgroundColor, bringForward } from './window.ts'

/** Joins the window to the services, and gives the table of calls that the page and the socket share. */
export function wireWindow(window: BrowserWindow, services: Services, run: Run, shutdown: Shutdown): CallTable {
  const { workbench, quit } = services
  followTheme(window, services)
  serveQa(window, workbench)
  keepPlace(window, run, shutdown)
  installMenu(window, services, () => void quit.request())
  announceAttention(window, services)
  presentQuitQuestions(window, services)
  runWithoutWindow(window, services, shutdown)
  keepAwake(services, shutdown, () => {
    // The display may still sleep.
    const id = powerSaveBlocker.start('prevent-app-suspension')
    return () => powerSaveBlocker.stop(id)
  })

  window.on('close', (event) => (event.preventDefault(), void quit.closeWindow()))
  app.on('before-quit', (event) => (event.preventDefault(), void quit.request()))
  // A log-out has to be held up while it is still a question. Once Windows says `session-end`, there is no time left.
  const endFirst = (event?: { preventDefault(): void }): void => {
    event?.preventDefault()
    void shutdown.end(0)
  }
  window.on('query-session-end', endFirst)
  powerMonitor.on('shutdown', endFirst)

  return callTable(services, desktopHandlers(window, run.dataFolder))
}

/** Keeps the window's frame, and the colours that programs are told of, in step with the theme. */
function followTheme(window: BrowserWindow, { preferences, screens }: Services): void {
  const apply = (): void => {
    if (nativeTheme.themeSource !== preferences.settings.theme) nativeTheme.themeSource = preferences.settings.theme
    if (!window.isDestroyed()) window.setBackgroundColor(backgroundColor())
    screens.setDark(nativeTheme.shouldUseDarkColors)
  }
  preferences.on('change', apply)
  nativeTheme.on('updated', apply)
  apply()
}

/** Raises the window for the question before a quit, and asks in a box of the system's if the page is hung. */
function presentQuitQuestions(window: BrowserWindow, { quit, recovery, run }: Services): void {
  quit.on('asked', () => bringForward(window))
  quit.on('unshown', ({ questionId, atStake }, withdrawn) => {
    const isIndexing = recovery.supervisors.some((supervisor) => supervisor.isIndexing)
    const costs = [...atStake.map(atStakeText), ...(isIndexing ? [QUIT_WORDS.indexing] : [])]
    const detail = [QUIT_WORDS.hung, ...costs].join('\n')
    const buttons = ['Cancel', 'Quit now', 'Keep running']
    const choices = ['cancel', 'now', 'keep-running'] as const
    const ask = async (): Promise<void> => {
      const box = { type: 'warning' as const, message: 'Quit Tender?', detail, buttons, cancelId: 0, signal: withdrawn }
      const { response } = await dialog.showMessageBox(window, box)
      // A box that is withdrawn reports a Cancel that nobody chose.
      if (withdrawn.aborted) return
      await quit.answer({ questionId, choice: choices[response] ?? 'cancel', stopDetached: false })
    }
    ask().catch((error: unknown) => run.log('Could not ask about quitting', error))
  })
}
