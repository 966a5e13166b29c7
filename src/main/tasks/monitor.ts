import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Log } from '../../shared/errors.ts'
import type { Health, TaskView } from '../../shared/tasks.ts'
import { BACKGROUND_DELAY_MS, nextSharedTick, TICK_MS } from '../process/process-table.ts'
import { examine, inspectProcesses, type Examination, type CheckedTask } from './examine.ts'
import { type Sockets, unreachable } from './health-rules.ts'

export interface CheckTimes {
  /** The limit of one probe. */
  probeMs: number
  /** How long a new task may refuse connections and still be `checking`. */
  firstCheckMs: number
  /** The longest pause between checks. Each lists the system's processes, so a settled task is checked seldom. */
  intervalMs: number
}

export const CHECK_TIMES: CheckTimes = { probeMs: 3000, firstCheckMs: 2000, intervalMs: TICK_MS }

/** Also the time that a command gets to fail at once, before its start is reported. */
const SHORTEST_PAUSE_MS = 150

/** A task is checked after a tenth of its age, so a server is seen soon after it begins to listen. */
const PAUSE_PER_AGE = 0.1

/** The back-off between probes, in intervals. While a server answers and is not ready, it doubles from the first. */
const BACK_OFF = { first: 0.2, notReady: 2, healthy: 6 }

export type Observation = Pick<TaskView, 'health' | 'listeners' | 'detached'>

/** Keeps a running task's health and sockets up to date, until it is closed. */
export class Monitor {
  observation: Observation
  readonly firstCheck: Promise<void>
  readonly #task: CheckedTask
  readonly #times: CheckTimes
  readonly #log: Log
  readonly #changed: () => void
  readonly #began = performance.now()
  readonly #closed = new AbortController()
  #sockets: Sockets | null = null
  #backOff = { ms: 0, until: 0 }
  #checksBegun = 0
  #checkShown = 0

  constructor(task: Omit<CheckedTask, 'timeoutMs'>, times: CheckTimes, log: Log, changed: () => void) {
    this.#task = { ...task, timeoutMs: times.probeMs }
    this.#times = times
    this.#log = log
    this.#changed = changed
    const checking = { state: 'checking', checkedAt: null, httpStatus: null, cause: null } as const
    this.observation = { health: task.check && { ...checking, url: task.check.url }, listeners: [], detached: [] }
    this.firstCheck = this.#checkFirst()
    void this.firstCheck.then(() => this.#keepChecking())
  }

  /** A check that begins now, since one that is under way may have an old answer. Never rejects. */
  async refresh(): Promise<void> {
    await this.#check(() => true)
  }

  close(): void {
    this.#closed.abort()
  }

  async #checkFirst(): Promise<void> {
    const isFinal = ({ health }: Examination): boolean =>
      health?.cause !== 'refused' || performance.now() - this.#began >= this.#times.firstCheckMs
    while (await this.#pause(SHORTEST_PAUSE_MS)) if (await this.#check(isFinal)) return
  }

  async #keepChecking(): Promise<void> {
    const pause = (): number => Math.min(this.#times.intervalMs, (performance.now() - this.#began) * PAUSE_PER_AGE)
    const { signal } = this.#closed
    for (;;) {
      await nextSharedTick(Math.max(SHORTEST_PAUSE_MS * 2, pause()), signal).catch(() => {})
      if (signal.aborted) return
      if (await this.#needsProbe()) await this.#check(() => true, BACKGROUND_DELAY_MS)
    }
  }

  /** A server logs each request, so once it has answered it is probed only after the back-off or a socket change. */
  async #needsProbe(): Promise<boolean> {
    if (performance.now() >= this.#backOff.until) return true
    const now = await inspectProcesses({ ...this.#task, maxDelayMs: BACKGROUND_DELAY_MS }).catch(() => null)
    const { listeners, detached } = this.observation
    return !now?.alive || !isDeepStrictEqual([now.sockets.own, now.detached], [listeners, detached])
  }

  #backOffAfter(health: Health | null): void {
    const { intervalMs } = this.#times
    const [leastMs, mostMs] = [intervalMs * BACK_OFF.first, intervalMs * BACK_OFF.notReady]
    const doubled = Math.min(mostMs, Math.max(leastMs, this.#backOff.ms * 2))
    const isUnanswered = !health || health.cause === 'refused' || health.cause === 'not checked'
    const ms = isUnanswered ? 0 : health.state === 'healthy' ? intervalMs * BACK_OFF.healthy : doubled
    this.#backOff = { ms, until: performance.now() + ms }
  }

  #pause(ms: number): Promise<boolean> {
    return sleep(ms, true, { signal: this.#closed.signal }).catch(() => false)
  }

  async #check(isFinal: (examination: Examination) => boolean, maxDelayMs = 0): Promise<boolean> {
    const number = ++this.#checksBegun
    const examination = await examine({ ...this.#task, maxDelayMs }, this.#sockets).catch((error: unknown) =>
      this.#notChecked(error),
    )
    this.#sockets = examination.sockets
    // A dead task's answer is not shown. This waits for its exit, which closes the monitor.
    if (!examination.alive) await this.#pause(this.#times.probeMs)
    else if (!isFinal(examination)) return false
    if (this.#closed.signal.aborted || number < this.#checkShown) return true
    this.#checkShown = number
    const state = examination.alive ? examination.health : unreachable('not checked')
    const { check } = this.#task
    const health: Health | null = check && state && { ...state, url: check.url, checkedAt: new Date().toISOString() }
    this.observation = { health, listeners: examination.sockets.own, detached: examination.detached }
    this.#backOffAfter(health)
    this.#changed()
    return true
  }

  #notChecked(error: unknown): Examination {
    this.#log(`Could not check ${this.#task.child.record.label}`, error)
    return { alive: true, sockets: { own: [], foreign: [] }, detached: [], health: unreachable('not checked') }
  }
}
