import type { ReactNode } from 'react'
import { commandsWith } from '../../shared/agent-commands.ts'
import { defaultKeys } from '../../shared/keys/key-map.ts'
import { keyText } from '../../shared/keys/key-names.ts'
import { shortcutText, userKeys } from '../commands/user-keys.ts'
import { useApp } from '../store.ts'

/** The manual is written with the default keys. This goes above a page that names any. */
export function ChangedKeys(): ReactNode {
  const { offers, platform } = useApp()
  const defaults = defaultKeys(platform)
  const changed = [...commandsWith(offers)].filter(([id]) => userKeys().get(id) !== defaults.get(id))
  if (changed.length === 0) return null
  return (
    <table className="changed-keys">
      <caption>This page gives the default keys. You have changed these:</caption>
      <thead>
        <tr>
          <th>Command</th>
          <th>Your key</th>
          <th>Default</th>
        </tr>
      </thead>
      <tbody>
        {changed.map(([id, { label }]) => (
          <tr key={id}>
            <td>{label}</td>
            <td>{shortcutText(id) ?? 'None'}</td>
            <td>{keyText(defaults.get(id) ?? 'None', platform)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  )
}
