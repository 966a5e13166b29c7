import type { AgentStatus } from '../../../shared/agent-status.ts'
import type { Banner } from '../../../shared/panes.ts'
import type { UsageLimit } from '../../../shared/rate-limits.ts'
import { usageLimitText } from '../../../shared/words/homes.ts'
import type { PaneLink } from '../../panes/program.ts'
import type { CodexServices } from './codex-services.ts'
import { usageLimitOn } from './usage-limit.ts'

/** Tells a Codex pane and its home of a usage limit that has ended a turn, and withdraws that once a turn succeeds. */
export class LimitWatcher {
  readonly #homeId: string
  readonly #link: PaneLink
  readonly #services: CodexServices
  #limit: UsageLimit | null = null
  #looking = new AbortController()

  constructor(homeId: string, link: PaneLink, services: CodexServices) {
    this.#homeId = homeId
    this.#link = link
    this.#services = services
  }

  /** Only for as long as the home has the limit. */
  get banners(): Banner[] {
    const limit = this.#limit && this.#home?.usageLimit
    return limit ? [{ kind: 'usage-limit', ...limit }] : []
  }

  follow(before: AgentStatus, { state }: AgentStatus): void {
    if (state === before.state) return
    if (state === 'working' || state === 'done') {
      this.stop()
      this.#limit = null
      if (state === 'done') this.#home?.noteUsageLimit(null)
    } else if (before.state === 'working' && state !== 'needs-you') {
      this.#look().catch((error: unknown) => this.#services.run.log('Could not look for a usage limit', error))
    }
  }

  stop(): void {
    this.#looking.abort()
  }

  get #home(): ReturnType<CodexServices['homes']['get']> | null {
    const { homes } = this.#services
    return homes.has(this.#homeId) ? homes.get(this.#homeId) : null
  }

  async #look(): Promise<void> {
    const { signal } = (this.#looking = new AbortController())
    const limit = await usageLimitOn(this.#link.now().screen, signal).catch((error: unknown) =>
      signal.aborted ? null : Promise.reject(error),
    )
    if (!limit) return
    this.#home?.noteUsageLimit((this.#limit = limit))
    this.#link.tell({ type: 'told', state: 'failed', message: usageLimitText(limit) })
  }
}
