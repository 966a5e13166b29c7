import { join } from 'node:path'
import { app, BrowserWindow, nativeTheme, session, shell } from 'electron'
import { eventChannel } from '../../shared/calls/channels.ts'
import type { Events } from '../../shared/calls/contract.ts'
import type { WindowPlace } from './window-place.ts'

/** The page's own background, so that nothing flashes before it has loaded. */
export function backgroundColor(): string {
  return nativeTheme.shouldUseDarkColors ? '#121317' : '#f5f6f8'
}

export function createWindow(place: WindowPlace | null): BrowserWindow {
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false))
  // The spell checker would download dictionaries.
  session.defaultSession.setSpellCheckerLanguages([])
  const window = new BrowserWindow({
    ...(place ?? { width: 1240, height: 800 }),
    minWidth: 640,
    minHeight: 420,
    title: 'Tender',
    backgroundColor: backgroundColor(),
    webPreferences: {
      preload: join(__dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      // Terminals parse on timers, and a minimised window still has to notice the failure texts in them.
      backgroundThrottling: false,
    },
  })
  if (place?.isMaximized) window.maximize()
  window.webContents.on('will-navigate', (event) => event.preventDefault())
  window.webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  return window
}

export function send<Name extends keyof Events>(window: BrowserWindow, name: Name, payload: Events[Name]): void {
  if (!window.isDestroyed() && !window.webContents.isCrashed()) window.webContents.send(eventChannel(name), payload)
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  if (!window.isVisible()) window.show()
  // On macOS, a window's focus does not bring its app in front of others.
  if (process.platform === 'darwin') app.focus({ steal: true })
  window.focus()
}

/** Opens an http or https link in the browser. Any program can print a link, and other schemes start local programs. */
export async function openLink(url: string): Promise<void> {
  const { protocol, href } = new URL(url)
  if (protocol !== 'http:' && protocol !== 'https:') throw new Error('Tender opens only http and https links.')
  await shell.openExternal(href)
}
