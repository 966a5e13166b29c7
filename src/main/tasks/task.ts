import { messageOf } from '../../shared/errors.ts'
import type { Exit } from '../../shared/processes.ts'
import { parseHealthCheck } from '../../shared/task-input.ts'
import { hasEnded, type TaskRecord, type TaskView } from '../../shared/tasks.ts'
import { exitLine, startLine, TASK_ERRORS } from '../../shared/words/tasks.ts'
import type { Child } from '../process/child.ts'
import type { Run } from '../process/run.ts'
import { type CheckTimes, Monitor } from './monitor.ts'
import { plainLog } from './plain-log.ts'
import type { TaskLog } from './task-log.ts'
import type { TaskStore } from './task-store.ts'

/** These ask a program to end, so an exit by one of them is no failure. */
const POLITE_SIGNALS = ['SIGHUP', 'SIGINT', 'SIGTERM']

const LAST_OUTPUT_BYTES = 4000

/** A timer that is set any further ahead fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1

export interface TaskContext {
  run: Run
  store: TaskStore
  times: CheckTimes
  changed(): void
  warn(text: string): void
  /** Finds the task that holds the port on which one has failed. */
  portHolder(failed: TaskView, lastOutput: string): Promise<TaskRecord['portHolder']>
}

/** The running child of a task, and its output. */
export interface Source {
  child: Child
  /** Sends all output to the sink. Its result resolves after the child has ended and the output with it. */
  pipeTo(sink: (output: string | Buffer) => void): Promise<unknown>
}

/** A named command, from one start to its end. */
export class Task {
  readonly #context: TaskContext
  readonly #log: TaskLog
  #record: TaskRecord
  #child: Child | null = null
  #monitor: Monitor | null = null
  #timer: NodeJS.Timeout | undefined
  #begun: Promise<unknown> = Promise.resolve()
  #finished: Promise<void> = Promise.resolve()

  constructor(record: TaskRecord, context: TaskContext) {
    this.#record = record
    this.#context = context
    this.#log = context.store.logOf(record)
  }

  get view(): TaskView {
    const observation = this.#monitor?.observation ?? { health: null, listeners: [], detached: [] }
    return { ...this.#record, ...observation, childId: this.#child?.record.id ?? null }
  }

  /** Attaches the child that `obtain` gives. Rejects only if `obtain` does, and then the task has no child. */
  begin(obtain: () => Promise<Source>): Promise<void> {
    const begun = obtain().then((source) => this.#attach(source))
    this.#begun = begun.catch(() => {})
    return begun
  }

  /** The view once the first check is in, or once the task has ended. */
  async firstReport(): Promise<TaskView> {
    await this.#monitor?.firstCheck
    return this.#settledView()
  }

  async refresh(): Promise<TaskView> {
    await this.#monitor?.refresh()
    return this.#settledView()
  }

  /** Like `refresh`, but it does not wait for a task that is ending. */
  async withFreshListeners(): Promise<TaskView> {
    await this.#monitor?.refresh()
    return this.view
  }

  async logs(limit?: number): Promise<string> {
    const record = this.#record
    const output = plainLog(await this.#log.read(limit))
    const lines = [startLine(record), output.replace(/\n$/, ''), hasEnded(record) && exitLine(record)]
    return `${lines.filter(Boolean).join('\n')}\n`
  }

  /** Rejects if the child survives SIGKILL. The task then stays `stopping` until it has really exited. */
  async stop(stoppedBy: NonNullable<TaskRecord['stoppedBy']>): Promise<void> {
    await this.#begun
    if (!this.#child) return
    if (this.#record.lifecycle === 'running') this.#beginStopping({ stoppedBy })
    const outcome = await this.#child.stop()
    if (outcome.kind === 'outlasted') throw new Error(TASK_ERRORS.outlasted(this.#record.name, outcome.cause))
    await this.#finished
  }

  #attach({ child, pipeTo }: Source): void {
    const { run, times, changed } = this.#context
    const { healthUrl, deadline } = this.#record
    this.#child = child
    this.#log.open()
    const drained = pipeTo((output) => this.#log.write(output))
    const check = healthUrl === null ? null : parseHealthCheck(healthUrl)
    this.#monitor = new Monitor({ child, host: run.hosts.get(child.record.hostId), check }, times, run.log, changed)
    if (deadline !== null) this.#stopAt(Date.parse(deadline))
    this.#update({ lifecycle: 'running', pid: child.record.leader.pid })
    void this.#save(this.#record)
    this.#finished = this.#follow(child, drained).catch((error: unknown) => this.#fail(error))
  }

  #stopAt(deadline: number): void {
    const expire = (): void => {
      if (Date.now() < deadline) return this.#stopAt(deadline)
      this.stop('time limit').catch((error: unknown) => this.#context.run.log('A time limit has passed', error))
    }
    this.#timer = setTimeout(expire, Math.min(LONGEST_TIMER_MS, Math.max(0, deadline - Date.now())))
  }

  async #follow(child: Child, drained: Promise<unknown>): Promise<void> {
    const exit = await child.exited
    this.#beginStopping({ exitCode: exit.code, signal: exit.signal, endedAt: new Date().toISOString() })
    await drained
    // If the leader survived an earlier stop, the rest of its session is stopped now.
    await child.stop()
    const lifecycle = endingOf(exit, this.#record.stoppedBy)
    const hasFailed = lifecycle === 'failed' && this.#record.stoppedBy === null
    const portHolder = hasFailed
      ? await this.#context.portHolder(this.view, plainLog(await this.#log.read(LAST_OUTPUT_BYTES)))
      : null
    // The name is free once the task has ended, so its files are written first.
    await Promise.all([this.#log.close(), this.#save({ ...this.#record, lifecycle, portHolder })])
    this.#update({ lifecycle, portHolder })
  }

  /** Fails this task alone, after an error that nothing expected. */
  #fail(error: unknown): void {
    const { run, warn } = this.#context
    run.log(`The task ${this.#record.name} failed`, error)
    warn(TASK_ERRORS.broken(this.#record.name, messageOf(error)))
    this.#update({ lifecycle: 'failed' })
  }

  /** Marks the task as stopping. From here on no check counts, not even one that is under way. */
  #beginStopping(change: Partial<TaskRecord>): void {
    clearTimeout(this.#timer)
    this.#monitor?.close()
    this.#monitor = null
    this.#update({ ...change, lifecycle: 'stopping' })
  }

  async #settledView(): Promise<TaskView> {
    if (this.#record.endedAt !== null) await this.#finished
    return this.view
  }

  #update(change: Partial<TaskRecord>): void {
    this.#record = { ...this.#record, ...change }
    this.#context.changed()
  }

  /** Only for the next run of Tender to show. The ledger is what keeps track of the process. */
  #save(record: TaskRecord): Promise<void> {
    const { store, run } = this.#context
    return store.write(record).catch((error: unknown) => run.log(`Could not save the task ${record.name}`, error))
  }
}

function endingOf({ code, signal }: Exit, stoppedBy: TaskRecord['stoppedBy']): 'exited' | 'failed' {
  if (stoppedBy !== null) return stoppedBy === 'time limit' ? 'failed' : 'exited'
  return (signal === null ? code === 0 : POLITE_SIGNALS.includes(signal)) ? 'exited' : 'failed'
}
