import { type BrowserWindow, Menu } from 'electron'
import type { AnyCommandId } from '../../shared/agent-commands.ts'
import type { Services } from '../app/services.ts'
import { menuBar, type MenuCommands, menuCommands, paneMenu, textMenu } from './menu-template.ts'
import { bringForward, send } from './window.ts'

/** What the menus show now. */
let commands: MenuCommands = new Map()

/** Makes the menu bar, and makes it again when the user's keys or agents change. Gives text its menu too. */
export function installMenu(window: BrowserWindow, { preferences, agents }: Services, quit: () => void): void {
  // On macOS, a key that is pressed in a dialog of the system's comes here, and is not meant for the panes behind it.
  let hasSheet = false
  window.on('sheet-begin', () => (hasSheet = true)).on('sheet-end', () => (hasSheet = false))
  const run = (id: AnyCommandId): void => {
    if (id === 'quit') return quit()
    // On macOS the menu bar stays when the window is hidden.
    if (!window.isVisible()) bringForward(window)
    if (!hasSheet) send(window, 'command', id)
    // The role would do this too, but could not select a terminal's text.
    else if (id === 'select-all') Menu.sendActionToFirstResponder('selectAll:')
  }
  const update = (): void => {
    const now = menuCommands(process.platform, preferences.settings.keys, agents.offers)
    if (JSON.stringify([...now]) === JSON.stringify([...commands])) return
    commands = now
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuBar(process.platform, commands, run)))
  }
  preferences.on('change', update)
  agents.on('change', update)
  update()
  window.webContents.on('context-menu', (_, click) => {
    const items = textMenu(click, (action) => window.webContents[action]())
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window })
  })
}

export function showPaneMenu(window: BrowserWindow): void {
  Menu.buildFromTemplate(paneMenu(commands, (id) => send(window, 'command', id))).popup({ window })
}
