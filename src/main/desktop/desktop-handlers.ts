import { type BrowserWindow, clipboard, dialog, shell } from 'electron'
import type { desktopCalls } from '../../shared/calls/app-calls.ts'
import type { Handlers } from '../app/calls.ts'
import { logFileIn } from './log.ts'
import { showPaneMenu } from './menu.ts'
import { bringForward, openLink } from './window.ts'

export function desktopHandlers(window: BrowserWindow, dataFolder: string): Handlers<keyof typeof desktopCalls> {
  return {
    'app.raise': () => bringForward(window),
    'app.open-link': ({ url }) => openLink(url),
    'app.reveal': ({ path }) => shell.showItemInFolder(path),
    async 'app.choose'({ what }) {
      // An alias of a program is kept as it is, so that the choice survives an upgrade.
      const { filePaths } = await dialog.showOpenDialog(window, {
        properties: [
          what === 'folder' ? 'openDirectory' : 'openFile',
          'showHiddenFiles',
          'noResolveAliases',
          'createDirectory',
        ],
      })
      return filePaths[0] ?? null
    },
    'app.edit': ({ action }) => window.webContents[action](),
    'app.context-menu': () => showPaneMenu(window),
    'app.copy': ({ text }) => clipboard.writeText(text),
    'app.show-log': () => shell.showItemInFolder(logFileIn(dataFolder)),
  }
}
