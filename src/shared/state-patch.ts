// The app's state goes out as patches, so that a change to one pane costs as much as that pane.
import type { AppState } from './app-state.ts'

type Key = keyof AppState

/** What names an item in each of the lists that are patched item by item. */
const ITEM_KEYS: Partial<Record<Key, string[]>> = {
  workspaces: ['id'],
  panes: ['id'],
  reviews: ['id'],
  homes: ['id'],
  checks: ['key'],
  tasks: ['workspaceId', 'name'],
}

interface ListPatch {
  /** Every item's key, if any has come, gone or moved. */
  order?: string[]
  changed: Record<string, unknown>
}

export interface StatePatch {
  /** 0 for the first of a subscription, which has everything. */
  sequence: number
  values: Partial<AppState>
  lists: Partial<Record<Key, ListPatch>>
}

/** Gives a function that turns each state into the patch from the one before. It gives null if nothing has changed. */
export function patchMaker(): (state: AppState) => StatePatch | null {
  let sent = new Map<string, string>()
  let sequence = 0
  return (state) => {
    const now = new Map<string, string>()
    const differs = (path: string, value: unknown): boolean =>
      now.set(path, JSON.stringify(value)).get(path) !== sent.get(path)
    const patch: StatePatch = { sequence, values: {}, lists: {} }
    for (const [key, value] of Object.entries(state) as [Key, unknown][]) {
      if (!ITEM_KEYS[key]) {
        if (differs(key, value)) Object.assign(patch.values, { [key]: value })
        continue
      }
      const items = keyed(key, value as object[])
      const order = differs(key, [...items.keys()]) && { order: [...items.keys()] }
      const changed = [...items].filter(([itemKey, item]) => differs(`${key} ${itemKey}`, item))
      if (order || changed.length > 0) patch.lists[key] = { ...order, changed: Object.fromEntries(changed) }
    }
    sent = now
    if (Object.keys({ ...patch.values, ...patch.lists }).length === 0) return null
    sequence += 1
    return patch
  }
}

/** Whatever has not changed stays the same object. */
export function applyPatch(state: Partial<AppState>, { values, lists }: StatePatch): AppState {
  const patched = Object.entries(lists).map(([key, { order, changed }]) => {
    const before = keyed(key as Key, (state[key as Key] ?? []) as object[])
    return [key, (order ?? [...before.keys()]).map((itemKey) => changed[itemKey] ?? before.get(itemKey))]
  })
  return { ...state, ...values, ...Object.fromEntries(patched) } as AppState
}

function keyed(list: Key, items: object[]): Map<string, object> {
  return new Map(items.map((item) => [JSON.stringify(ITEM_KEYS[list]?.map((field) => Reflect.get(item, field))), item]))
}
