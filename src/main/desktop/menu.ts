import { type BrowserWindow, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { acceleratorOf, COMMAND_IDS, type CommandId, COMMANDS, type MenuName } from '../../shared/commands.ts'
import { send } from './window.ts'

const MENUS: MenuName[] = ['File', 'Edit', 'View', 'Pane', 'Codex', 'Help']
const IN_MAC_APP_MENU: CommandId[] = ['settings', 'quit']
const SEPARATOR: Item = { type: 'separator' }

/** Roles are used only on macOS. Elsewhere they bring Ctrl keys, such as Ctrl+W and Ctrl+M, that a shell needs. */
export function installMenu(window: BrowserWindow, quit: () => void): void {
  const isMac = process.platform === 'darwin'
  const item = (id: CommandId): Item =>
    id === 'quit' ? { ...commandItem(window, id), click: quit } : commandItem(window, id)
  const itemsOf = (menu: MenuName): Item[] =>
    COMMAND_IDS.filter((id) => COMMANDS[id].menu === menu && !(isMac && IN_MAC_APP_MENU.includes(id))).flatMap((id) =>
      COMMANDS[id].apart ? [SEPARATOR, item(id)] : [item(id)],
    )
  const menus: Item[] = MENUS.map((label) => ({ label, submenu: itemsOf(label) }))
  if (isMac) {
    const hiding: Item[] = [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }]
    const textFields: Item[] = [{ role: 'undo' }, { role: 'redo' }, SEPARATOR, { role: 'cut' }]
    menus[MENUS.indexOf('Edit')] = { label: 'Edit', submenu: [...textFields, ...itemsOf('Edit')] }
    menus.unshift({
      label: 'Tender',
      submenu: [{ role: 'about' }, item('settings'), SEPARATOR, ...hiding, SEPARATOR, item('quit')],
    })
    menus.splice(-1, 0, { role: 'windowMenu' })
  }
  Menu.setApplicationMenu(Menu.buildFromTemplate(menus))
}

export function showPaneMenu(window: BrowserWindow): void {
  const groups: CommandId[][] = [
    ['copy', 'paste', 'find', 'clear'],
    ['split-right', 'split-down', 'zoom', 'rename', 'close-pane'],
  ]
  const items = groups.flatMap((ids, at) => [
    ...(at > 0 ? [SEPARATOR] : []),
    ...ids.map((id) => commandItem(window, id)),
  ])
  Menu.buildFromTemplate(items).popup({ window })
}

/** The page handles the keys, before the terminal can, so the menu only shows them. */
function commandItem(window: BrowserWindow, id: CommandId): Item {
  const accelerator = acceleratorOf(id, process.platform)
  return {
    id,
    label: COMMANDS[id].label,
    accelerator,
    registerAccelerator: false,
    click: () => send(window, 'command', id),
  }
}
