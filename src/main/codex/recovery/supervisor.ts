import { EventEmitter, once } from 'node:events'
import pLimit from 'p-limit'
import {
  type IndexStatus,
  isInterrupted,
  type TimelineEntry,
  type Verdict,
} from '../../../shared/codex/index-status.ts'
import { timelineText } from '../../../shared/codex/words/progress.ts'
import type { Holder, OwnerLock } from '../../process/owner-lock.ts'
import { failureOf } from '../home/failure.ts'
import type { Home } from '../home/home.ts'
import { databaseOf, inspectIndex } from '../index/databases.ts'
import { adoptClaimant, checkedClaim, type Claimant, hasLivingClaimant, type SupervisorOptions } from './claimant.ts'
import { dataFolderFault } from './data-folder-fault.ts'
import { failureOfSupervisor, type GivingUp, noteGivingUp } from './giving-up.ts'
import { readIndexMemory, updateIndexMemory } from './index-memory.ts'
import { IndexObserver, type IndexRequest } from './index-observer.ts'
import { ProgressMeter } from './progress-meter.ts'
import {
  type ClaimantOutcome,
  decide,
  type Effect,
  type Event,
  initialState,
  isOpen,
  needsRecovery,
  type State,
} from './supervisor-machine.ts'

const TIMELINE_ENTRIES = 50

export type SupervisorEvents = {
  change: []
  /** A database was moved to `db-backups`, by whomever. The path is that of its file there. */
  backup: [path: string]
  timeline: [line: string]
  /** The gate has opened on an index that was unfinished, missing or damaged, or of which a database was replaced. */
  recovered: [home: Home]
}

/** Carries out the decisions of `supervisor-machine.ts` for one index, one event at a time. */
export class Supervisor extends EventEmitter<SupervisorEvents> {
  readonly #options: SupervisorOptions
  readonly #lock: OwnerLock
  readonly #meter = new ProgressMeter(() => this.emit('change'))
  readonly #observer: IndexObserver
  #state: State
  #givingUp: GivingUp | null = null
  #isRecovering: boolean
  #holder: Pick<Holder, 'owner' | 'liveness'> | null = null
  #claimant: Promise<Claimant | null> | null = null
  #othersClaimant = false
  #timeline: TimelineEntry[] = []
  readonly #inTurn = pLimit(1)
  #timer: NodeJS.Timeout | undefined
  #halted = false

  /** Reads only, until `want` is called. */
  static async open(home: Home, options: SupervisorOptions): Promise<Supervisor> {
    const [verdict, memory] = await Promise.all([inspectIndex(home), readIndexMemory(options.run, home.key)])
    const supervisor = new Supervisor(home, verdict, options)
    supervisor.#meter.bytesPerSecond = memory.bytesPerSecond
    supervisor.#meter.observe(home, verdict, Date.now())
    return supervisor
  }

  private constructor(home: Home, verdict: Verdict, options: SupervisorOptions) {
    super()
    this.setMaxListeners(0)
    this.#observer = new IndexObserver(options.run, home)
      .on('change', () => this.emit('change'))
      .on('backup', (path) => {
        this.#isRecovering = true
        this.emit('backup', path)
      })
    this.#isRecovering = needsRecovery(verdict)
    this.#options = options
    this.#lock = options.run.lock(`index-${home.key}`)
    this.#state = initialState(verdict)
  }

  /** The home whose history a claimant indexes. */
  get home(): Home {
    return this.#observer.home
  }

  /** The databases that this run has seen moved to `db-backups`. */
  get setAside(): string[] {
    return this.#observer.backups.reported
  }

  get isOpen(): boolean {
    return isOpen(this.#state)
  }

  /** A claimant of this run is building the index, so stopping it would cost a new lease. */
  get isIndexing(): boolean {
    return this.#state.phase.kind === 'claiming' && this.#state.verdict.state !== 'ready'
  }

  get status(): IndexStatus {
    const { phase, verdict, hasCodexAnswered } = this.#state
    const cause = 'Codex started without making the table that Tender reads.'
    return {
      key: this.home.key,
      home: this.home.path,
      sqliteHome: this.home.sqliteHome,
      configProblem: this.home.configProblem,
      pinnedBy: this.home.pinnedBy,
      verdict:
        hasCodexAnswered && verdict.state === 'unindexed'
          ? { state: 'unsupported', database: verdict.database, cause }
          : verdict,
      phase: phase.kind,
      claimantRuns:
        phase.kind === 'claiming' || (this.#othersClaimant && phase.kind !== 'waiting' && isInterrupted(verdict)),
      progress: this.#meter.progress,
      bytesPerSecond: this.#meter.bytesPerSecond,
      advancedAt: this.#meter.advancedAt,
      supervisor: this.#holder && describeHolder(this.#holder),
      failure: phase.kind === 'gave-up' ? phase.failure : null,
      checking: this.#observer.databases.reading,
      startedOnDamage: this.#observer.databases.accepted,
      backups: this.#observer.backups.entries(this.home),
      timeline: this.#timeline,
    }
  }

  /** Updates the home, as the config and the environment can change. `homeToIndex` decides between two that differ. */
  offerHome(offered: Home): Promise<void> {
    return this.#observer.offerHome(offered)
  }

  /** Asks for a ready index. Resolves once the state reflects a read made after the call. */
  want(request: IndexRequest = {}): Promise<void> {
    return this.#dispatch(async () => {
      if (request.retry && this.#givingUp) await this.#observer.relocate()
      return this.#observer.wanted(this.#state, request)
    })
  }

  /** Reads the index and the lock again, and starts nothing that was not wanted. */
  refresh(): Promise<void> {
    return this.#dispatch(async () => {
      const { kind } = this.#state.phase
      if (kind === 'gave-up' || (kind !== 'idle' && kind !== 'claiming' && this.home.host.id === 'local'))
        await this.#observer.relocate()
      if (await this.#givingUp?.isOver(this.home)) return this.#observer.wanted(this.#state, { retry: true })
      if (kind === 'idle' || kind === 'gave-up') this.#holder = await this.#lock.holder()
      const read = await this.#observer.inspect()
      const watching = isInterrupted(read) && kind !== 'waiting' && kind !== 'claiming'
      this.#othersClaimant = watching && (await hasLivingClaimant(this.#options.run, this.home))
      return this.#observer.inspected(this.#state, read)
    })
  }

  /** Checks again each database of a ready index that has been written to, and shuts the gate on any damage. */
  verify(): Promise<void> {
    return this.#dispatch(() => this.#observer.verified(this.#state))
  }

  /** Resolves once the status has its progress, which needs a walk of the history. */
  measured(): Promise<void> {
    return this.#meter.settled
  }

  /** Gives `listener` the status now and at each change, until the returned function is called. */
  follow(listener: (status: IndexStatus) => void): () => void {
    const tell = (): void => listener(this.status)
    this.on('change', tell)
    tell()
    return () => this.off('change', tell)
  }

  async until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted()
    while (!condition()) await once(this, 'change', { signal })
  }

  restartClaimant(): Promise<void> {
    return this.#dispatch(async () => ({ type: 'restart' }))
  }

  /** Releases a lock whose owner cannot be checked. Call it only when the user has asked for that. */
  async releaseUnknownLock(): Promise<void> {
    await this.#lock.releaseUnknown()
    await this.want({ retry: true })
  }

  /** Takes no further decision. The claimant is stopped with the other children, unless it is left. */
  halt(): void {
    this.#halted = true
    clearTimeout(this.#timer)
  }

  /** Halts, and leaves a claimant to finish by itself. False if there is none at work. */
  async leaveClaimant(): Promise<boolean> {
    this.halt()
    const claimant = await this.#inTurn(() => this.#claimant)
    if (!claimant || (await this.#observer.inspect()).state === 'ready') return false
    await claimant.leave()
    return true
  }

  /** Lets go of the lock, leaves any claimant to finish, and decides nothing more until `resumption`. */
  suspendUntil(resumption: Promise<unknown>): Promise<void> {
    const suspended = this.#dispatch(async () => {
      await (await this.#claimant)?.leave()
      this.#claimant = null
      return { type: 'suspended' }
    })
    void this.#inTurn(() => resumption)
    return suspended
  }

  async releaseLock(): Promise<void> {
    await this.#inTurn(() => this.#lock.release())
  }

  /** Waits until a claimant that has been stopped has had its log masked and its outcome saved. */
  async joinClaimant(): Promise<void> {
    const claimant = await this.#claimant
    if (claimant?.child.record.owner && !claimant.child.outlasted) await Promise.allSettled([claimant.outcome])
  }

  /** Handles an event once those before it have been. Never rejects: an error makes this supervisor give up. */
  #dispatch(nextEvent: () => Promise<Event | null>): Promise<void> {
    return this.#inTurn(async () => {
      try {
        const event = this.#halted ? null : await nextEvent()
        if (event) await this.#handle(event)
      } catch (error) {
        await this.#handle({ type: 'broke', failure: failureOfSupervisor(this.#options.run, this.home, error) }).catch(
          (another: unknown) => this.#options.run.log(`Could not give up on ${this.home.path}`, another),
        )
      }
    })
  }

  async #handle(event: Event): Promise<void> {
    if (this.#halted) return
    const before = this.#state.phase
    const [state, ...effects] = decide(this.#state, event, Date.now(), this.#options.timing)
    if (state.phase.kind !== 'gave-up') this.#givingUp = null
    else if (state.phase !== before) {
      this.#givingUp = await noteGivingUp(this.#options, this.home, state.phase.failure, state.verdict)
      state.phase = { ...state.phase, failure: this.#givingUp.failure }
    }
    this.#isRecovering ||= needsRecovery(state.verdict) || (state.phase.kind === 'gave-up' && state.phase.hidden)
    this.#state = state
    this.#meter.observe(this.home, state.verdict, Date.now())
    if (state.phase.kind === 'idle' && before.kind === 'following') this.#holder = null
    const text = state.phase.kind !== before.kind && timelineText(this.status)
    if (text) {
      this.#timeline = [...this.#timeline, { at: Date.now(), text }].slice(-TIMELINE_ENTRIES)
      this.emit('timeline', `${this.home.path}: ${text}`)
    }
    for (const effect of effects) await this.#perform(effect)
    this.emit('change')
    if (this.#isRecovering && this.isOpen && this.#state.verdict.state === 'ready') {
      this.#isRecovering = false
      this.emit('recovered', this.home)
    }
  }

  async #perform(effect: Effect): Promise<void> {
    switch (effect.type) {
      case 'inspect':
        clearTimeout(this.#timer)
        if (!this.#halted) this.#timer = setTimeout(() => void this.refresh(), effect.inMs)
        return
      case 'acquire-lock':
        return this.#handle(await this.#acquire())
      case 'release-lock':
        this.#holder = null
        return this.#lock.release()
      case 'start-claimant': {
        const databases = effect.checkFirst ? this.#observer.databases : null
        return this.#watchClaimant(checkedClaim(this.#options, this.home, this.#state.verdict, databases))
      }
      case 'stop-claimant':
        return void this.#claimant?.then((claimant) => claimant?.child.stop())
    }
  }

  async #acquire(): Promise<Event> {
    const { run } = this.#options
    const acquisition = await this.#lock.acquire()
    if (acquisition.kind === 'held') {
      this.#holder = acquisition.holder
      const { liveness } = acquisition.holder
      return { type: 'lock-held', stuck: liveness.kind !== 'alive' || liveness.stopped === true }
    }
    try {
      const adopted = await adoptClaimant(run, this.home)
      if (adopted) this.#watchClaimant(Promise.resolve(adopted))
      // A missing Codex is reported now, and not after the wait for the lease.
      else await this.#options.findCodex(this.home)
      this.#holder = { owner: run.children.self, liveness: { kind: 'alive' } }
      return { type: 'lock-won', adopted: adopted !== null }
    } catch (error) {
      await this.#perform({ type: 'release-lock' })
      throw error
    }
  }

  /** Reports a claimant's end as an event. Reads go on meanwhile, however long it takes. */
  #watchClaimant(starting: Promise<Claimant | ClaimantOutcome>): void {
    const { run } = this.#options
    const claimedFrom = this.#state.verdict
    const failed = (error: unknown): ClaimantOutcome => ({
      kind: 'failed',
      failure: dataFolderFault(run, error) ?? failureOf(error),
    })
    const started = starting.catch(failed)
    const claimedIndex = databaseOf(this.home, 'index')
    this.#meter.claimantStarted(Date.now())
    const claimant = (this.#claimant = started.then((result) => ('child' in result ? result : null)))
    void started.then(async (result) => {
      const outcome = 'child' in result ? await result.outcome.catch(failed) : result
      await this.#dispatch(async () => {
        // One that was left during a suspension is followed by whoever has adopted it.
        if (this.#claimant !== claimant) return null
        this.#claimant = null
        if ('child' in result)
          await updateIndexMemory(run, this.home.key, { bytesPerSecond: this.#meter.bytesPerSecond })
        const [before, now] = await Promise.all([claimedIndex, databaseOf(this.home, 'index')])
        const isSuperseded = before !== null && now !== null && before !== now
        return this.#observer.claimantEnded(this.#state, isSuperseded ? { kind: 'superseded' } : outcome, claimedFrom)
      })
    })
  }
}

function describeHolder({ owner, liveness }: Pick<Holder, 'owner' | 'liveness'>): IndexStatus['supervisor'] {
  return { host: owner?.hostname ?? 'unknown', pid: owner?.pid ?? null, liveness }
}
