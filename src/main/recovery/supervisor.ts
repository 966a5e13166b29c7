import { EventEmitter, once } from 'node:events'
import { messageOf } from '../../shared/errors.ts'
import { type IndexStatus, isInterrupted, type TimelineEntry, type Verdict } from '../../shared/index-status.ts'
import { timelineText } from '../../shared/words/timeline.ts'
import { CodexError, failureOf } from '../codex/failure.ts'
import type { Home } from '../codex/home.ts'
import type { Holder, OwnerLock } from '../process/owner-lock.ts'
import type { Run } from '../process/run.ts'
import { checkedClaim, damageIn } from './checked-claim.ts'
import { adoptClaimant, type Claimant, hasLivingClaimant } from './claimant.ts'
import { describeHolder, explain } from './explain.ts'
import { recall, remember, rememberGivingUp } from './index-memory.ts'
import { ProgressMeter } from './progress-meter.ts'
import {
  type ClaimantOutcome,
  decide,
  type Effect,
  type Event,
  initialState,
  isOpen,
  type State,
  type Timing,
} from './supervisor-machine.ts'

const TIMELINE_ENTRIES = 50

export interface SupervisorOptions {
  run: Run
  timing?: Timing
  findCodex(home: Home): Promise<string>
}

export interface Wish {
  /** This Codex has not started on this index before. */
  firstStart?: boolean
  /** The user asked, so start over even after giving up. */
  retry?: boolean
  /** The user agrees to lose a damaged database. */
  rebuild?: boolean
  /** The user agrees to start Codex on a damaged database, which it may then rebuild or go on using. */
  startAnyway?: boolean
}

export type SupervisorEvents = { change: []; backup: [path: string]; timeline: [line: string]; recovered: [home: Home] }

/** Carries out the decisions of `supervisor-machine.ts` for one index, one event at a time. */
export class Supervisor extends EventEmitter<SupervisorEvents> {
  /** Located anew by each caller, as the config and the environment can change. */
  home: Home
  readonly #options: SupervisorOptions
  readonly #lock: OwnerLock
  readonly #meter = new ProgressMeter(() => this.emit('change'))
  #state: State
  #holder: Pick<Holder, 'owner' | 'liveness'> | null = null
  #claimant: Promise<Claimant | null> = Promise.resolve(null)
  #othersClaimant = false
  #backups: string[] = []
  #timeline: TimelineEntry[] = []
  #turn: Promise<void> = Promise.resolve()
  #timer: NodeJS.Timeout | undefined
  #halted = false

  /** Reads only, until `want` is called. */
  static async open(home: Home, options: SupervisorOptions): Promise<Supervisor> {
    const [verdict, memory] = await Promise.all([home.reader.inspect(home.sqliteHome), recall(options.run, home.key)])
    const supervisor = new Supervisor(home, verdict, options)
    supervisor.#meter.bytesPerSecond = memory.bytesPerSecond
    supervisor.#meter.observe(home, verdict, Date.now())
    return supervisor
  }

  private constructor(home: Home, verdict: Verdict, options: SupervisorOptions) {
    super()
    this.setMaxListeners(0)
    this.home = home
    this.#options = options
    this.#lock = options.run.lock(`index-${home.key}`)
    this.#state = initialState(verdict)
  }

  get isOpen(): boolean {
    return isOpen(this.#state)
  }

  /** A claimant of this run is building the index, so stopping it would cost a new lease. */
  get isIndexing(): boolean {
    return this.#state.phase.kind === 'claiming' && this.#state.verdict.state !== 'ready'
  }

  get status(): IndexStatus {
    const { phase, verdict, vouched } = this.#state
    const cause = 'Codex started without making the table that Tender reads.'
    return {
      key: this.home.key,
      home: this.home.path,
      sqliteHome: this.home.sqliteHome,
      configProblem: this.home.configProblem,
      pinnedBy: this.home.pinnedBy,
      verdict:
        vouched && verdict.state === 'unindexed'
          ? { state: 'unsupported', database: verdict.database, cause }
          : verdict,
      phase: phase.kind,
      claimantRuns:
        phase.kind === 'claiming' || (this.#othersClaimant && phase.kind !== 'waiting' && isInterrupted(verdict)),
      progress: this.#meter.progress,
      bytesPerSecond: this.#meter.bytesPerSecond,
      advancedAt: this.#meter.advancedAt,
      supervisor: describeHolder(this.#holder),
      failure: phase.kind === 'gave-up' ? phase.failure : null,
      backups: this.#backups,
      timeline: this.#timeline,
    }
  }

  /** Asks for a ready index. Resolves once the state reflects a read made after the call. */
  want({ firstStart = false, retry = false, rebuild = false }: Wish = {}): Promise<void> {
    return this.#dispatch(async () => ({ type: 'wanted', verdict: await this.#inspect(), firstStart, retry, rebuild }))
  }

  /** Reads the index and the lock again, and starts nothing that was not wanted. */
  refresh(): Promise<void> {
    return this.#dispatch(async () => {
      const { kind } = this.#state.phase
      if (kind === 'idle' || kind === 'gave-up') this.#holder = await this.#lock.holder()
      const verdict = await this.#inspect()
      const watching = isInterrupted(verdict) && kind !== 'waiting' && kind !== 'claiming'
      this.#othersClaimant = watching && (await hasLivingClaimant(this.#options.run, this.home))
      return { type: 'inspected', verdict }
    })
  }

  /** Looks through a ready index for damage that its row does not show, and shuts the gate on any. */
  async verify(): Promise<void> {
    // A check that cannot be made proves nothing, and the next read reports whatever stopped it.
    const failure = this.isOpen && (await damageIn(this.home, this.#state.verdict).catch(() => null))
    if (failure) await this.#dispatch(async () => ({ type: 'found-damage', failure }))
  }

  /** Resolves once the status has its progress, which needs a walk of the history. */
  measured(): Promise<void> {
    return this.#meter.settled
  }

  async until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted()
    while (!condition()) await once(this, 'change', { signal })
  }

  restartClaimant(): Promise<void> {
    return this.#dispatch(async () => ({ type: 'restart' }))
  }

  /** Only on the user's word. */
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
    await this.#turn
    const claimant = await this.#claimant
    if (!claimant || (await this.#inspect()).state === 'ready') return false
    await claimant.child.leave()
    return true
  }

  async releaseLock(): Promise<void> {
    await this.#turn
    await this.#lock.release()
  }

  #inspect(): Promise<Verdict> {
    return this.home.reader.inspect(this.home.sqliteHome)
  }

  #dispatch(nextEvent: () => Promise<Event>): Promise<void> {
    this.#turn = this.#turn.then(async () => {
      try {
        if (!this.#halted) await this.#handle(await nextEvent())
      } catch (error) {
        if (error instanceof CodexError) return this.#handle({ type: 'broke', failure: error.failure })
        // Tender's own folder has failed it: a full disk, or permissions.
        this.#options.run.log(`Could not supervise ${this.home.path}`, error)
        const failure = { kind: 'unreadable' as const, detail: messageOf(error), paths: [this.#options.run.dataFolder] }
        await this.#handle({ type: 'broke', failure })
      }
    })
    return this.#turn
  }

  async #handle(event: Event): Promise<void> {
    if (this.#halted) return
    const before = this.#state.phase
    const [state, ...effects] = decide(this.#state, event, Date.now(), this.#options.timing)
    if (state.phase.kind === 'gave-up' && state.phase !== before) {
      const failure = await explain(state.phase.failure, this.home, state.verdict)
      state.phase = { ...state.phase, failure }
      await rememberGivingUp(this.#options.run, this.home.key, failure, state.verdict)
    }
    const recovered = state.verdict.state === 'ready' && isInterrupted(this.#state.verdict)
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
    if (recovered) this.emit('recovered', this.home)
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
        return this.#lock
          .release()
          .catch((error: unknown) => this.#options.run.log('Could not release the lock', error))
      case 'start-claimant':
        return this.#follow(this.#startClaimant(effect.checkFirst))
      case 'stop-claimant':
        return void this.#claimant.then((claimant) => claimant?.child.stop())
    }
  }

  async #acquire(): Promise<Event> {
    const { run } = this.#options
    // Lets go of a lock that an earlier failure to release has left with this process.
    await this.#lock.release()
    const acquisition = await this.#lock.acquire()
    if (acquisition.kind === 'held') {
      this.#holder = acquisition.holder
      return { type: 'lock-held', unknown: acquisition.holder.liveness.kind === 'unknown' }
    }
    try {
      const adopted = await adoptClaimant(run, this.home)
      if (adopted) this.#follow(Promise.resolve(adopted))
      // A missing Codex is reported now, and not after the wait for the lease.
      else await this.#options.findCodex(this.home)
      this.#holder = { owner: run.children.self, liveness: { kind: 'alive' } }
      return { type: 'lock-won', adopted: adopted !== null }
    } catch (error) {
      await this.#perform({ type: 'release-lock' })
      throw error
    }
  }

  async #startClaimant(checkFirst: boolean): Promise<Claimant | ClaimantOutcome> {
    const { home } = this
    const { run, findCodex } = this.#options
    const check = checkFirst ? this.#state.verdict : null
    const ended = (backups: string[]): Promise<void> => {
      this.#backups = [...this.#backups, ...backups]
      for (const path of backups) this.emit('backup', path)
      return remember(run, home.key, { bytesPerSecond: this.#meter.bytesPerSecond })
    }
    return checkedClaim(run, home, { executable: await findCodex(home), check, ended })
  }

  /** Reports a claimant's end as an event. Reads go on meanwhile, however long it takes. */
  #follow(starting: Promise<Claimant | ClaimantOutcome>): void {
    const claimedFrom = this.#state.verdict
    const started = starting.catch((error: unknown): ClaimantOutcome => ({ kind: 'failed', failure: failureOf(error) }))
    this.#meter.claimantStarted(Date.now())
    this.#claimant = started.then((result) => ('child' in result ? result : null))
    void started.then(async (result) => {
      const outcome = 'child' in result ? await result.outcome : result
      this.#claimant = Promise.resolve(null)
      await this.#dispatch(async () => ({
        type: 'claimant-ended',
        outcome,
        claimedFrom,
        verdict: await this.#inspect(),
      }))
    })
  }
}
