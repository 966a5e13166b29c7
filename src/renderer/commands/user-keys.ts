import type { AnyCommandId } from '../../shared/agent-commands.ts'
import { type KeyMap, keyMapOf } from '../../shared/keys/key-map.ts'
import { keyText, namesOfPress } from '../../shared/keys/key-names.ts'
import { useApp } from '../store.ts'

let last: { from: unknown[]; keys: KeyMap } = { from: [], keys: new Map() }

/** The keys that hold now. There are none before the first state. */
export function userKeys(): KeyMap {
  const { settings, offers, platform } = useApp.getState()
  if (last.from[0] !== settings || last.from[1] !== offers)
    last = { from: [settings, offers], keys: keyMapOf(settings.keys, offers, platform).keys }
  return last.keys
}

export function commandWithKey(key: string | null): AnyCommandId | undefined {
  return [...userKeys()].find(([, own]) => own === key)?.[0]
}

export function namesOf(event: KeyboardEvent): string[] {
  const { platform } = useApp.getState()
  // AltGr types a character, though Windows reports it as Ctrl with Alt.
  return platform !== 'darwin' && event.getModifierState('AltGraph') ? [] : namesOfPress(event, platform)
}

export function commandOfPress(event: KeyboardEvent): AnyCommandId | undefined {
  return namesOf(event).map(commandWithKey).find(Boolean)
}

export function shortcutText(id: AnyCommandId): string | undefined {
  const key = userKeys().get(id)
  return key && keyText(key, useApp.getState().platform)
}

/** A command's name with its key, if it has one, for a button's tip. */
export function withShortcut(label: string, id: AnyCommandId): string {
  const shortcut = shortcutText(id)
  return shortcut ? `${label} (${shortcut})` : label
}
