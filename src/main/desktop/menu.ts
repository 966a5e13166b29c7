import { type BrowserWindow, Menu } from 'electron'
import type { CommandId } from '../../shared/commands.ts'
import { menuBar, paneMenu } from './menu-template.ts'
import { bringForward, send } from './window.ts'

export function installMenu(window: BrowserWindow, quit: () => void): void {
  // On macOS, a key that is pressed in a dialog of the system's comes here, and is not meant for the panes behind it.
  let hasSheet = false
  window.on('sheet-begin', () => (hasSheet = true)).on('sheet-end', () => (hasSheet = false))
  const run = (id: CommandId): void => {
    if (id === 'quit') return quit()
    // On macOS the menu bar stays when the window is hidden.
    if (!window.isVisible()) bringForward(window)
    if (!hasSheet) send(window, 'command', id)
    // The role would do this too, but could not select a terminal's text.
    else if (id === 'select-all') Menu.sendActionToFirstResponder('selectAll:')
  }
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuBar(process.platform, run)))
}

export function showPaneMenu(window: BrowserWindow): void {
  Menu.buildFromTemplate(paneMenu(process.platform, (id) => send(window, 'command', id))).popup({ window })
}
