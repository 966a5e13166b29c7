import { acceleratorOf, COMMAND_IDS, type CommandId } from '../../shared/commands.ts'
import { useApp } from '../store.ts'
import { runCommand } from './run-command.ts'

const PUNCTUATION: Record<string, string> = { BracketLeft: '[', BracketRight: ']', Equal: '=', Minus: '-', Comma: ',' }
const MAC_SYMBOLS: Record<string, string> = {
  Cmd: '⌘',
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

/** Takes Tender's shortcuts before the terminal can send them to its program. */
export function listenForKeys(): void {
  const listener = (event: KeyboardEvent): void => {
    if (!event.ctrlKey && !event.metaKey) return
    const pressed = acceleratorIn(event)
    const id = COMMAND_IDS.find((candidate) => acceleratorOf(candidate, useApp.getState().platform) === pressed)
    if (!id || (document.querySelector('dialog[open]') && !IN_DIALOGS.includes(id))) return
    event.preventDefault()
    event.stopPropagation()
    runCommand(id)
  }
  window.addEventListener('keydown', listener, { capture: true })
}

/** A Latin letter is taken as the layout has it, as on Dvorak. Any other key goes by its place, as on a Russian layout. */
function acceleratorIn({ key, code, metaKey, ctrlKey, altKey, shiftKey }: KeyboardEvent): string {
  const name = /^[a-z]$/i.test(key) ? key.toUpperCase() : (PUNCTUATION[code] ?? code.replace(/^(Key|Digit|Arrow)/, ''))
  return [metaKey && 'Cmd', ctrlKey && 'Ctrl', altKey && 'Alt', shiftKey && 'Shift', name].filter(Boolean).join('+')
}

export function shortcutText(id: CommandId): string | undefined {
  const { platform } = useApp.getState()
  const accelerator = acceleratorOf(id, platform)
  if (platform !== 'darwin') return accelerator
  return accelerator
    ?.split('+')
    .map((part) => MAC_SYMBOLS[part] ?? part)
    .join('')
}
