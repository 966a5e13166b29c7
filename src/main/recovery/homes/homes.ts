import { EventEmitter } from 'node:events'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { type HomeView, SYSTEM_HOME_ID } from '../../../shared/homes.ts'
import type { Home } from '../../codex/home.ts'
import type { Host } from '../../hosts/host.ts'
import type { LoginEnvironments } from '../../process/environments.ts'
import { randomId } from '../../process/identity.ts'
import { KeptFile } from '../../storage/kept-file.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import type { Recovery } from '../recovery.ts'
import { WatchedHome } from './watched-home.ts'

const entrySchema = z.object({
  id: z.string().default(randomId),
  name: z.string().default('Unnamed'),
  kind: z.enum(['added', 'managed']).default('added'),
  hostId: z.string(),
  path: z.string(),
})

type Entry = z.infer<typeof entrySchema>

const HOMES = { schema: z.object({ homes: z.array(entrySchema).default([]) }) }

/** A Codex that is killed outside Tender wedges its home too, and the sooner that is seen the better. */
const WATCH_MS = 15_000

/** The homes that the app looks after: the system's, those that the user added, and those that Tender made. */
export class Homes extends EventEmitter<{ change: [] }> {
  readonly #recovery: Recovery
  readonly #environmentOf: LoginEnvironments
  readonly #file: KeptFile<{ homes: Entry[] }>
  readonly #watched = new Map<string, WatchedHome>()
  #entries: Entry[]

  static async open(
    recovery: Recovery,
    environmentOf: LoginEnvironments,
    warn: (text: string) => void,
  ): Promise<Homes> {
    const { dataFolder, saves } = recovery.run
    return new Homes(
      recovery,
      environmentOf,
      await KeptFile.open(join(dataFolder, 'homes.json'), HOMES, { saves, warn }),
    )
  }

  private constructor(recovery: Recovery, environmentOf: LoginEnvironments, file: KeptFile<{ homes: Entry[] }>) {
    super()
    this.#recovery = recovery
    this.#environmentOf = environmentOf
    this.#file = file
    this.#entries = file.initial?.homes ?? []
    this.#watch({ id: SYSTEM_HOME_ID, name: 'System', kind: 'system' })
    for (const entry of this.#entries) this.#watch(entry)
  }

  get all(): WatchedHome[] {
    return [...this.#watched.values()]
  }

  get views(): HomeView[] {
    return this.all.map(({ view }) => view)
  }

  get(id: string): WatchedHome {
    const watched = this.#watched.get(id)
    if (!watched) throw new Error('That Codex home is no longer in the list of homes.')
    return watched
  }

  /** Checks every home now, each by itself, and keeps an eye on the local ones. Reading a distro would keep it awake. */
  watchUntil(shutdown: Shutdown): void {
    for (const home of this.all) void home.supervise()
    const timer = setInterval(() => {
      for (const home of this.all) if (home.located?.host.id === 'local') void home.look()
    }, WATCH_MS)
    shutdown.add('stop-starting', 'stop watching the homes', () => clearInterval(timer))
  }

  /** The system home is that of `host`. Any other is on a host of its own. */
  async locate(id: string, host = this.#recovery.run.hosts.local): Promise<Home> {
    if (id === SYSTEM_HOME_ID) return this.#recovery.locate({ host, env: await this.#environmentOf(host), path: null })
    const entry = this.#entries.find((candidate) => candidate.id === id)
    if (!entry) throw new Error('That Codex home is no longer in the list of homes.')
    return this.locatePath(this.#recovery.run.hosts.get(entry.hostId), entry.path)
  }

  /** The user's CODEX_SQLITE_HOME is for the system home. With it, every home would share one index. */
  async locatePath(host: Host, path: string): Promise<Home> {
    const { CODEX_SQLITE_HOME: _ignored, ...env } = await this.#environmentOf(host)
    return this.#recovery.locate({ host, env, path })
  }

  async add(typedPath: string): Promise<void> {
    const { host, path } = this.#recovery.run.hosts.locate(typedPath)
    const expanded =
      path.replace(/^~(?=$|[\\/])/, '') === path ? path : host.path.join(await host.userHome(), path.slice(1))
    if (!host.path.isAbsolute(expanded)) throw new Error(`${typedPath} is not a full path.`)
    const home = await this.locatePath(host, expanded)
    const twin = this.all.find(({ located }) => located?.host === host && located.path === home.path)
    if (twin) throw new Error(`${home.path} is in the list already, as ${twin.view.name}.`)
    await this.#append({
      id: randomId(),
      name: host.path.basename(home.path),
      kind: 'added',
      hostId: host.id,
      path: home.path,
    })
  }

  /** The path is short because the socket of Codex's daemon lies in the home, and its path holds 103 bytes. */
  async create(name: string): Promise<void> {
    const { dataFolder, hosts } = this.#recovery.run
    const id = randomId()
    const path = join(dataFolder, 'h', id.slice(0, 6))
    await mkdir(join(dataFolder, 'h'), { recursive: true })
    await mkdir(path, { mode: 0o700 })
    await this.#append({ id, name, kind: 'managed', hostId: hosts.local.id, path })
  }

  /** Deletes nothing, and lets a recovery that is under way finish. */
  async remove(id: string): Promise<void> {
    if (id === SYSTEM_HOME_ID) throw new Error('The system home cannot be removed.')
    this.get(id).forget()
    this.#watched.delete(id)
    await this.#save(this.#entries.filter((entry) => entry.id !== id))
  }

  async #append(entry: Entry): Promise<void> {
    const watched = this.#watch(entry)
    await this.#save([...this.#entries, entry])
    await watched.supervise()
  }

  #save(entries: Entry[]): Promise<void> {
    this.#entries = entries
    this.emit('change')
    return this.#file.save({ homes: entries })
  }

  #watch({ id, name, kind }: Pick<HomeView, 'id' | 'name' | 'kind'>): WatchedHome {
    const watched = new WatchedHome(
      { id, name, kind },
      this.#recovery,
      () => this.locate(id),
      () => this.emit('change'),
    )
    this.#watched.set(id, watched)
    return watched
  }
}
