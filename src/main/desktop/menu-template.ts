import type { ContextMenuParams, MenuItemConstructorOptions as Item } from 'electron'
import { type AnyCommandId, commandsWith } from '../../shared/agent-commands.ts'
import { acceleratorOf, type CommandInfo, type MenuName } from '../../shared/commands.ts'
import { keyMapOf } from '../../shared/keys/key-map.ts'
import { isShortcut } from '../../shared/keys/key-names.ts'
import type { Offer } from '../../shared/panes.ts'
import type { Settings } from '../../shared/settings.ts'

const MENUS: MenuName[] = ['File', 'Edit', 'View', 'Pane', 'Agent', 'Review', 'Help']
const IN_MAC_APP_MENU: AnyCommandId[] = ['about', 'settings', 'quit']
const SEPARATOR: Item = { type: 'separator' }

/** On macOS, the keys for editing reach a dialog of the system's only through a menu item with a role. */
const MAC_ROLES: Partial<Record<AnyCommandId, Item['role']>> = { copy: 'copy', paste: 'paste' }

type RunCommand = (id: AnyCommandId) => void

/** The commands that there are now, each with the user's key. */
export type MenuCommands = Map<AnyCommandId, CommandInfo & { key?: string }>

export function menuCommands(platform: string, changes: Settings['keys'], offers: Offer[]): MenuCommands {
  const { keys } = keyMapOf(changes, offers, platform)
  return new Map([...commandsWith(offers)].map(([id, command]) => [id, { ...command, key: keys.get(id) }]))
}

/** Roles are used only on macOS. Elsewhere they bring Ctrl keys, such as Ctrl+W and Ctrl+M, that a shell needs. */
export function menuBar(platform: string, commands: MenuCommands, run: RunCommand): Item[] {
  const isMac = platform === 'darwin'
  const item = (id: AnyCommandId): Item => {
    const role = isMac && MAC_ROLES[id]
    // A role brings its own key.
    const hasUsualKey = (id === 'copy' || id === 'paste') && commands.get(id)?.key === acceleratorOf(id, platform)
    return role && hasUsualKey ? { id, role } : commandItem(id, commands, run)
  }
  const itemsOf = (menu: MenuName): Item[] =>
    [...commands]
      .filter(([id, command]) => command.menu === menu && !(isMac && IN_MAC_APP_MENU.includes(id)))
      .flatMap(([id, { apart }]) => (apart ? [SEPARATOR, item(id)] : [item(id)]))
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

export function paneMenu(commands: MenuCommands, run: RunCommand): Item[] {
  const items = (ids: AnyCommandId[]): Item[] => ids.map((id) => commandItem(id, commands, run))
  return [
    ...items(['copy', 'paste', 'find', 'clear']),
    SEPARATOR,
    ...items(['split-right', 'split-down', 'zoom', 'rename', 'close-pane']),
  ]
}

/** For a right click outside a terminal. It is empty unless that is in a field, or text is selected. */
export function textMenu(
  { isEditable, selectionText, editFlags }: ContextMenuParams,
  edit: (action: 'cut' | 'copy' | 'paste') => void,
): Item[] {
  const copy = { id: 'copy', label: 'Copy', enabled: editFlags.canCopy, click: () => edit('copy') }
  if (!isEditable) return selectionText ? [copy] : []
  return [
    { id: 'cut', label: 'Cut', enabled: editFlags.canCut, click: () => edit('cut') },
    copy,
    { id: 'paste', label: 'Paste', enabled: editFlags.canPaste, click: () => edit('paste') },
  ]
}

/** The page handles the keys, before the terminal can, so the menu only shows them. */
function commandItem(id: AnyCommandId, commands: MenuCommands, run: RunCommand): Item {
  const { label = id, key } = commands.get(id) ?? {}
  // As an accelerator, macOS would take a plain key from a text field.
  const isPlain = key !== undefined && !isShortcut(key)
  return {
    id,
    // A single ampersand, as in a profile's name, would mark the next letter.
    label: (isPlain ? `${label} (${key})` : label).replaceAll('&', '&&'),
    accelerator: isPlain ? undefined : key,
    registerAccelerator: false,
    click: () => run(id),
  }
}
