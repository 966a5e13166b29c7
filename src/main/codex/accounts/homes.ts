import { EventEmitter } from 'node:events'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { type AddOutcome, type HomeView, type RemovedHome, SYSTEM_HOME_ID } from '../../../shared/codex/homes.ts'
import { HOME_ERRORS } from '../../../shared/codex/words/homes.ts'
import { expandHome } from '../../../shared/paths.ts'
import type { Host } from '../../hosts/host.ts'
import type { LoginEnvironments } from '../../process/environments.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import type { HomeChecks } from '../doctor/monitor/home-checks.ts'
import { copyOfConfig } from '../home/config-copy.ts'
import { readConfigFile } from '../home/config-file.ts'
import type { Home } from '../home/home.ts'
import { showsSignsOfHome } from '../index/home-contents.ts'
import { copyLabels } from '../labels/keep-labels.ts'
import type { Recovery } from '../recovery/recovery.ts'
import { moveStandBys } from '../stand-by/moved-home.ts'
import type { StandBys } from '../stand-by/stand-bys.ts'
import { type HomeEntry, HomeList } from './home-list.ts'
import { WatchedHome } from './watched-home.ts'

/** A Codex that is killed outside Tender wedges its home too, and the sooner that is seen the better. */
const WATCH_MS = 15_000

const NAME_CHARACTERS = 100

export interface HomesOptions {
  recovery: Recovery
  checks: HomeChecks
  standBys: StandBys
  environmentOf: LoginEnvironments
}

/** A pane's home is no longer in the list. */
export class HomeRemoved extends Error {
  readonly homeId: string

  constructor(homeId: string) {
    super(HOME_ERRORS.notListed)
    this.homeId = homeId
  }
}

/** The homes that the app looks after: the system's, those that the user added, and those that Tender made. */
export class Homes extends EventEmitter<{ change: []; moved: [] }> {
  readonly #options: HomesOptions
  readonly #list: HomeList
  readonly #watched = new Map<string, WatchedHome>()

  static async open(options: HomesOptions, warn: (text: string) => void): Promise<Homes> {
    return new Homes(options, await HomeList.open(options.recovery.run, warn))
  }

  private constructor(options: HomesOptions, list: HomeList) {
    super()
    this.setMaxListeners(0)
    this.#options = options
    this.#list = list
    this.#watch({ id: SYSTEM_HOME_ID, name: 'System', kind: 'system' })
    for (const entry of list.listed) this.#watch(entry)
  }

  get all(): WatchedHome[] {
    return [...this.#watched.values()]
  }

  get views(): HomeView[] {
    return this.all.map(({ view }) => view)
  }

  get names(): Pick<HomeView, 'id' | 'name'>[] {
    return this.all.map(({ names }) => names)
  }

  get removed(): RemovedHome[] {
    return this.#list.removed.map(({ id, name, path }) => ({ id, name, path }))
  }

  has(id: string): boolean {
    return this.#watched.has(id)
  }

  get(id: string): WatchedHome {
    const watched = this.#watched.get(id)
    if (!watched) throw new HomeRemoved(id)
    return watched
  }

  /** Checks every home now, each by itself, and keeps an eye on the local ones. Reading a distro would keep it awake. */
  watchUntil(shutdown: Shutdown): void {
    for (const home of this.all) void home.supervise()
    const timer = setInterval(() => void this.look(), WATCH_MS)
    shutdown.add('stop-starting', 'stop watching the homes', () => clearInterval(timer))
  }

  /** One round of that watch. */
  async look(): Promise<void> {
    for (const home of this.all) home.expireUsageLimit()
    const { recovery, standBys } = this.#options
    const inDistros = this.#list.listed.filter(({ hostId }) => hostId !== recovery.run.hosts.local.id)
    const local = this.all.filter(({ names }) => !inDistros.some(({ id }) => id === names.id))
    await Promise.all(local.map((home) => home.look()))
    for (const { home, status } of recovery.supervisors) {
      const listed = local.find(({ located }) => located?.host === home.host && located.path === home.path)
      if (!listed || status.phase !== 'idle' || status.verdict.state !== 'ready') continue
      // A project can give the home an index of its own, which no row of the list shows.
      if (listed.located?.key !== home.key) await copyLabels(recovery.run, home)
      await standBys
        .handBackUntried(home)
        .catch((error: unknown) => recovery.run.log(`Could not hand back to ${home.path}`, error))
    }
  }

  /** The system home is that of `host`. Any other is on a host of its own. `cwd` is where Codex will run. */
  async locate(id: string, host = this.#options.recovery.run.hosts.local, cwd?: string): Promise<Home> {
    const { recovery, environmentOf } = this.#options
    if (id === SYSTEM_HOME_ID) return recovery.locate({ host, env: await environmentOf(host), path: null, cwd })
    const entry = this.#list.listed.find((candidate) => candidate.id === id)
    if (!entry) throw new HomeRemoved(id)
    const own = recovery.run.hosts.get(entry.hostId)
    return this.locatePath(own, entry.path, own === host ? cwd : undefined)
  }

  /** The user's CODEX_SQLITE_HOME is for the system home. With it, every home would share one index. */
  async locatePath(host: Host, path: string, cwd?: string): Promise<Home> {
    const { CODEX_SQLITE_HOME: _ignored, ...env } = await this.#options.environmentOf(host)
    return this.#options.recovery.locate({ host, env, path, cwd })
  }

  /** Lists a folder. One that Codex has never used is listed only `evenIfUnused`, since Codex would fill it at once. */
  async add(typedPath: string, evenIfUnused: boolean): Promise<AddOutcome> {
    const { host, path } = await resolveTypedPath(this.#options.recovery.run, typedPath)
    const home = await this.locatePath(host, path)
    const earlier = this.#list.removed.find((entry) => entry.hostId === host.id && entry.path === home.path)
    const isHome = earlier !== undefined || evenIfUnused || (await showsSignsOfHome(home))
    this.#refuseIfListed(host.id, home.path)
    if (!isHome) return { kind: 'unused', path: home.path }
    const name = host.path.basename(home.path)
    await this.#append(earlier ?? { id: randomId(), name, kind: 'added', hostId: host.id, path: home.path })
    return { kind: 'added' }
  }

  /** Makes a home, with a copy of the system home's config if asked to. Gives the keys that the copy leaves out. */
  async create(typedName: string, withConfig = false): Promise<string[]> {
    const config = withConfig ? await this.#systemConfig() : null
    const name = this.#checkedName(typedName)
    const id = randomId()
    // The path is short because the socket of Codex's daemon lies in the home, and its path holds 103 bytes.
    const path = join(this.#list.managedFolder, id.slice(0, 6))
    await mkdir(this.#list.managedFolder, { recursive: true })
    await mkdir(path, { mode: 0o700 })
    if (config) await writeFile(join(path, 'config.toml'), config.text, { mode: 0o600 })
    await this.#append({ id, name, kind: 'managed', hostId: this.#options.recovery.run.hosts.local.id, path })
    return config?.leftOut ?? []
  }

  async rename(id: string, typedName: string): Promise<void> {
    if (id === SYSTEM_HOME_ID) throw new Error(HOME_ERRORS.systemIsFixed)
    const name = this.#checkedName(typedName, id)
    this.#list.change(id, { name })
    this.get(id).rename(name)
    await this.#list.save()
  }

  /**
   * Points a home at the folder to which the user has moved it. It keeps its id, so its panes follow. `moved` is emitted
   * once Codex has corrected what paths it can, which a resume needs.
   */
  async pointAt(id: string, typedPath: string): Promise<void> {
    const { recovery, checks } = this.#options
    if (id === SYSTEM_HOME_ID) throw new Error(HOME_ERRORS.systemIsFixed)
    const { host, path } = await resolveTypedPath(recovery.run, typedPath)
    const home = await this.locatePath(host, path)
    if (!(await showsSignsOfHome(home))) throw new Error(HOME_ERRORS.notAHome(home.path))
    this.#refuseIfListed(host.id, home.path, id)
    const watched = this.get(id)
    const before = watched.located
    const entry = this.#list.listed.find((candidate) => candidate.id === id)
    if (entry?.hostId === host.id) await moveStandBys(recovery.run, entry.path, home)
    this.#list.change(id, { hostId: host.id, path: home.path })
    await this.#list.save()
    try {
      await watched.supervise()
      if (before) void this.#letGoOf(before)
      if ((await recovery.supervisorOf(home)).status.verdict.state === 'ready') await checks.of(home).mend()
    } finally {
      this.emit('moved')
    }
  }

  /** Deletes nothing, and lets a recovery that is under way finish. */
  async remove(id: string): Promise<void> {
    if (id === SYSTEM_HOME_ID) throw new Error(HOME_ERRORS.systemStays)
    const { located } = this.get(id)
    this.get(id).forget()
    this.#watched.delete(id)
    this.#list.remove(id)
    if (located) void this.#letGoOf(located)
    this.emit('change')
    await this.#list.save()
  }

  async addBack(id: string): Promise<void> {
    const entry = this.#list.removed.find((candidate) => candidate.id === id)
    if (!entry) return
    this.#refuseIfListed(entry.hostId, entry.path)
    await this.#append(entry)
  }

  #checkedName(typedName: string, ownId?: string): string {
    const name = typedName.trim()
    if (name === '' || name.length > NAME_CHARACTERS) throw new Error(HOME_ERRORS.badName(NAME_CHARACTERS))
    if (this.#list.isTaken(name, ownId)) throw new Error(HOME_ERRORS.nameTaken(name))
    return name
  }

  #refuseIfListed(hostId: string, path: string, ownId?: string): void {
    const twin = [
      ...this.#list.listed.filter((entry) => entry.hostId === hostId && entry.path === path),
      ...this.all
        .filter(({ located }) => located?.host.id === hostId && located.path === path)
        .map(({ names }) => names),
    ].find(({ id }) => id !== ownId)
    if (twin) throw new Error(HOME_ERRORS.listedAlready(path, twin.name))
  }

  /** Stops watching a removed or moved home once its supervisor rests, unless it is needed by then. Never rejects. */
  async #letGoOf(home: Home): Promise<void> {
    const { recovery, checks } = this.#options
    try {
      const supervisor = await recovery.supervisorOf(home)
      await supervisor.until(() => ['idle', 'gave-up'].includes(supervisor.status.phase))
      if (this.all.some(({ located }) => located?.key === home.key)) return
      checks.dispose(home.key)
      recovery.dispose(supervisor)
    } catch (error) {
      recovery.run.log(`Could not let go of ${home.path}`, error)
    }
  }

  async #systemConfig(): Promise<ReturnType<typeof copyOfConfig>> {
    const { host, path } = await this.locate(SYSTEM_HOME_ID)
    const { file, settings, problem } = await readConfigFile(host, host.path.join(path, 'config.toml'))
    if (problem) throw new Error(HOME_ERRORS.badConfig(problem))
    if (Object.keys(settings).length === 0) throw new Error(HOME_ERRORS.noConfig(file))
    return copyOfConfig(settings)
  }

  async #append(entry: HomeEntry): Promise<void> {
    const watched = this.#watch(this.#list.add(entry))
    this.emit('change')
    await this.#list.save()
    await watched.supervise()
  }

  #watch({ id, name, kind }: Pick<HomeView, 'id' | 'name' | 'kind'>): WatchedHome {
    const options = { ...this.#options, list: this.#list, locate: () => this.locate(id) }
    const watched = new WatchedHome({ id, name, kind }, { ...options, changed: () => this.emit('change') })
    this.#watched.set(id, watched)
    return watched
  }
}

/** The host and the full path of a folder as the user typed or pasted it. Throws if it names none. */
async function resolveTypedPath({ hosts }: Run, typedPath: string): Promise<{ host: Host; path: string }> {
  // Windows puts quotes around a path that it copies.
  const typed = typedPath.trim().replace(/^"(.*)"$/, '$1')
  if (typed === '') throw new Error(HOME_ERRORS.noPath)
  const { host, path } = hosts.locate(typed)
  const expanded = path.startsWith('~') ? host.path.normalize(expandHome(path, await host.userHome())) : path
  if (!host.path.isAbsolute(expanded)) throw new Error(HOME_ERRORS.notAbsolute(typed))
  return { host, path: expanded }
}
