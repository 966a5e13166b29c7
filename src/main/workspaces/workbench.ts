import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import {
  activeTab,
  activeWorkspace,
  addPane,
  addWorkspace,
  type Arrangement,
  dropPane,
  dropWorkspace,
  visiblePaneIds,
  type WorkspaceView,
} from '../../shared/arrangement.ts'
import { type Direction, paneIdsIn } from '../../shared/layout.ts'
import type { PaneSpec } from '../../shared/panes.ts'
import type { RemovalOutcome } from '../../shared/removal.ts'
import type { Workspace } from '../../shared/workspace.ts'
import { Pane } from '../panes/pane.ts'
import type { PaneServices } from '../panes/pane-services.ts'
import { FIRST_SIZE, type SavedPane } from '../panes/saved-pane.ts'
import { randomId } from '../process/identity.ts'
import { KeptFile } from '../storage/kept-file.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { type SavedWorkbench, WORKBENCH_FILE, workbenchFormat } from './saved-workbench.ts'
import { Scrollback } from './scrollback.ts'
import { folderExists, foldersAround } from './seal.ts'

/** Gathers the changes of a drag or of a restore into one write. */
const SAVE_DELAY_MS = 100

/** The workspaces and their panes, kept on disk as they change. */
export class Workbench extends EventEmitter<{ change: []; output: []; attention: [Pane] }> {
  readonly #services: PaneServices
  readonly #file: KeptFile<SavedWorkbench>
  readonly #scrollback: Scrollback
  readonly #panes = new Map<string, Pane>()
  readonly #beingRemoved = new Set<string>()
  #arrangement: Arrangement = { workspaces: [], activeWorkspaceId: null }
  #windowFocused = false
  #saveTimer: NodeJS.Timeout | null = null
  #ended = false

  /** Brings back what was saved. Nothing runs until `startPanes`. */
  static async restore(services: PaneServices, warn: (text: string) => void): Promise<Workbench> {
    const { dataFolder, hosts, saves } = services.recovery.run
    const file = await KeptFile.open(join(dataFolder, WORKBENCH_FILE), workbenchFormat(hosts), { saves, warn })
    const workbench = new Workbench(services, file)
    if (file.initial) await workbench.#restore(file.initial)
    return workbench
  }

  private constructor(services: PaneServices, file: KeptFile<SavedWorkbench>) {
    super()
    this.#services = services
    this.#file = file
    this.#scrollback = new Scrollback(services.recovery.run, file.writable)
  }

  get arrangement(): Arrangement {
    return this.#arrangement
  }

  get panes(): Pane[] {
    return [...this.#panes.values()]
  }

  /** Undefined for a pane that has been closed: the window's last messages about it can still arrive. */
  pane(id: string): Pane | undefined {
    return this.#panes.get(id)
  }

  workspace(id: string): WorkspaceView {
    const workspace = this.#arrangement.workspaces.find((candidate) => candidate.id === id)
    if (!workspace) throw new Error('That workspace has been removed.')
    return workspace
  }

  /** The innermost workspace that holds a local folder. */
  workspaceHolding(folder: string): Workspace | null {
    const { host, path } = this.#services.recovery.run.hosts.locate(folder)
    const onHost = this.#arrangement.workspaces.filter(({ hostId }) => hostId === host.id)
    return (
      foldersAround(host, path).flatMap((around) => onHost.filter((workspace) => workspace.path === around))[0] ?? null
    )
  }

  /** Starts the restored shells and agents. Commands and sign-ins stay dormant, as they may not be safe to repeat. */
  startPanes(): void {
    for (const pane of this.panes) {
      const { spec, phase } = pane.view
      if (phase.kind === 'dormant' && spec.kind !== 'command' && !(spec.kind === 'codex' && spec.start === 'login'))
        pane.start()
    }
  }

  arrange(change: (arrangement: Arrangement) => Arrangement): void {
    this.#arrangement = change(this.#arrangement)
    for (const pane of this.panes) if (this.#isInView(pane)) pane.unseen = false
    this.#changed()
  }

  setWindowFocused(focused: boolean): void {
    this.#windowFocused = focused
    this.arrange((same) => same)
  }

  async openFolder(folder: string): Promise<Workspace> {
    const { host, path } = this.#services.recovery.run.hosts.locate(folder)
    if (!(await folderExists(host, path))) throw new Error(`${folder} is not a folder.`)
    const real = await host.realPath(path)
    return this.addWorkspace({ name: host.path.basename(real) || real, hostId: host.id, path: real, worktree: null })
  }

  /** A folder has one workspace, so opening it again only brings that into view. */
  addWorkspace(place: Omit<Workspace, 'id'>): Workspace {
    const known = this.#arrangement.workspaces.find(
      ({ hostId, path }) => hostId === place.hostId && path === place.path,
    )
    const workspace = known ?? { id: randomId(), ...place }
    this.arrange((before) => (known ? { ...before, activeWorkspaceId: known.id } : addWorkspace(before, workspace)))
    return workspace
  }

  /** Drops the workspace if `remove` succeeds. The panes that it stops meanwhile are no news to the user. */
  async removeWorkspace(id: string, remove: () => Promise<RemovalOutcome>): Promise<RemovalOutcome> {
    this.#beingRemoved.add(id)
    const outcome = await remove().finally(() => this.#beingRemoved.delete(id))
    if (outcome.kind === 'refused') return outcome
    const closing = this.panes.filter(({ workspace }) => workspace.id === id).map((pane) => this.closePane(pane))
    this.arrange((before) => dropWorkspace(before, id))
    await Promise.all(closing)
    return outcome
  }

  async openPane(spec: PaneSpec, split?: Direction): Promise<Pane> {
    const { local } = this.#services.recovery.run.hosts
    const active = activeWorkspace(this.#arrangement)
    const workspace = active ?? (await this.openFolder(await local.userHome()))
    const beside = this.pane(activeTab(active)?.activePaneId ?? '')
    if (split) await beside?.noteWorkingFolder()
    const cwd = (split && spec.kind === 'shell' && beside?.saved.cwd) || workspace.path
    const saved = { id: randomId(), spec, name: null, cwd, size: beside?.saved.size ?? FIRST_SIZE, conversation: null }
    const pane = this.#add(saved, this.workspace(workspace.id))
    this.arrange((before) => addPane(before, workspace.id, pane.id, split, randomId()))
    pane.start()
    return pane
  }

  /** The pane leaves the window at once, and its processes are joined before this resolves. */
  async closePane(pane: Pane): Promise<void> {
    this.#panes.delete(pane.id)
    pane.removeAllListeners()
    this.arrange((before) => dropPane(before, pane.id))
    await Promise.all([pane.stop(), this.#scrollback.remove(pane)])
    this.emit('output')
  }

  clearScrollback(pane: Pane): void {
    pane.output.clear()
    this.#scrollback.touch(pane)
  }

  endWith(shutdown: Shutdown): void {
    // Saved before anything is stopped, so that the next run sees the panes as the user left them.
    shutdown.add('stop-starting', 'save the workbench', async () => {
      for (const pane of this.panes) pane.removeAllListeners('output')
      await this.#scrollback.flush()
      this.#ended = true
      await this.#save()
    })
    shutdown.add('stop-children', 'stop the panes', () => Promise.all(this.panes.map((pane) => pane.stop())))
  }

  async #restore({ panes, ...arrangement }: SavedWorkbench): Promise<void> {
    this.#arrangement = arrangement
    const texts = await Promise.all(panes.map(({ id }) => this.#scrollback.read(id)))
    for (const workspace of arrangement.workspaces) {
      const ids = workspace.tabs.flatMap(({ layout }) => paneIdsIn(layout))
      for (const [at, saved] of panes.entries()) if (ids.includes(saved.id)) this.#add(saved, workspace, texts[at])
    }
  }

  #add(saved: SavedPane, workspace: Workspace, scrollback?: string): Pane {
    const pane = new Pane(saved, workspace, this.#services, scrollback)
    this.#panes.set(pane.id, pane)
    pane.on('change', () => this.#changed())
    pane.on('output', () => {
      this.#scrollback.touch(pane)
      this.emit('output')
    })
    pane.on('attention', () => {
      pane.unseen = !this.#isInView(pane) && !this.#beingRemoved.has(workspace.id)
      if (pane.unseen && !this.#ended) this.emit('attention', pane)
    })
    return pane
  }

  #isInView(pane: Pane): boolean {
    return this.#windowFocused && visiblePaneIds(this.#arrangement).includes(pane.id)
  }

  #changed(): void {
    this.emit('change')
    if (!this.#ended) this.#saveTimer ??= setTimeout(() => void this.#save(), SAVE_DELAY_MS)
  }

  #save(): Promise<void> {
    if (this.#saveTimer) clearTimeout(this.#saveTimer)
    this.#saveTimer = null
    return this.#file.save({ ...this.#arrangement, panes: this.panes.map(({ saved }) => saved) })
  }
}
