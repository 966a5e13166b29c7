import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { readUserState, UserStateFile } from '../../storage/user-state-file.ts'

const entrySchema = z.object({
  id: z.string().default(randomId),
  name: z.string().default('Unnamed'),
  kind: z.enum(['added', 'managed']).default('added'),
  hostId: z.string(),
  path: z.string(),
})

export type HomeEntry = z.infer<typeof entrySchema>

/** `id` is the home's, and may be the system home's. */
const limitSchema = z.object({ id: z.string(), resetsAt: z.number().nullable(), metAt: z.number() })

export type StoredLimit = Omit<z.infer<typeof limitSchema>, 'id'>

/** A removed home is remembered, so that its panes keep their name and start again once it is added back. */
const homesSchema = z.object({
  homes: z.array(entrySchema).default([]),
  removed: z.array(entrySchema).default([]),
  usageLimits: z.array(limitSchema).default([]),
})

/** What the Homes view and the status bar call the system's home. */
const RESERVED_NAMES = ['System', 'Codex']

/** Where the listed homes are, for a process that only reads. */
export async function listedHomesIn(dataFolder: string): Promise<Pick<HomeEntry, 'hostId' | 'path'>[]> {
  const stored = await readUserState(join(dataFolder, 'homes.json'), { schema: homesSchema })
  return stored.kind === 'found' ? stored.value.value.homes.map(({ hostId, path }) => ({ hostId, path })) : []
}

/** The homes that the user has added, created and removed, as they are stored. No two listed ones share a name. */
export class HomeList {
  listed: HomeEntry[] = []
  removed: HomeEntry[]
  /** Holds the homes that Tender makes. */
  readonly managedFolder: string
  #usageLimits: z.infer<typeof limitSchema>[]
  readonly #file: UserStateFile<z.infer<typeof homesSchema>>

  static async open({ dataFolder, saves, hosts }: Run, warn: (text: string) => void): Promise<HomeList> {
    const file = await UserStateFile.open(join(dataFolder, 'homes.json'), { schema: homesSchema }, { saves, warn })
    const list = new HomeList(file, join(dataFolder, 'h'))
    // A managed home holds a sign-in and conversations, so one that no entry names must still be found.
    for (const entry of await readdir(list.managedFolder, { withFileTypes: true }).catch(() => [])) {
      const path = join(list.managedFolder, entry.name)
      if (!entry.isDirectory() || [...list.listed, ...list.removed].some(({ id }) => id.startsWith(entry.name)))
        continue
      list.removed.push({ id: entry.name, name: `Home ${entry.name}`, kind: 'managed', hostId: hosts.local.id, path })
    }
    return list
  }

  private constructor(file: UserStateFile<z.infer<typeof homesSchema>>, managedFolder: string) {
    this.#file = file
    this.managedFolder = managedFolder
    this.#usageLimits = file.initial?.usageLimits ?? []
    this.removed = [...(file.initial?.removed ?? [])]
    for (const entry of file.initial?.homes ?? []) this.listed.push({ ...entry, name: this.#freeName(entry.name) })
  }

  /** The name of the home `exceptId` does not count. */
  isTaken(name: string, exceptId?: string): boolean {
    const names = [...RESERVED_NAMES, ...this.listed.filter(({ id }) => id !== exceptId).map((entry) => entry.name)]
    return names.some((taken) => taken.localeCompare(name, undefined, { sensitivity: 'accent' }) === 0)
  }

  /** Lists a home, numbering its name if that is taken. Gives the entry as it was listed. */
  add(entry: HomeEntry): HomeEntry {
    const added = { ...entry, name: this.#freeName(entry.name) }
    this.listed = [...this.listed, added]
    this.removed = this.removed.filter(({ id }) => id !== entry.id)
    return added
  }

  change(id: string, change: Partial<Pick<HomeEntry, 'name' | 'hostId' | 'path'>>): void {
    this.listed = this.listed.map((entry) => (entry.id === id ? { ...entry, ...change } : entry))
  }

  usageLimitOf(id: string): StoredLimit | null {
    return this.#usageLimits.find((limit) => limit.id === id) ?? null
  }

  setUsageLimit(id: string, limit: StoredLimit | null): void {
    const others = this.#usageLimits.filter((other) => other.id !== id)
    this.#usageLimits = limit ? [...others, { id, ...limit }] : others
  }

  remove(id: string): void {
    this.removed = [...this.removed, ...this.listed.filter((entry) => entry.id === id)]
    this.listed = this.listed.filter((entry) => entry.id !== id)
  }

  save(): Promise<void> {
    return this.#file.save({ homes: this.listed, removed: this.removed, usageLimits: this.#usageLimits })
  }

  #freeName(name: string): string {
    let free = name
    for (let number = 2; this.isTaken(free); number++) free = `${name} ${number}`
    return free
  }
}
