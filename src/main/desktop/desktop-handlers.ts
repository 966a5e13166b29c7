import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { type BrowserWindow, clipboard, dialog, shell } from 'electron'
import type { desktopCalls } from '../../shared/calls/app-calls.ts'
import type { Handlers } from '../app/calls.ts'
import { isAnswering } from '../hosts/answering.ts'
import { logFileIn } from './log.ts'
import { showPaneMenu } from './menu.ts'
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

/**
 * Has the user choose a file or a folder, beginning at `startAt` or else their home folder. Electron would begin in
 * Downloads, and on Linux shows a hidden folder only when it begins there.
 */
export async function choose(window: BrowserWindow, what: 'folder' | 'file', startAt?: string): Promise<string | null> {
  const opens = what === 'folder' ? 'openDirectory' : 'openFile'
  const { filePaths } = await dialog.showOpenDialog(window, {
    defaultPath: startAt && (await isAnswering(startAt)) && existsSync(startAt) ? startAt : homedir(),
    // An alias of a program is kept as it is, so that the choice survives an upgrade.
    properties: [opens, 'showHiddenFiles', 'noResolveAliases', 'createDirectory'],
  })
  return filePaths[0] ?? null
}
