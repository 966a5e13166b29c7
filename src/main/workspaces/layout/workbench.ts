import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  addPane,
  addWorkspace,
  type Arrangement,
  dropPane,
  dropWorkspace,
  focusPane,
  type Split,
  succeedInView,
  visiblePaneIds,
  type WorkspaceView,
} from '../../../shared/arrangement.ts'
import { putPaneBack } from '../../../shared/closed-place.ts'
import type { ConversationRef } from '../../../shared/conversations.ts'
import { paneIdsIn } from '../../../shared/layout.ts'
import { isView, type PaneSpec } from '../../../shared/panes.ts'
import { isWithin } from '../../../shared/paths.ts'
import type { RemovalOutcome } from '../../../shared/removal.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import type { AgentServices } from '../../agents/agent.ts'
import type { Agents } from '../../agents/agents.ts'
import { isAnswering } from '../../hosts/answering.ts'
import type { PaneContext } from '../../panes/launch.ts'
import { Pane, type PaneOptions } from '../../panes/pane.ts'
import type { PaneLink, Program } from '../../panes/program.ts'
import { FIRST_SIZE, type SavedPane } from '../../panes/saved-pane.ts'
import { randomId } from '../../process/identity.ts'
import type { Shutdown } from '../../process/shutdown.ts'
import type { Warn } from '../../storage/standing-warning.ts'
import { UserStateFile } from '../../storage/user-state-file.ts'
import { folderExists } from '../seal.ts'
import { markedWorktree } from '../worktrees/mark.ts'
import { ClosedPanes } from './closed-panes.ts'
import { freePort } from './ports.ts'
import { programOf } from './programs.ts'
import { type SavedWorkbench, WORKBENCH_FILE, workbenchFormat } from './saved-workbench.ts'
import { Scrollback } from './scrollback.ts'

/** Gathers the changes of a drag or of a restore into one write. */
const SAVE_DELAY_MS = 100

export interface WorkbenchServices extends PaneContext, AgentServices {
  agents: Agents
}

export interface NewPane {
  workspaceId: string
  spec: PaneSpec
  split?: Split | null
  name?: string | null
  /** The workspace's folder by default, or for a shell in a split that of the pane beside it. */
  cwd?: string
  prompt?: string | null
  /** The conversation to go on with, as `Agents.resuming` gives it. */
  resume?: unknown
  focus: boolean
}

/** The workspaces and their panes, kept on disk as they change. Emits `returned` when the window gets the focus. */
export class Workbench extends EventEmitter<{
  change: []
  output: [workspaceId: string]
  attention: [Pane]
  returned: []
}> {
  readonly closed = new ClosedPanes()
  readonly #services: WorkbenchServices
  readonly #file: UserStateFile<SavedWorkbench>
  readonly #scrollback: Scrollback
  readonly #panes = new Map<string, Pane>()
  readonly #beingRemoved = new Set<string>()
  #arrangement: Arrangement = { workspaces: [], activeWorkspaceId: null }
  #windowFocused = false
  #shownInstead: string[] | null = null
  #saveTimer: NodeJS.Timeout | null = null
  #ended = false

  /** Brings back what was saved. Nothing runs until `startPanes`. */
  static async restore(services: WorkbenchServices, warn: Warn): Promise<Workbench> {
    const { dataFolder, hosts, saves } = services.run
    let isWhole = true
    const options = { saves, warn: (...warning: Parameters<Warn>) => ((isWhole = false), warn(...warning)) }
    const file = await UserStateFile.open(join(dataFolder, WORKBENCH_FILE), workbenchFormat(hosts), options)
    const workbench = new Workbench(services, file)
    if (file.initial) await workbench.#restore(file.initial)
    // A pane that a damaged file has lost may come back once the user has mended the file.
    if (isWhole) await workbench.#scrollback.sweep([...workbench.#panes.keys()])
    return workbench
  }

  private constructor(services: WorkbenchServices, file: UserStateFile<SavedWorkbench>) {
    super()
    this.#services = services
    this.#file = file
    this.#scrollback = new Scrollback(services.run, file.writable)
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

  /** The pane that has a conversation, or that would resume it at its next start. One that runs comes first. */
  paneWith({ agent, account, id }: ConversationRef): Pane | undefined {
    const holding = this.panes.filter(({ view: { conversation } }) =>
      isDeepStrictEqual(conversation, { agent, account, id }),
    )
    return holding.find(({ isLive }) => isLive) ?? holding[0]
  }

  workspace(id: string): WorkspaceView {
    const workspace = this.#arrangement.workspaces.find((candidate) => candidate.id === id)
    if (!workspace) throw new Error('That workspace has been removed.')
    return workspace
  }

  /** The innermost workspace that holds a local folder. */
  workspaceHolding(folder: string): Workspace | null {
    const { host, path } = this.#services.run.hosts.locate(folder)
    const around = this.#arrangement.workspaces.filter((one) => one.hostId === host.id && isWithin(path, one.path))
    return around.sort((a, b) => b.path.length - a.path.length)[0] ?? null
  }

  /** Starts the restored shells and agents. Commands and sign-ins stay dormant, as they may not be safe to repeat. */
  startPanes(): void {
    for (const pane of this.panes) pane.swept()
  }

  arrange(change: (arrangement: Arrangement) => Arrangement): void {
    this.#arrangement = change(this.#arrangement)
    for (const pane of this.panes) if (this.#isInView(pane)) pane.unseen = false
    this.#changed()
  }

  setWindowFocused(focused: boolean): void {
    this.#windowFocused = focused
    this.arrange((same) => same)
    if (focused) this.emit('returned')
  }

  get isCovered(): boolean {
    return this.#shownInstead !== null
  }

  /** While something covers the tabs, only the panes whose words it shows are in view. Null uncovers them. */
  showInstead(paneIds: string[] | null): void {
    this.#shownInstead = paneIds
    this.arrange((same) => same)
  }

  async openFolder(folder: string, focus = true): Promise<Workspace> {
    const { host, path } = this.#services.run.hosts.locate(folder)
    // One that is on the list can be shown while its mount does not answer.
    const listed = this.#arrangement.workspaces.find((one) => one.hostId === host.id && one.path === path)
    if (listed && !(await isAnswering(host.outsidePath(path)))) return this.addWorkspace(listed, focus)
    if (!(await folderExists(host, path))) throw new Error(`${folder} is not a folder.`)
    const real = await host.realPath(path)
    const worktree = await markedWorktree(host, real)
    const name = worktree?.branch ?? (host.path.basename(real) || real)
    return this.addWorkspace({ name, hostId: host.id, path: real, worktree }, focus)
  }

  /** Gives the folder's workspace, and adds one only if there is none. */
  addWorkspace(place: Omit<Workspace, 'id' | 'port'> & { port?: number }, focus = true): Workspace {
    const known = this.#arrangement.workspaces.find(
      ({ hostId, path }) => hostId === place.hostId && path === place.path,
    )
    const workspace = known ?? { id: randomId(), ...place, port: freePort(this.#arrangement.workspaces, place.port) }
    if (!known) this.arrange((before) => addWorkspace(before, workspace))
    if (focus) this.arrange((before) => ({ ...before, activeWorkspaceId: workspace.id }))
    return workspace
  }

  /** Opens a worktree that has just been made. A workspace that is left from an earlier one in that folder becomes its. */
  addWorktree(place: Omit<Workspace, 'id' | 'port'> & { port?: number }, focus: boolean): Workspace {
    const added = this.addWorkspace(place, focus)
    const { name, worktree } = place
    this.arrange((before) => ({
      ...before,
      workspaces: before.workspaces.map((one) => (one.id === added.id ? { ...one, name, worktree } : one)),
    }))
    return { ...added, name, worktree }
  }

  /** Drops the workspace if `remove` succeeds. The panes that it stops meanwhile raise no notification. */
  async removeWorkspace(id: string, remove: () => Promise<RemovalOutcome>): Promise<RemovalOutcome> {
    this.#beingRemoved.add(id)
    const outcome = await remove().finally(() => this.#beingRemoved.delete(id))
    if (outcome.kind === 'removed') await this.dropWorkspace(id)
    return outcome
  }

  async dropWorkspace(id: string): Promise<void> {
    const closing = this.panes.filter(({ workspace }) => workspace.id === id).map((pane) => this.closePane(pane))
    this.closed.forgetWorkspace(id)
    this.arrange((before) => dropWorkspace(before, id))
    await Promise.all(closing)
  }

  async openPane({
    workspaceId,
    spec,
    split = null,
    name = null,
    cwd,
    prompt,
    resume = null,
    focus,
  }: NewPane): Promise<Pane> {
    if (spec.kind === 'agent') this.#services.agents.check(spec)
    const beside = this.pane(split?.besidePaneId ?? '')
    await beside?.noteWorkingFolder()
    const workspace = this.workspace(workspaceId)
    // A double click asks twice for a view, of which one is enough.
    const twin = this.#viewLike(spec, workspaceId)
    if (twin) return twin
    const folder = cwd ?? ((spec.kind === 'shell' && beside?.saved.cwd) || workspace.path)
    const size = beside?.saved.size ?? this.#sizeOfATab()
    const pane = this.#add({ id: randomId(), spec, name, cwd: folder, size, resume }, workspace, { prompt })
    this.arrange((before) => addPane(before, workspaceId, pane.id, split, randomId()))
    if (focus) this.arrange((before) => focusPane(before, pane.id))
    pane.start()
    return pane
  }

  /** The pane leaves the window at once, and its processes are joined before this resolves. */
  async closePane(pane: Pane, { mayReopen = false } = {}): Promise<void> {
    if (!this.#panes.delete(pane.id)) return
    const close = (): Promise<unknown> => Promise.all([pane.close(), this.#scrollback.remove(pane)])
    const closing = mayReopen ? this.closed.keep(pane, this.#arrangement, close) : close()
    this.arrange((before) => dropPane(before, pane.id))
    await closing
    this.emit('output', pane.workspace.id)
  }

  /** Brings back the pane that was closed last, as a restart of the app would, or goes to one that has taken its place. */
  async reopenPane(): Promise<void> {
    const last = await this.closed.takeLast()
    if (!last) return
    const { saved, screen, workspaceId, conversation } = last
    const twin = conversation ? this.paneWith(conversation) : this.#viewLike(saved.spec, workspaceId)
    if (twin) return this.arrange((before) => focusPane(before, twin.id))
    const pane = this.#add({ ...saved, status: null }, this.workspace(workspaceId), { restored: { screen } })
    this.arrange((before) => focusPane(putPaneBack(before, last, pane.id, randomId()), pane.id))
    pane.swept()
    await this.#scrollback.saveNow(pane)
  }

  #viewLike(spec: PaneSpec, workspaceId: string): Pane | undefined {
    if (!isView(spec)) return undefined
    return this.panes.find((pane) => pane.workspace.id === workspaceId && isDeepStrictEqual(pane.saved.spec, spec))
  }

  clearScrollback(pane: Pane): Promise<void> {
    pane.clear()
    // What the user has cleared may be a secret.
    return this.#scrollback.saveNow(pane)
  }

  endWith(shutdown: Shutdown): void {
    // Saved before anything is stopped, so that the next run sees the panes as the user left them.
    shutdown.add('stop-starting', 'save the workbench', async () => {
      await this.#scrollback.close()
      this.#ended = true
      await this.saveNow()
    })
    shutdown.add('stop-children', 'stop the panes', () => Promise.all(this.panes.map((pane) => pane.close())))
  }

  async #restore({ panes, ...arrangement }: SavedWorkbench): Promise<void> {
    this.#arrangement = arrangement
    const screens = await Promise.all(panes.map((saved) => this.#scrollback.read(saved)))
    const cleaned = panes.map((saved) => ({ ...saved, spec: this.#services.agents.withoutSecrets(saved.spec) }))
    for (const workspace of arrangement.workspaces) {
      const ids = workspace.tabs.flatMap(({ layout }) => paneIdsIn(layout))
      for (const [at, saved] of cleaned.entries())
        if (ids.includes(saved.id)) this.#add(saved, workspace, { restored: { screen: screens[at] ?? null } })
    }
  }

  #add(saved: SavedPane, workspace: Workspace, options: Pick<PaneOptions, 'restored' | 'prompt'>): Pane {
    const pane = new Pane({
      ...options,
      saved,
      workspace,
      context: this.#services,
      program: (link) => this.#programOf(saved, workspace, link),
      watchers: (link) => this.#services.agents.watchers(saved, link),
    })
    this.#panes.set(pane.id, pane)
    this.#scrollback.keep(pane)
    pane.screen.on('written', () => this.emit('output', workspace.id))
    pane.on('change', () => this.#changed())
    pane.on('attention', () => {
      pane.unseen = !this.#isInView(pane) && !this.#beingRemoved.has(workspace.id)
      if (pane.unseen && !this.#ended && this.#panes.has(pane.id)) this.emit('attention', pane)
    })
    return pane
  }

  #programOf(saved: SavedPane, workspace: Workspace, link: PaneLink): Program {
    const goOn = async (): Promise<void> => {
      const next = saved.spec.kind === 'set-up' ? saved.spec.next : null
      if (!next || !this.pane(saved.id)) return
      const { id } = await this.openPane({ ...next, workspaceId: workspace.id, focus: false })
      this.arrange((before) => succeedInView(before, saved.id, id))
    }
    return programOf(saved, link, { ...this.#services, goOn })
  }

  /** The likely size of a pane that fills its tab, so that one which starts out of view does not draw for another. */
  #sizeOfATab(): SavedPane['size'] {
    const alone = this.#arrangement.workspaces
      .flatMap(({ tabs }) => tabs)
      .filter(({ layout }) => layout.kind === 'pane')
    const visible = visiblePaneIds(this.#arrangement)
    const tab = alone.find(({ activePaneId }) => visible.includes(activePaneId)) ?? alone.at(-1)
    return this.pane(tab?.activePaneId ?? '')?.saved.size ?? FIRST_SIZE
  }

  #isInView(pane: Pane): boolean {
    return this.#windowFocused && (this.#shownInstead ?? visiblePaneIds(this.#arrangement)).includes(pane.id)
  }

  #changed(): void {
    this.emit('change')
    if (!this.#ended) this.#saveTimer ??= setTimeout(() => void this.saveNow(), SAVE_DELAY_MS)
  }

  /** Never rejects. */
  saveNow(): Promise<void> {
    if (this.#saveTimer) clearTimeout(this.#saveTimer)
    this.#saveTimer = null
    return this.#file.save({ ...this.#arrangement, panes: this.panes.map(({ saved }) => saved) })
  }
}
