import type { MenuItemConstructorOptions as Item } from 'electron'
import { acceleratorOf, COMMAND_IDS, type CommandId, COMMANDS, type MenuName } from '../../shared/commands.ts'

const MENUS: MenuName[] = ['File', 'Edit', 'View', 'Pane', 'Review', 'Codex', 'Help']
const IN_MAC_APP_MENU: CommandId[] = ['about', 'settings', 'quit']
const SEPARATOR: Item = { type: 'separator' }

/** On macOS, the keys for editing reach a dialog of the system's only through a menu item with a role. */
const MAC_ROLES: Partial<Record<CommandId, Item['role']>> = { copy: 'copy', paste: 'paste' }

type RunCommand = (id: CommandId) => void

/** Roles are used only on macOS. Elsewhere they bring Ctrl keys, such as Ctrl+W and Ctrl+M, that a shell needs. */
export function menuBar(platform: string, run: RunCommand): Item[] {
  const isMac = platform === 'darwin'
  const item = (id: CommandId): Item => {
    const role = isMac && MAC_ROLES[id]
    return role ? { id, role } : commandItem(id, platform, run)
  }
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
      submenu: [item('about'), item('settings'), SEPARATOR, ...hiding, SEPARATOR, item('quit')],
    })
    menus.splice(-1, 0, { role: 'windowMenu' })
  }
  return menus
}

export function paneMenu(platform: string, run: RunCommand): Item[] {
  const items = (ids: CommandId[]): Item[] => ids.map((id) => commandItem(id, platform, run))
  return [
    ...items(['copy', 'paste', 'find', 'clear']),
    SEPARATOR,
    ...items(['split-right', 'split-down', 'zoom', 'rename', 'close-pane']),
  ]
}

/** The page handles the keys, before the terminal can, so the menu only shows them. */
function commandItem(id: CommandId, platform: string, run: RunCommand): Item {
  const accelerator = acceleratorOf(id, platform)
  // As an accelerator, macOS would take a plain key from a text field.
  const { label, viewKey } = COMMANDS[id]
  return {
    id,
    label: viewKey ? `${label} (${viewKey})` : label,
    accelerator,
    registerAccelerator: false,
    click: () => run(id),
  }
}
