// Tender with no window in sight. The window is hidden and not destroyed, so its page goes on watching the terminals.
import { app, type BrowserWindow, Menu, nativeImage, type Notification, Tray } from 'electron'
import icon from '../../../packaging/icon.png?inline'
import type { QuitState } from '../../shared/quit.ts'
import { atStakeText } from '../../shared/words/ending.ts'
import { QUIT_WORDS } from '../../shared/words/quit.ts'
import type { Services } from '../app/services.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { notificationOf } from './attention.ts'
import { bringForward } from './window.ts'

const TRAY_ICON_PIXELS = 64

/** The tray's menu and a notification name this much of what a quit waits for. */
const MOST_NAMED = 5

const USER_INPUT = new Set(['rawKeyDown', 'keyDown', 'mouseDown', 'mouseWheel', 'mouseMove'])

/** Hides the window when the user walks away, and gives them the ways back. */
export function runWithoutWindow(window: BrowserWindow, services: Services, shutdown: Shutdown): void {
  const { quit, workbench, preferences } = services
  const comeBack = (): void => bringForward(window)
  // One that nothing refers to is collected, and its click with it.
  let notification: Notification | null = null
  const notify = (title: string, body: string): void => {
    notification?.close()
    if (!preferences.settings.notifications) return
    notification = notificationOf(title, body).on('click', comeBack)
    notification.show()
  }

  // It stays once it has been made, since some Linux desktops keep showing an icon that was removed.
  let tray: Tray | null = null
  let shownLines = ''
  const updateTray = (): void => {
    const lines = statusLines(quit.state)
    if (!tray || tray.isDestroyed() || lines.join('\n') === shownLines) return
    tray.setToolTip((shownLines = lines.join('\n')))
    tray.setContextMenu(
      Menu.buildFromTemplate([
        // A single ampersand would mark the next letter as a shortcut.
        ...lines.map((line) => ({ label: line.replaceAll('&', '&&'), enabled: false })),
        { type: 'separator' },
        { label: 'Show Tender', click: comeBack },
        { label: 'Quit Tender', click: () => void quit.request() },
      ]),
    )
  }

  quit.on('leaving', () => {
    // macOS would leave a black screen in the place of a full-screen window.
    if (process.platform === 'darwin' && window.isFullScreen())
      window.once('leave-full-screen', () => window.hide()).setFullScreen(false)
    else window.hide()
    // Not every desktop takes the focus from a hidden window, and a pane in view raises no notification.
    workbench.setWindowFocused(false)
    if (process.platform !== 'darwin') {
      tray ??= new Tray(nativeImage.createFromDataURL(icon).resize({ width: TRAY_ICON_PIXELS })).on('click', comeBack)
      updateTray()
    }
    const isWaiting = quit.state.kind === 'finishing-work'
    notify(isWaiting ? QUIT_WORDS.waiting : QUIT_WORDS.stillRunning, QUIT_WORDS.wayBack(process.platform))
  })
  quit.on('change', updateTray)
  quit.on('held-up', () => {
    const isInView = window.isVisible() && window.isFocused()
    if (!isInView) notify(QUIT_WORDS.heldUp, statusLines(quit.state).slice(1).join('\n'))
  })
  app.on('activate', comeBack)
  window.on('show', () => (notification?.close(), quit.noteUserPresent()))
  window.webContents.on('input-event', (_event, { type }) => {
    if (USER_INPUT.has(type) && window.isVisible()) quit.noteUserPresent()
  })
  shutdown.add('release', 'remove the tray icon', () => (notification?.close(), tray?.destroy()))
}

/** A headline, and then what a quit waits for. */
function statusLines(state: QuitState): string[] {
  if (state.kind !== 'finishing-work') return [QUIT_WORDS.stillRunning]
  const more = state.awaited.length - MOST_NAMED
  const named = state.awaited.slice(0, MOST_NAMED).map(atStakeText)
  return [QUIT_WORDS.waiting, ...named, ...(more > 0 ? [`And ${more} more.`] : [])]
}
