import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { Log } from '../../shared/errors.ts'
import type { Health, TaskView } from '../../shared/tasks.ts'
import { BACKGROUND_PATIENCE_MS, nextTick, TICK_MS } from '../process/process-table.ts'
import { examine, type Examination, type CheckedTask } from './examine.ts'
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

/** The rests between probes, in intervals. While a server answers and is not ready, the rest doubles from the first. */
const REST = { first: 0.2, notReady: 2, healthy: 6 }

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
  #rest = { ms: 0, until: 0 }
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
    while (
      await nextTick(Math.max(SHORTEST_PAUSE_MS * 2, pause()), signal).then(
        () => true,
        () => false,
      )
    )
      if (await this.#needsProbe()) await this.#check(() => true, BACKGROUND_PATIENCE_MS)
  }

  /** Each request is a line in a server's log. One that has answered is asked again only after a rest, or if its sockets change. */
  async #needsProbe(): Promise<boolean> {
    if (performance.now() >= this.#rest.until) return true
    const looked = await examine({ ...this.#task, check: null, patienceMs: BACKGROUND_PATIENCE_MS }, null).catch(
      () => null,
    )
    const { listeners, detached } = this.observation
    return !looked?.alive || !isDeepStrictEqual([looked.sockets.own, looked.detached], [listeners, detached])
  }

  #restAfter(health: Health | null): void {
    const { intervalMs } = this.#times
    const doubled = Math.min(intervalMs * REST.notReady, Math.max(intervalMs * REST.first, this.#rest.ms * 2))
    const isUnanswered = !health || health.cause === 'refused' || health.cause === 'not checked'
    const ms = isUnanswered ? 0 : health.state === 'healthy' ? intervalMs * REST.healthy : doubled
    this.#rest = { ms, until: performance.now() + ms }
  }

  #pause(ms: number): Promise<boolean> {
    return sleep(ms, true, { signal: this.#closed.signal }).catch(() => false)
  }

  async #check(counts: (examination: Examination) => boolean, patienceMs = 0): Promise<boolean> {
    const number = ++this.#checksBegun
    const examination = await examine({ ...this.#task, patienceMs }, this.#sockets).catch((error: unknown) =>
      this.#blind(error),
    )
    this.#sockets = examination.sockets
    // An exit wins: whatever a dead task answered, its end is what gets reported.
    if (!examination.alive) await this.#pause(this.#times.probeMs)
    else if (!counts(examination)) return false
    if (this.#closed.signal.aborted || number < this.#checkShown) return true
    this.#checkShown = number
    const state = examination.alive ? examination.health : unreachable('not checked')
    const { check } = this.#task
    const health: Health | null = check && state && { ...state, url: check.url, checkedAt: new Date().toISOString() }
    this.observation = { health, listeners: examination.sockets.own, detached: examination.detached }
    this.#restAfter(health)
    this.#changed()
    return true
  }

  #blind(error: unknown): Examination {
    this.#log(`Could not check ${this.#task.child.record.label}`, error)
    return { alive: true, sockets: { own: [], foreign: [] }, detached: [], health: unreachable('not checked') }
  }
}
