import { EventEmitter } from 'node:events'
import pLimit from 'p-limit'
import { messageOf } from '../../shared/errors.ts'
import type { Leftover } from '../../shared/processes.ts'
import { parseHealthCheck, parseTaskName, withPort } from '../../shared/task-input.ts'
import { hasEnded, type TaskRecord, type TaskView } from '../../shared/tasks.ts'
import { TASK_ERRORS } from '../../shared/words/tasks.ts'
import type { Workspace } from '../../shared/workspace.ts'
import type { Environment } from '../hosts/host.ts'
import { overlay } from '../hosts/variables.ts'
import { ShuttingDownError } from '../process/children.ts'
import { findLeftovers } from '../process/leftovers.ts'
import type { Run } from '../process/run.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { CHECK_TIMES, type CheckTimes } from './monitor.ts'
import { reportsPortInUse, holderOfPort } from './port-holder.ts'
import { spawnTask } from './spawn-task.ts'
import { keyOf, TaskStore } from './task-store.ts'
import { type Source, Task, type TaskContext } from './task.ts'

export interface TasksOptions {
  run: Run
  environment(workspace: Workspace): Promise<Environment>
  /** The workspace's `ChildSpec.admit`. */
  admit(workspace: Workspace): () => Promise<void>
  /** Undefined once it has been removed. */
  workspace(id: string): Workspace | undefined
  times?: CheckTimes
  warn?(text: string): void
}

export interface TaskSpec {
  name: string
  command: string[]
  healthUrl?: string | null
  /** The workspace's folder by default. */
  cwd?: string
  /** Laid over the workspace's environment. Never saved. */
  env?: Environment
  variables?: TaskRecord['variables']
}

export interface Timing {
  startedAt: number
  deadline: number | null
}

/** The app's background tasks, each known by its workspace and name. Emits `change` when `list` may differ, and `detached` when a check finds such a process. */
export class Tasks extends EventEmitter<{ change: []; detached: [] }> {
  readonly #options: TasksOptions
  readonly #context: TaskContext
  readonly #tasks = new Map<string, Task>()
  readonly #variables = new WeakMap<Task, Environment | undefined>()
  readonly #restarting = new Set<Task>()
  /** Queues the reading and deleting of saved tasks. Every call that names a task waits until it is empty. */
  readonly #inTurn = pLimit(1)

  constructor(options: TasksOptions) {
    super()
    const { run, times = CHECK_TIMES, warn = run.log } = options
    const store = new TaskStore(run)
    this.#options = options
    const changed = (): void => {
      this.emit('change')
      if (this.list().some(({ detached }) => detached.length > 0)) this.emit('detached')
    }
    this.#context = { run, store, times, warn, changed, portHolder: (...failure) => this.#portHolder(...failure) }
    this.#inTurn(() => this.#restore()).catch((error: unknown) => run.log('Could not read the saved tasks', error))
  }

  /** What was last seen, of one workspace or of all. */
  list(workspaceId?: string): TaskView[] {
    return this.#inWorkspace(workspaceId).map((task) => task.view)
  }

  /** Like `list`, after checking each task now. */
  async refresh(workspaceId: string): Promise<TaskView[]> {
    await this.#storeIsIdle()
    const views = await Promise.all(this.#inWorkspace(workspaceId).map((task) => task.refresh()))
    const leftovers = await this.#leftovers()
    return views.map((view) => this.#withDetached(view, leftovers))
  }

  /** Resolves after the first check. An ended task of the same name is replaced. */
  async start(workspace: Workspace, spec: TaskSpec): Promise<TaskView> {
    return this.#withDetached(await (await this.#spawn(workspace, spec)).firstReport(), await this.#leftovers())
  }

  /** Like `start`, but resolves as soon as the task runs. */
  async launch(workspace: Workspace, spec: TaskSpec): Promise<void> {
    await this.#spawn(workspace, spec)
  }

  /** Stops the task if need be, and launches it as before. Its caller's variables last only as long as this run. */
  async restart(workspace: Workspace, name: string): Promise<void> {
    const task = await this.#find(workspace.id, name)
    // A restart that is under way is not repeated, and a stop cancels it.
    if (this.#restarting.has(task)) return
    this.#restarting.add(task)
    let isWanted = false
    await task.stop('request').finally(() => (isWanted = this.#restarting.delete(task)))
    if (!isWanted) return
    const { command, cwd, healthUrl, startedAt, deadline } = task.view
    const env = this.#variables.get(task)
    const variables = env || task.view.variables === 'none' ? undefined : 'dropped'
    const limitMs = deadline === null ? null : Date.parse(deadline) - Date.parse(startedAt)
    await this.#spawn(workspace, { name, command, cwd, healthUrl, env, variables }, limitMs)
  }

  /** Makes a task of a child that is running already. If `obtain` rejects, nothing has changed. */
  async adopt(
    workspace: Workspace,
    spec: Omit<TaskSpec, 'env'> & Timing,
    obtain: (name: string) => Promise<Source>,
  ): Promise<TaskView> {
    const task = await this.#begin(workspace, spec, async ({ name }, admit) => {
      await admit()
      return obtain(name)
    })
    return task.view
  }

  /** Checks the task now. */
  async status(workspaceId: string, name: string): Promise<TaskView> {
    return this.#withDetached(await (await this.#find(workspaceId, name)).refresh(), await this.#leftovers())
  }

  /** The end of the output as plain text, between a start line and an exit line. */
  async logs(workspaceId: string, name: string, limitBytes?: number): Promise<string> {
    return (await this.#find(workspaceId, name)).logs(limitBytes)
  }

  async stop(workspaceId: string, name: string): Promise<TaskView> {
    const task = await this.#find(workspaceId, name)
    this.#restarting.delete(task)
    await task.stop('request')
    const view = await task.refresh()
    const leftovers = await findLeftovers(this.#options.run.children).catch((error: unknown) => {
      throw new Error(TASK_ERRORS.stopUnchecked(view.name, messageOf(error)))
    })
    const unknown = leftovers.find(({ kind, subject }) => kind === 'unreadable' && subject === view.name)
    if (unknown) throw new Error(TASK_ERRORS.stopUnchecked(view.name, unknown.name))
    return this.#withDetached(view, leftovers)
  }

  /** Stops the task if need be, and deletes its record and log. */
  async forget(workspaceId: string, name: string): Promise<void> {
    await this.#forget(await this.#find(workspaceId, name))
  }

  async forgetWorkspace(workspaceId: string): Promise<void> {
    await this.#storeIsIdle()
    await Promise.all(this.#inWorkspace(workspaceId).map((task) => this.#forget(task)))
  }

  endWith(shutdown: Shutdown): void {
    const stopAll = (): Promise<unknown> => Promise.allSettled(this.#inWorkspace().map((task) => task.stop('quit')))
    shutdown.add('stop-children', 'record the end of tasks', stopAll)
  }

  async #restore(): Promise<void> {
    for (const record of await this.#context.store.read()) this.#put(keyOf(record), new Task(record, this.#context))
  }

  async #spawn(workspace: Workspace, spec: TaskSpec, limitMs: number | null = null): Promise<Task> {
    const { run, environment } = this.#options
    const startedAt = Date.now()
    const timing = { startedAt, deadline: limitMs === null ? null : startedAt + limitMs }
    const command = spec.command.map((word) => withPort(word, workspace.port))
    const task = await this.#begin(workspace, { ...spec, command, ...timing }, async (record, admit) => {
      const env = overlay(run.hosts.get(workspace.hostId), await environment(workspace), spec.env)
      return spawnTask(run, workspace, record, { env, admit })
    })
    this.#variables.set(task, spec.env)
    return task
  }

  async #begin(
    workspace: Workspace,
    spec: TaskSpec & Timing,
    obtain: (record: TaskRecord, admit: () => Promise<void>) => Promise<Source>,
  ): Promise<Task> {
    const record = newRecord(workspace, spec)
    await this.#storeIsIdle()
    if (this.#options.run.children.closed) throw new ShuttingDownError()
    const key = keyOf(record)
    const earlier = this.#tasks.get(key)
    if (earlier && !hasEnded(earlier.view)) throw new Error(TASK_ERRORS.nameTaken(record.name))
    const task = new Task(record, this.#context)
    this.#put(key, task)
    // Its folder may lie in another workspace, which is being removed.
    const admit = async (): Promise<void> => {
      for (const path of new Set([workspace.path, record.cwd])) await this.#options.admit({ ...workspace, path })()
    }
    try {
      await task.begin(() => obtain(record, admit))
    } catch (error) {
      this.#put(key, earlier)
      throw error
    }
    return task
  }

  async #forget(task: Task): Promise<void> {
    await task.stop('request')
    const key = keyOf(task.view)
    // By now the name may be a new task's or, after a start that failed, the earlier task's again.
    const named = this.#tasks.get(key)
    if (!named || !hasEnded(named.view)) return
    this.#put(key, undefined)
    await this.#inTurn(() => this.#context.store.remove(task.view))
  }

  #leftovers(): Promise<Leftover[]> {
    const { children, log } = this.#options.run
    return findLeftovers(children).catch((error: unknown) => (log('Could not list detached processes', error), []))
  }

  /** Adds what has detached from any start of the task, in this run or an earlier one. */
  #withDetached(view: TaskView, leftovers: Leftover[]): TaskView {
    const path = this.#options.workspace(view.workspaceId)?.path
    const own = leftovers.filter(
      ({ kind, taskOf, subject }) => kind === 'detached' && taskOf === path && subject === view.name,
    )
    return { ...view, detached: own.flatMap(({ pid }) => pid ?? []) }
  }

  async #portHolder(failed: TaskView, lastOutput: string): Promise<TaskRecord['portHolder']> {
    if (!reportsPortInUse(lastOutput)) return null
    const { workspace } = this.#options
    const running = await Promise.all(this.#inWorkspace().map((task) => task.withFreshListeners()))
    const held = holderOfPort(failed, lastOutput, workspace(failed.workspaceId)?.port ?? 0, running)
    return held
      ? { port: held.port, task: held.task.name, workspace: workspace(held.task.workspaceId)?.name ?? '' }
      : null
  }

  #storeIsIdle(): Promise<void> {
    return this.#inTurn(() => {})
  }

  async #find(workspaceId: string, name: string): Promise<Task> {
    await this.#storeIsIdle()
    const task = this.#tasks.get(keyOf({ workspaceId, name: parseTaskName(name) }))
    if (!task) throw new Error(TASK_ERRORS.unknown(name))
    return task
  }

  #inWorkspace(workspaceId?: string): Task[] {
    return [...this.#tasks.values()].filter(({ view }) => workspaceId === undefined || view.workspaceId === workspaceId)
  }

  #put(key: string, task: Task | undefined): void {
    if (task) this.#tasks.set(key, task)
    else this.#tasks.delete(key)
    this.emit('change')
  }
}

function newRecord(workspace: Workspace, spec: TaskSpec & Timing): TaskRecord {
  return {
    workspaceId: workspace.id,
    name: parseTaskName(spec.name),
    command: spec.command,
    cwd: spec.cwd ?? workspace.path,
    healthUrl:
      typeof spec.healthUrl === 'string' ? parseHealthCheck(withPort(spec.healthUrl, workspace.port)).url : null,
    pid: null,
    lifecycle: 'starting',
    exitCode: null,
    signal: null,
    startedAt: new Date(spec.startedAt).toISOString(),
    endedAt: null,
    deadline: spec.deadline === null ? null : new Date(spec.deadline).toISOString(),
    stoppedBy: null,
    variables: spec.variables ?? (spec.env ? 'callers' : 'none'),
    portHolder: null,
  }
}
