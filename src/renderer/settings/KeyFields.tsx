import { RotateCcw } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { type AnyCommandId, commandsWith } from '../../shared/agent-commands.ts'
import { commandNamed, defaultKeys, keyMapOf } from '../../shared/keys/key-map.ts'
import { isShortcut } from '../../shared/keys/key-names.ts'
import type { Settings } from '../../shared/settings.ts'
import { namesOf } from '../commands/user-keys.ts'
import { useApp } from '../store.ts'
import { IconButton } from '../ui/Button.tsx'

type Changes = Settings['keys']

/** Every command with its key. `changes` are as the settings have them, under whatever names the user wrote. */
export function KeyFields({ changes, onChange }: { changes: Changes; onChange(changes: Changes): void }): ReactNode {
  const offers = useApp((state) => state.offers)
  const platform = useApp((state) => state.platform)
  const [sought, setSought] = useState('')
  // A row must not leave the list while its key is being changed.
  const [edited, setEdited] = useState<AnyCommandId[]>([])
  const defaults = defaultKeys(platform)
  const { problems } = keyMapOf(changes, offers, platform)
  const names = new Map(Object.keys(changes).map((name) => [commandNamed(name, offers), name]))

  const set = (id: AnyCommandId, typed: string | undefined): void => {
    const { [names.get(id) ?? id]: _, ...others } = changes
    const isDefault = typed === undefined || typed === (defaults.get(id) ?? '')
    setEdited([...new Set([...edited, id])])
    // It goes last, since of two commands that are given one key, the first keeps it.
    onChange(isDefault ? others : { ...others, [names.get(id) ?? id]: typed || null })
  }
  const record = (id: AnyCommandId, event: KeyboardEvent): void => {
    const [key] = namesOf(event.nativeEvent)
    if (!key || !isShortcut(key)) return
    event.preventDefault()
    set(id, key)
  }
  const rows = [...commandsWith(offers)]
    .map(([id, { label }]) => {
      const name = names.get(id)
      return { id, label, name, key: (name === undefined ? defaults.get(id) : changes[name]) ?? '' }
    })
    .filter(
      ({ id, label, key }) =>
        edited.includes(id) || `${label} ${id} ${key}`.toLowerCase().includes(sought.trim().toLowerCase()),
    )
  return (
    <>
      <p className="muted">
        Press the keys in a field, or type their names. Empty a field, and its key goes to the terminal.
      </p>
      <input
        aria-label="Find a command or a key"
        placeholder="Find a command or a key"
        value={sought}
        onChange={({ target }) => (setSought(target.value), setEdited([]))}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
      <ul className="settings-keys">
        {rows.map(({ id, label, name, key }) => {
          const problem = name === undefined ? undefined : problems.get(name)
          return (
            <li key={id}>
              <span className="truncate">
                {label} <code className="muted selectable">{id}</code>
              </span>
              <input
                aria-label={`Key for ${label}`}
                aria-invalid={problem !== undefined}
                aria-describedby={problem && `problem-${id}`}
                placeholder="None"
                data-records-keys
                maxLength={100}
                value={key}
                onChange={({ target }) => set(id, target.value)}
                onKeyDown={(event) => record(id, event)}
              />
              {name !== undefined && (
                <IconButton icon={RotateCcw} label={`Reset ${label}`} onClick={() => set(id, undefined)} />
              )}
              {problem && (
                <p id={`problem-${id}`} className="toned" data-tone="error">
                  {problem}
                </p>
              )}
            </li>
          )
        })}
      </ul>
      {rows.length === 0 && <p className="muted">No command or key matches.</p>}
    </>
  )
}
