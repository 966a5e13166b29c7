import type { AnyCommandId } from '../../shared/agent-commands.ts'
import { isShortcut } from '../../shared/keys/key-names.ts'
import { usePage } from '../store.ts'
import { runCommand } from './run-command.ts'
import { commandOfPress, userKeys } from './user-keys.ts'

/** These act on a text field as they do on a terminal. Any other key is the field's while it has the focus. */
const IN_DIALOGS: AnyCommandId[] = ['copy', 'paste', 'select-all', 'quit']

/** Runs the menus' commands, and takes their shortcuts before the terminal can send them to its program. */
export function listenForCommands(): void {
  const listener = (event: KeyboardEvent): void => {
    if (event.target instanceof Element && event.target.matches('[data-records-keys]')) return
    const id = commandOfPress(event)
    if (!id || !isShortcut(userKeys().get(id) ?? '') || !isAllowed(id)) return
    event.preventDefault()
    event.stopPropagation()
    runCommand(id)
  }
  window.addEventListener('keydown', listener, { capture: true })
  // On macOS, a key that the page leaves alone comes back as its menu item.
  window.tender.on('command', (id) => isAllowed(id) && runCommand(id))
}

function isAllowed(id: AnyCommandId): boolean {
  // The palette takes a dialog's place, which would discard a form and cancel its work. The Overview keeps its replies.
  if (id === 'palette')
    return usePage.getState().dialog?.kind === 'overview' || !document.querySelector('dialog[open] form')
  return IN_DIALOGS.includes(id) || document.querySelector('dialog[open]') === null
}
