import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { app, dialog, Menu } from 'electron'
import { type Log, messageOf } from '../../shared/errors.ts'
import { installationAt } from '../app/installation.ts'
import { ScreenThread } from '../panes/screen/screen-thread.ts'
import { openRun } from '../process/run.ts'
import { dieOf, ENDING_SIGNALS, Shutdown } from '../process/shutdown.ts'
import { threadedHosts } from '../process/threaded-hosts.ts'
import { dataFolder } from '../storage/data-folder.ts'
import { APP_ID } from './app-id.ts'
import { serveWindow } from './ipc.ts'
import { openLog } from './log.ts'
import { declarePageScheme, keepPageLoaded } from './page.ts'
import { dropRaisedPriority } from './priority.ts'
import { allowCopiesFromFocusedPane } from './program-copies.ts'
import { becomeTheApp } from './single-instance.ts'
import { lastPlace } from './window-place.ts'
import { createWindow } from './window.ts'

/** The window waits this long for the folder that it was launched on, which may be on a mount that does not answer. */
const FOLDER_FIRST_MS = 2000

/** At the exit everything has been saved, so nobody needs a file operation that takes longer. */
const STUCK_MS = 2000
const POLL_MS = 10

const data = dataFolder()
const log = openLog(data)
const shutdown = new Shutdown(log, (code) => void exitApp(code, log))

async function main(): Promise<void> {
  // A signal to the whole process group kills the GPU process, and Chromium would abort before the clean-up.
  app.commandLine.appendSwitch('disable-gpu-process-crash-limit')
  // The DevTools Protocol has no authentication, so it stays on loopback.
  app.commandLine.removeSwitch('remote-debugging-address')
  mkdirSync(data, { recursive: true, mode: 0o700 })
  app.setPath('userData', join(data, 'profile'))
  // Windows ties the window to a pinned icon and to its notifications by the id that the installer gave the shortcut.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath)
  Menu.setApplicationMenu(null)
  declarePageScheme()
  const installation = installationAt(__dirname)
  await app.whenReady()
  dropRaisedPriority()
  // Its thread loads while the window does, and no sooner: Chromium sets variables as it starts, and glibc's `getenv`
  // can crash in another thread meanwhile.
  const screens = new ScreenThread(installation.screenWorker)
  screens.start()
  let warn: (text: string) => void = () => {}
  // Electron has replaced the signals' handlers by now, and libuv installs its own only for the first listener.
  for (const signal of ENDING_SIGNALS) process.removeAllListeners(signal)
  // Quitting would end every agent for the sake of one piece of work that has failed.
  shutdown.listen((error) => {
    log('Unexpected error', error)
    warn(`Tender met an error, and has gone on. The log has the details. ${messageOf(error)}`)
  })

  const folder = process.argv.find((argument) => argument.startsWith('--folder='))?.slice('--folder='.length) ?? null
  const run = await openRun({ dataFolder: data, log, hosts: threadedHosts(installation.listingWorker) })
  shutdown.cover(run)
  if (!(await becomeTheApp(run, shutdown, folder))) return shutdown.end(0)

  // The page loads while the stored state is read. Its first calls wait for the table.
  const window = createWindow(await lastPlace(run))
  const provideTable = serveWindow(window)
  keepPageLoaded(window, shutdown, log)
  // Most of Tender's code is in these, and Chromium starts the page's process while they load.
  const [{ assembleServices }, { startUp }, { wireWindow }] = await Promise.all([
    import('../app/services.ts'),
    import('../app/start-up.ts'),
    import('./wire-window.ts'),
  ])
  const services = await assembleServices(run, installation, shutdown, { screens })
  const { workbench, messages } = services
  warn = messages.warn
  const opening = folder && workbench.openFolder(folder).catch((error: unknown) => messages.warn(messageOf(error)))
  await Promise.race([opening, sleep(FOLDER_FIRST_MS)])
  if (shutdown.begun) return

  const table = wireWindow(window, services, run, shutdown)
  allowCopiesFromFocusedPane(workbench)
  provideTable(table)
  await startUp(services, installation, shutdown, table)
  log(`Tender ${app.getVersion()} started on Electron ${process.versions.electron}`)
}

/** Ends the app after its clean-up. An exit waits for every file operation, even one on a dead mount. A signal does not. */
async function exitApp(code: number, log: Log): Promise<void> {
  const isBusy = (): boolean => process.getActiveResourcesInfo().some((name) => name.startsWith('FSReq'))
  for (let waitedMs = 0; isBusy() && waitedMs < STUCK_MS; waitedMs += POLL_MS) await sleep(POLL_MS)
  if (isBusy()) {
    log('A file operation has not returned, so Tender ends by SIGTERM')
    dieOf('SIGTERM')
  }
  app.exit(code)
}

// Without this, Electron quits by itself when a window goes, and skips the clean-up.
app.on('window-all-closed', () => void shutdown.end(0))

main().catch(async (error: unknown) => {
  if (shutdown.begun) return
  log('Tender could not start', error)
  // Launched from a terminal, the user has just read the cause there.
  if (app.isPackaged && !process.stderr.isTTY) dialog.showErrorBox('Tender could not start', messageOf(error))
  await shutdown.end(1)
})
