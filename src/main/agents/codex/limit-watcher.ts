import type { AgentStatus } from '../../../shared/agent-status.ts'
import { codexBanner, type CodexOptions } from '../../../shared/codex/panes.ts'
import type { Banner } from '../../../shared/panes.ts'
import { usageLimitText } from '../../../shared/codex/words/homes.ts'
import type { PaneLink } from '../../panes/program.ts'
import { findConversation } from '../../codex/stand-by/resume.ts'
import type { CodexServices } from './codex-services.ts'
import { lastTurnIn } from './last-turn.ts'
import { usageLimitOn } from './usage-limit.ts'

/** How long after its end a turn can be the one that a pane has just signalled. */
const JUST_ENDED_MS = 60_000

/** Tells a Codex pane and its home of a usage limit that has ended a turn, and withdraws that once a turn succeeds. */
export class LimitWatcher {
  readonly #options: CodexOptions
  readonly #conversation: { id: string | null }
  readonly #link: PaneLink
  readonly #services: CodexServices
  #looking = new AbortController()

  constructor(options: CodexOptions, conversation: { id: string | null }, link: PaneLink, services: CodexServices) {
    this.#options = options
    this.#conversation = conversation
    this.#link = link
    this.#services = services
  }

  /** The limit is the account's, so every pane on the home shows it. */
  get banners(): Banner[] {
    const limit = this.#options.start !== 'login' && this.#home?.usageLimit
    return limit ? [codexBanner({ kind: 'usage-limit', ...limit })] : []
  }

  /** Resolves once the screen has been looked at, if it had to be. Never rejects. */
  async follow(before: AgentStatus, after: AgentStatus): Promise<void> {
    const { state } = after
    if (state === before.state) return
    if (state === 'working' || state === 'done') this.stop()
    // A Codex that has merely exited is "done" too. Only after a sign-in may that mean another account.
    const isRunning = this.#link.now().process !== null
    if (state === 'done' && (isRunning || this.#options.start === 'login')) this.#home?.noteUsageLimit(null)
    if (isRunning && before.state === 'working' && (state === null || state === 'failed')) {
      await this.#look(after).catch((error: unknown) =>
        this.#services.run.log('Could not look for a usage limit', error),
      )
    }
  }

  stop(): void {
    this.#looking.abort()
  }

  get #home(): ReturnType<CodexServices['homes']['get']> | null {
    const { homes } = this.#services
    return homes.has(this.#options.homeId) ? homes.get(this.#options.homeId) : null
  }

  async #look({ state, exact }: AgentStatus): Promise<void> {
    const { signal } = (this.#looking = new AbortController())
    const limit = await usageLimitOn(this.#link.now().screen, signal).catch((error: unknown) =>
      signal.aborted ? null : Promise.reject(error),
    )
    if (!limit) return
    const reportedFailure = exact && state === 'failed'
    if ((!reportedFailure && (await this.#isReplay())) || signal.aborted) return
    this.#home?.noteUsageLimit(limit)
    this.#link.tell({ type: 'told', state: 'failed', message: usageLimitText(limit) })
  }

  /**
   * Whether the error on the screen is an earlier turn's. A resume draws it again, and its spinner looks like a turn.
   * The conversation's file tells whether this process has just ended one.
   */
  async #isReplay(): Promise<boolean> {
    const { homes, run } = this.#services
    const { process, status } = this.#link.now()
    // A Codex that reports its state would have reported the failure.
    if (!process || status.exact) return status.state !== 'failed'
    const launchedAt = Date.now() - process.ageMs
    const { id } = this.#conversation
    const home = await homes.locate(this.#options.homeId, this.#link.host)
    const saved = id === null ? null : await findConversation(run, home, id)
    if (!saved) return false
    const turn = await lastTurnIn(home, saved.files)
    return !turn || turn.startedAt < launchedAt || Date.now() - turn.endedAt > JUST_ENDED_MS
  }
}
