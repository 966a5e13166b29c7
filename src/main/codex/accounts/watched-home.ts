import { messageOf } from '../../../shared/errors.ts'
import type { CallState, HomeView } from '../../../shared/codex/homes.ts'
import { isInterrupted } from '../../../shared/codex/index-status.ts'
import type { UsageLimit } from '../../../shared/codex/rate-limits.ts'
import { failureOf } from '../home/failure.ts'
import type { Home } from '../home/home.ts'
import type { HomeList, StoredLimit } from './home-list.ts'
import { readAccount, readRateLimits, trustFolder } from './account-calls.ts'
import type { Recovery } from '../recovery/recovery.ts'
import type { HomeChecks } from '../doctor/monitor/home-checks.ts'
import type { Supervisor } from '../recovery/supervisor.ts'

type CallOptions = { signal: AbortSignal; onDeferred(): void }

/** Codex gives the time of a reset without its seconds. */
const RESET_SLACK_MS = 60_000

/** How long a limit is believed for which Codex gave no time. */
const UNDATED_LIMIT_MS = 24 * 3_600_000

/** One row of the Homes view. */
export class WatchedHome {
  readonly #recovery: Recovery
  readonly #checks: HomeChecks
  readonly #list: HomeList
  readonly #locate: () => Promise<Home>
  readonly #changed: () => void
  readonly #forgotten = new AbortController()
  #view: HomeView
  #located: Home | null = null
  #supervisor: Supervisor | null = null

  constructor(
    names: Pick<HomeView, 'id' | 'name' | 'kind'>,
    { recovery, checks, list }: { recovery: Recovery; checks: HomeChecks; list: HomeList },
    locate: () => Promise<Home>,
    changed: () => void,
  ) {
    const stored = list.usageLimitOf(names.id)
    const usageLimit = stored && isInForce(stored) ? { resetsAt: stored.resetsAt } : null
    this.#view = {
      ...names,
      index: null,
      failure: null,
      history: null,
      account: null,
      limits: null,
      usageLimit,
      trust: null,
    }
    this.#list = list
    this.#recovery = recovery
    this.#checks = checks
    this.#locate = locate
    this.#changed = changed
  }

  get located(): Home | null {
    return this.#located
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
    this.#list.setUsageLimit(this.#view.id, usageLimit && { ...usageLimit, metAt: Date.now() })
    void this.#list.save()
  }

  /** Forgets a limit whose time has passed. */
  expireUsageLimit(): void {
    const stored = this.#list.usageLimitOf(this.#view.id)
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
    if (supervisor.status.verdict.state !== 'unindexed') void this.#checks.of(supervisor.home).check()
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
    else if (verdict.state !== 'unindexed') await this.#checks.of(supervisor.home).refresh(verdict.state === 'ready')
  }

  /** Checks the home now, at the user's request. */
  async check(): Promise<void> {
    const supervisor = await this.#relocate()
    if (!supervisor?.home.exists) return
    await supervisor.want()
    await this.#checks.of(supervisor.home).check()
  }

  /** What only the Homes view shows, and costs a walk of the history and a start of Codex. */
  async refreshDetails(): Promise<void> {
    const home = (await this.#relocate())?.home
    if (!home?.exists) return
    this.#checks.of(home).refreshHolders()
    if (!isPending(this.#view.account))
      void this.#call(
        (options) => readAccount(this.#recovery, home, options),
        (account) => ({ account }),
      )
    this.refreshLimits()
    const { filesTotal, bytesTotal } = await home.reader.progress(home.path, null)
    this.#update({ history: { files: filesTotal, bytes: bytesTotal } })
  }

  refreshLimits(): void {
    const home = this.#located
    if (!home?.exists || isPending(this.#view.limits)) return
    void this.#call(
      (options) => readRateLimits(this.#recovery, home, options),
      (limits) => ({ limits }),
    )
  }

  trust(folder: string): Promise<void> {
    return this.#call(
      async (options) => void (await trustFolder(this.#recovery, await this.#locate(), folder, options)),
      (state) => ({ trust: { ...state, folder } }),
    )
  }

  forget(): void {
    this.#forgotten.abort()
  }

  async #call<T>(
    call: (options: CallOptions) => Promise<T>,
    show: (state: CallState<T>) => Partial<HomeView>,
  ): Promise<void> {
    this.#update(show({ kind: 'running' }))
    try {
      const value = await call({
        signal: this.#forgotten.signal,
        onDeferred: () => this.#update(show({ kind: 'deferred' })),
      })
      this.#update(show({ kind: 'done', value }))
    } catch (error) {
      this.#update(show({ kind: 'failed', cause: messageOf(error) }))
    }
  }

  /** The config can move the index, and a missing home can come back. */
  async #relocate(): Promise<Supervisor | null> {
    let supervisor: Supervisor | null = null
    try {
      this.#located = await this.#locate()
      supervisor = await this.#recovery.supervisorOf(this.#located)
      if (this.#view.failure) this.#update({ failure: null })
    } catch (error) {
      this.#update({ failure: failureOf(error) })
    }
    if (supervisor !== this.#supervisor) {
      this.#supervisor = supervisor
      this.#changed()
    }
    return supervisor
  }

  #update(change: Partial<HomeView>): void {
    this.#view = { ...this.#view, ...change }
    this.#changed()
  }
}

function isInForce({ resetsAt, metAt }: StoredLimit): boolean {
  return Date.now() <= (resetsAt === null ? metAt + UNDATED_LIMIT_MS : resetsAt + RESET_SLACK_MS)
}

function isPending(call: CallState<unknown> | null): boolean {
  return call?.kind === 'running' || call?.kind === 'deferred'
}
