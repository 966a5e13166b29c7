import { agentNamed, type AnyCommandId, commandsWith } from '../agent-commands.ts'
import { acceleratorOf, COMMAND_IDS, COMMANDS } from '../commands.ts'
import type { Offer } from '../panes.ts'
import type { Settings } from '../settings.ts'
import { KEY_WORDS as WORDS } from '../words/settings.ts'
import { isShortcut, parseKey } from './key-names.ts'

/** The key of each command that has one, by the command's id. */
export type KeyMap = Map<AnyCommandId, string>

/** The keys of the items that macOS itself puts in Tender's menus. */
const MAC_ITEMS: Record<string, string> = {
  'Cmd+H': 'Hide Tender',
  'Cmd+Alt+H': 'Hide Others',
  'Cmd+M': 'Minimize',
  'Cmd+Z': 'Undo',
  'Cmd+Shift+Z': 'Redo',
  'Cmd+X': 'Cut',
}

export function defaultKeys(platform: string): KeyMap {
  return new Map(
    COMMAND_IDS.flatMap((id) => {
      const key = acceleratorOf(id, platform) ?? COMMANDS[id].viewKey
      return key ? [[id, key]] : []
    }),
  )
}

/** The id of the command that a name in the settings means: its id, its label, or `new:` and an agent. */
export function commandNamed(name: string, offers: Offer[]): AnyCommandId | undefined {
  const [, verb, agent = ''] = /^\s*(new|resume)\s*:(.+)/i.exec(name) ?? []
  const meant = verb ? `${verb}:${agentNamed(agent, offers)?.id}` : name
  const bare = (text: string): string => text.toLowerCase().replace(/[\s_.…-]/g, '')
  const commands = [...commandsWith(offers)]
  const found = commands.find(([id]) => bare(id) === bare(meant))
  return (found ?? commands.find(([, { label }]) => bare(label) === bare(meant)))?.[0]
}

/**
 * The defaults with the user's changes. A change that cannot be made is left out, so its command keeps its default key,
 * and `problems` says why, by the name that it has in the settings.
 */
export function keyMapOf(
  changes: Settings['keys'],
  offers: Offer[],
  platform: string,
): { keys: KeyMap; problems: Map<string, string> } {
  const commands = commandsWith(offers)
  const labelOf = (id: AnyCommandId): string => commands.get(id)?.label.replace('…', '') ?? id
  const problems = new Map<string, string>()
  const chosen = new Map<AnyCommandId, { name: string; key: string | null }>()
  for (const [name, typed] of Object.entries(changes)) {
    const id = commandNamed(name, offers)
    const parsed = !typed?.trim() || /^\s*none\s*$/i.test(typed) ? { key: null } : parseKey(typed, platform)
    if (!id) problems.set(name, WORDS.noCommand(name))
    else if ('fault' in parsed) problems.set(name, WORDS.misspelt(typed ?? '', labelOf(id), parsed.fault))
    else if (parsed.key && !isShortcut(parsed.key) && !(commands.get(id)?.viewKey && isViewKey(parsed.key)))
      problems.set(name, WORDS.types(parsed.key, labelOf(id)))
    else if (parsed.key && MAC_ITEMS[parsed.key])
      problems.set(name, WORDS.takenBySystem(parsed.key, labelOf(id), MAC_ITEMS[parsed.key] ?? ''))
    else chosen.set(id, { name, key: parsed.key })
  }

  // A command that goes back to its default key takes that from any other, so this repeats until no key has two.
  const defaults = defaultKeys(platform)
  for (;;) {
    const owners = new Map([...defaults].flatMap(([id, key]) => (chosen.has(id) ? [] : [[key, id]])))
    for (const [id, { key }] of chosen) if (key && key === defaults.get(id)) owners.set(key, id)
    const before = chosen.size
    for (const [id, { name, key }] of chosen) {
      const owner = key ? (owners.get(key) ?? id) : id
      if (key) owners.set(key, owner)
      if (owner === id) continue
      problems.set(name, WORDS.taken(key ?? '', labelOf(id), labelOf(owner), owner))
      chosen.delete(id)
    }
    if (chosen.size === before) return { keys: new Map([...owners].map(([key, id]) => [id, key])), problems }
  }
}

/** A view of changes needs the arrows, Tab, Enter and Escape for itself. */
function isViewKey(key: string): boolean {
  return /^(Shift\+)?(.|Plus)$|^Shift\+Enter$/.test(key)
}
