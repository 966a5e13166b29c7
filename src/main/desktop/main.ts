import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { app, dialog, Menu, powerMonitor } from 'electron'
import { messageOf } from '../../shared/errors.ts'
import { dataFolder } from '../storage/data-folder.ts'
import { installationAt } from '../app/installation.ts'
import { openRun } from '../process/run.ts'
import { Shutdown } from '../process/shutdown.ts'
import { announceAttention } from './attention.ts'
import { openLog } from './log.ts'
import { installMenu } from './menu.ts'
import { connectPage } from './page.ts'
import { Quit } from '../app/quit.ts'
import { assembleServices } from '../app/services.ts'
import { becomeTheApp } from './single-instance.ts'
import { startUp } from '../app/start-up.ts'
import { bringForward, createWindow } from './window.ts'

const data = dataFolder()
const log = openLog(data)
const shutdown = new Shutdown(log, (code) => app.exit(code))

async function main(): Promise<void> {
  // A signal to the whole process group kills the GPU process, and Chromium would abort before the clean-up.
  app.commandLine.appendSwitch('disable-gpu-process-crash-limit')
  // The DevTools Protocol has no authentication, so it stays on loopback.
  app.commandLine.removeSwitch('remote-debugging-address')
  mkdirSync(data, { recursive: true, mode: 0o700 })
  app.setPath('userData', join(data, 'profile'))
  Menu.setApplicationMenu(null)
  await app.whenReady()
  shutdown.listen()

  const folder = process.argv.find((argument) => argument.startsWith('--folder='))?.slice('--folder='.length) ?? null
  const run = await openRun({ dataFolder: data, log })
  shutdown.cover(run)
  if (!(await becomeTheApp(run, shutdown, folder))) return shutdown.end(0)
  log(`Tender ${app.getVersion()} started on Electron ${process.versions.electron}`)

  const installation = installationAt(__dirname)
  const services = await assembleServices(run, installation, shutdown)
  const { workbench, messages } = services
  if (folder) await workbench.openFolder(folder).catch((error: unknown) => messages.warn(messageOf(error)))
  if (shutdown.begun) return

  const window = createWindow()
  const quit = new Quit(services, shutdown)
  connectPage(window, services, quit, shutdown)
  installMenu(window, () => void quit.request())
  announceAttention(window, services)

  const askToQuit = (event: { preventDefault(): void }): void => {
    event.preventDefault()
    void quit.request()
  }
  window.on('close', askToQuit)
  app.on('before-quit', askToQuit)
  window.on('session-end', () => void shutdown.end(0))
  powerMonitor.on('shutdown', (event?: { preventDefault(): void }) => {
    event?.preventDefault()
    void shutdown.end(0)
  })

  await startUp(services, installation, shutdown, async (asked) => {
    if (asked) await workbench.openFolder(asked)
    bringForward(window)
  })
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
