import { setTimeout as sleep } from 'node:timers/promises'
import type { Log } from '../../shared/errors.ts'
import type { Health, TaskView } from '../../shared/tasks.ts'
import { examine, type Finding, type Subject } from './examine.ts'
import { type Sockets, unreachable } from './health-rules.ts'

export interface CheckTimes {
  /** The limit of one probe. */
  probeMs: number
  /** How long a new task may refuse connections and still be `checking`. */
  firstCheckMs: number
  /** The longest pause between checks. Each lists the system's processes, so a settled task is checked seldom. */
  intervalMs: number
}

export const CHECK_TIMES: CheckTimes = { probeMs: 3000, firstCheckMs: 2000, intervalMs: 5000 }

/** Also the time that a command gets to fail at once, before its start is reported. */
const SHORTEST_PAUSE_MS = 150

/** A task is checked after a tenth of its age, so a server is seen soon after it begins to listen. */
const PAUSE_PER_AGE = 0.1

export type Observation = Pick<TaskView, 'health' | 'listeners'>

/** Keeps a running task's health and sockets up to date, until it is closed. */
export class Monitor {
  observation: Observation
  readonly firstCheck: Promise<void>
  readonly #subject: Subject
  readonly #times: CheckTimes
  readonly #log: Log
  readonly #changed: () => void
  readonly #began = performance.now()
  readonly #closed = new AbortController()
  #sockets: Sockets | null = null
  #checksBegun = 0
  #checkShown = 0

  constructor(subject: Omit<Subject, 'timeoutMs'>, times: CheckTimes, log: Log, changed: () => void) {
    this.#subject = { ...subject, timeoutMs: times.probeMs }
    this.#times = times
    this.#log = log
    this.#changed = changed
    const checking = { state: 'checking', checkedAt: null, httpStatus: null, cause: null } as const
    this.observation = { health: subject.check && { ...checking, url: subject.check.url }, listeners: [] }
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
    const isFinal = ({ verdict }: Finding): boolean =>
      verdict?.cause !== 'refused' || performance.now() - this.#began >= this.#times.firstCheckMs
    while (await this.#pause(SHORTEST_PAUSE_MS)) if (await this.#check(isFinal)) return
  }

  async #keepChecking(): Promise<void> {
    const pause = (): number => Math.min(this.#times.intervalMs, (performance.now() - this.#began) * PAUSE_PER_AGE)
    while (await this.#pause(Math.max(SHORTEST_PAUSE_MS, pause()))) await this.refresh()
  }

  #pause(ms: number): Promise<boolean> {
    return sleep(ms, true, { signal: this.#closed.signal }).catch(() => false)
  }

  async #check(counts: (finding: Finding) => boolean): Promise<boolean> {
    const number = ++this.#checksBegun
    const finding = await examine(this.#subject, this.#sockets).catch((error: unknown) => this.#blind(error))
    this.#sockets = finding.sockets
    // An exit wins: whatever a dead task answered, its end is what gets reported.
    if (!finding.alive) await this.#pause(this.#times.probeMs)
    else if (!counts(finding)) return false
    if (this.#closed.signal.aborted || number < this.#checkShown) return true
    this.#checkShown = number
    const verdict = finding.alive ? finding.verdict : unreachable('not checked')
    const { check } = this.#subject
    const health: Health | null = check &&
      verdict && { ...verdict, url: check.url, checkedAt: new Date().toISOString() }
    this.observation = { health, listeners: finding.sockets.own }
    this.#changed()
    return true
  }

  #blind(error: unknown): Finding {
    this.#log(`Could not check ${this.#subject.child.record.label}`, error)
    return { alive: true, sockets: { own: [], foreign: [] }, verdict: unreachable('not checked') }
  }
}
