import type { CallState, HomeView } from '../../../shared/codex/homes.ts'
import { isInterrupted } from '../../../shared/codex/index-status.ts'
import type { UsageLimit } from '../../../shared/codex/rate-limits.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { HomeChecks } from '../doctor/monitor/home-checks.ts'
import { failureOf } from '../home/failure.ts'
import type { Home } from '../home/home.ts'
import type { Recovery } from '../recovery/recovery.ts'
import type { Supervisor } from '../recovery/supervisor.ts'
import { type CallOptions, readAccount, readRateLimits, trustFolder } from './account-calls.ts'
import type { HomeList, StoredLimit } from './home-list.ts'

/** Codex gives the time of a reset without its seconds. */
const RESET_SLACK_MS = 60_000

/** How long a limit is believed for which Codex gave no time. */
const UNDATED_LIMIT_MS = 24 * 3_600_000

const NOTHING_KNOWN = { index: null, failure: null, history: null, account: null, limits: null, trust: null }

interface WatchOptions {
  recovery: Recovery
  checks: HomeChecks
  list: HomeList
  locate(): Promise<Home>
  changed(): void
}

/** One row of the Homes view. */
export class WatchedHome {
  /** Where it was last found. */
  located: Home | null = null
  readonly #options: WatchOptions
  readonly #forgotten = new AbortController()
  #view: HomeView
  #supervisor: Supervisor | null = null

  constructor(names: Pick<HomeView, 'id' | 'name' | 'kind'>, options: WatchOptions) {
    const stored = options.list.usageLimitOf(names.id)
    const usageLimit = stored && isInForce(stored) ? { resetsAt: stored.resetsAt } : null
    this.#view = { ...names, ...NOTHING_KNOWN, usageLimit }
    this.#options = options
  }

  get names(): Pick<HomeView, 'id' | 'name'> {
    return { id: this.#view.id, name: this.#view.name }
  }

  get view(): HomeView {
    return { ...this.#view, index: this.#supervisor?.status ?? null }
  }

  get usageLimit(): UsageLimit | null {
    return this.#view.usageLimit
  }

  /** Null says that a turn has succeeded. */
  noteUsageLimit(usageLimit: UsageLimit | null): void {
    if (!usageLimit && !this.usageLimit) return
    this.#update({ usageLimit })
    this.#options.list.setUsageLimit(this.#view.id, usageLimit && { ...usageLimit, metAt: Date.now() })
    void this.#options.list.save()
  }

  /** Forgets a limit whose time has passed. */
  expireUsageLimit(): void {
    const stored = this.#options.list.usageLimitOf(this.#view.id)
    if (stored && !isInForce(stored)) this.noteUsageLimit(null)
  }

  rename(name: string): void {
    this.#update({ name })
  }

  /** Brings the index to ready, and checks the home. A home that Codex has never made is left unmade. */
  async supervise(): Promise<void> {
    const supervisor = await this.#relocate()
    if (!supervisor?.home.exists) return
    await supervisor.want()
    await supervisor.verify()
    // A first index is followed by a check of its own.
    if (supervisor.status.verdict.state !== 'unindexed') void this.#options.checks.of(supervisor.home).check()
  }

  /** Steps in for an index that has been interrupted or moved away, and for a home that has come back. */
  async look(): Promise<void> {
    const wasMissing = this.#view.failure !== null
    const supervisor = await this.#relocate()
    if (wasMissing) return this.supervise()
    if (supervisor?.status.phase !== 'idle') return
    const hadIndex = supervisor.status.verdict.state === 'ready'
    await supervisor.refresh()
    const { verdict } = supervisor.status
    // A home that has been moved away as a whole must not be made again in its place.
    const hasLostIndex = hadIndex && verdict.state === 'unindexed' && supervisor.home.exists
    if (isInterrupted(verdict) || hasLostIndex) await supervisor.want()
    else if (verdict.state !== 'unindexed')
      await this.#options.checks.of(supervisor.home).refresh(verdict.state === 'ready')
  }

  /** Checks the home now, at the user's request. */
  async check(): Promise<void> {
    const supervisor = await this.#relocate()
    if (!supervisor?.home.exists) return
    await supervisor.want()
    await this.#options.checks.of(supervisor.home).check()
  }

  /** What only the Homes view shows, and costs a walk of the history and a start of Codex. */
  async refreshDetails(): Promise<void> {
    const home = (await this.#relocate())?.home
    if (!home?.exists) return
    this.#options.checks.of(home).refreshHolders()
    void this.#refresh('account', (options) => readAccount(this.#options.recovery, home, options))
    this.refreshLimits()
    const { filesTotal, bytesTotal } = await home.reader.progress(home.path, null)
    this.#update({ history: { files: filesTotal, bytes: bytesTotal } })
  }

  refreshLimits(): void {
    const home = this.located
    if (home?.exists) void this.#refresh('limits', (options) => readRateLimits(this.#options.recovery, home, options))
  }

  trust(folder: string): Promise<void> {
    return this.#call(
      async (options) =>
        void (await trustFolder(this.#options.recovery, await this.#options.locate(), folder, options)),
      (state) => ({ trust: { ...state, folder } }),
    )
  }

  forget(): void {
    this.#forgotten.abort()
  }

  /** Asks Codex again, unless an answer is still awaited. */
  async #refresh(field: 'account' | 'limits', call: (options: CallOptions) => Promise<unknown>): Promise<void> {
    const kind = this.#view[field]?.kind
    if (kind !== 'running' && kind !== 'deferred') await this.#call(call, (state) => ({ [field]: state }))
  }

  async #call<T>(
    call: (options: CallOptions) => Promise<T>,
    show: (state: CallState<T>) => Partial<HomeView>,
  ): Promise<void> {
    this.#update(show({ kind: 'running' }))
    try {
      const onDeferred = (): void => this.#update(show({ kind: 'deferred' }))
      const value = await call({ signal: this.#forgotten.signal, onDeferred })
      this.#update(show({ kind: 'done', value }))
    } catch (error) {
      this.#update(show({ kind: 'failed', cause: messageOf(error) }))
    }
  }

  /** The config can move the index, and a missing home can come back. */
  async #relocate(): Promise<Supervisor | null> {
    let supervisor: Supervisor | null = null
    try {
      this.located = await this.#options.locate()
      supervisor = await this.#options.recovery.supervisorOf(this.located)
      if (this.#view.failure) this.#update({ failure: null })
    } catch (error) {
      this.#update({ failure: failureOf(error) })
    }
    if (supervisor !== this.#supervisor) {
      this.#supervisor = supervisor
      this.#options.changed()
    }
    return supervisor
  }

  #update(change: Partial<HomeView>): void {
    this.#view = { ...this.#view, ...change }
    this.#options.changed()
  }
}

function isInForce({ resetsAt, metAt }: StoredLimit): boolean {
  return Date.now() <= (resetsAt === null ? metAt + UNDATED_LIMIT_MS : resetsAt + RESET_SLACK_MS)
}
