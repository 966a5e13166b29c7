import { type BrowserWindow, clipboard, shell } from 'electron'
import type { desktopCalls } from '../../shared/calls/app-calls.ts'
import type { Handlers } from '../app/calls.ts'
import { logFileIn } from './log.ts'
import { showPaneMenu } from './menu.ts'
import { choose } from './picker.ts'
import { bringForward, openLink } from './window.ts'

export function desktopHandlers(window: BrowserWindow, dataFolder: string): Handlers<keyof typeof desktopCalls> {
  return {
    'app.raise': () => bringForward(window),
    'app.open-link': ({ url }) => openLink(url),
    'app.reveal': ({ path }) => shell.showItemInFolder(path),
    'app.choose': ({ what, startAt }) => choose(window, what, startAt),
    'app.edit': ({ action }) => window.webContents[action](),
    'app.context-menu': () => showPaneMenu(window),
    'app.copy': ({ text }) => clipboard.writeText(text),
    'app.show-log': () => shell.showItemInFolder(logFileIn(dataFolder)),
  }
}
