import { acceleratorOf, COMMAND_IDS, type CommandId, COMMANDS } from '../../shared/commands.ts'
import { useApp } from '../store.ts'
import { runCommand } from './run-command.ts'

const KEYS_BY_CODE: Record<string, string> = { BracketLeft: '[', BracketRight: ']', Equal: '=', Minus: '-', Comma: ',' }
const UNSHIFTED: Record<string, string> = { '{': '[', '}': ']' }
const MAC_SYMBOLS: Record<string, string> = {
  Cmd: '⌘',
  Ctrl: '⌃',
  Shift: '⇧',
  Alt: '⌥',
  Enter: '↩',
  Left: '←',
  Right: '→',
  Up: '↑',
  Down: '↓',
}

/** These act on a text field as they do on a terminal. Any other key is the field's while it has the focus. */
const IN_DIALOGS: CommandId[] = ['copy', 'paste', 'select-all', 'quit', 'palette']

/** Runs the menus' commands, and takes their shortcuts before the terminal can send them to its program. */
export function listenForCommands(): void {
  const listener = (event: KeyboardEvent): void => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey) return
    const pressed = acceleratorIn(event)
    const id = COMMAND_IDS.find((candidate) => acceleratorOf(candidate, useApp.getState().platform) === pressed)
    if (!id || !isAllowed(id)) return
    event.preventDefault()
    event.stopPropagation()
    runCommand(id)
  }
  window.addEventListener('keydown', listener, { capture: true })
  // On macOS, a key that the page leaves alone comes back as its menu item.
  window.tender.on('command', (id) => isAllowed(id) && runCommand(id))
}

function isAllowed(id: CommandId): boolean {
  return IN_DIALOGS.includes(id) || document.querySelector('dialog[open]') === null
}

/**
 * The pressed keys, written as in the table of commands. An ASCII key is taken as the layout has it, as on Dvorak. Any
 * other goes by its position, as on a Russian layout.
 */
function acceleratorIn({ key, code, metaKey, ctrlKey, altKey, shiftKey }: KeyboardEvent): string {
  const name = /^[!-~]$/.test(key)
    ? (UNSHIFTED[key] ?? key.toUpperCase())
    : (KEYS_BY_CODE[code] ?? code.replace(/^(Key|Digit|Arrow)/, ''))
  return [metaKey && 'Cmd', ctrlKey && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift', name].filter(Boolean).join('+')
}

export function shortcutText(id: CommandId): string | undefined {
  const { platform } = useApp.getState()
  const accelerator = acceleratorOf(id, platform) ?? COMMANDS[id].viewKey
  if (platform !== 'darwin') return accelerator
  return accelerator
    ?.split('+')
    .map((part) => MAC_SYMBOLS[part] ?? part)
    .join('')
}
