import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import { CODEX_AGENT } from '../../../shared/codex/panes.ts'
import type { ConversationRef } from '../../../shared/conversations.ts'
import { resumedIn } from '../../codex/home/codex-arguments.ts'
import type { PaneLink } from '../../panes/program.ts'
import type { GuestTracker } from '../command-line/guest-watcher.ts'
import { findAgentProcess } from '../options/agent-process.ts'
import { CODEX_SYNTAX } from './codex-options.ts'
import { CODEX_ICON } from './codex-program.ts'
import { codexReader } from './codex-reader.ts'
import type { CodexServices } from './codex-services.ts'
import { CodexTracker } from './codex-tracker.ts'
import { CODEX_PROMPT_BOX } from './prompt-box.ts'
import { listedHomeOf } from './usage-limit.ts'

/** Older versions never say who they are. After a title, the screen is looked at this often for Codex's prompt. */
const LOOKS = { count: 20, ms: 200 }

/** A first prompt may have begun its turn this long before the first signal is read. */
const FIRST_SIGNAL_MS = 1000

/** Follows one start of a Codex that Tender did not start itself, as one that was typed into a shell. */
export class TypedCodexTracker implements GuestTracker {
  readonly agentId = CODEX_AGENT
  readonly label = 'Codex'
  readonly icon = CODEX_ICON
  readonly backgroundWork = []
  hasSignalled = false
  hasWithdrawn = false
  readonly #link: PaneLink
  readonly #services: CodexServices
  readonly #resumed: string | null
  #tracker: CodexTracker | null = null
  /** When the job first signalled, and its last title. */
  #job: { startedAt: number; title: string } | null = null
  #looksLeft = 0
  #timer: NodeJS.Timeout | undefined
  #isAttaching = false
  /** The job looks like Codex, and its processes say otherwise. */
  #isRuledOut = false
  #isStopped = false

  constructor(link: PaneLink, services: CodexServices, resumed: string | null) {
    this.#link = link
    this.#services = services
    this.#resumed = resumed
  }

  get topic(): string | null {
    return this.#tracker?.main?.topic ?? null
  }

  get conversation(): ConversationRef | null {
    return this.#tracker?.conversation ?? null
  }

  get resumable(): string | null {
    return this.#tracker?.main ? (this.conversation?.id ?? null) : this.#resumed
  }

  translate(event: AgentEvent, status: AgentStatus): AgentEvent | undefined {
    if (event.type === 'report') this.hasWithdrawn = this.hasSignalled && event.state === 'clear'
    if (this.#tracker) {
      this.hasSignalled = true
      return this.#tracker.translate(event, status)
    }
    if (event.type === 'gone') [this.#job, this.#isRuledOut] = [null, false]
    const isProof = event.type === 'report' && event.app === CODEX_AGENT
    if (!isProof && (event.type !== 'title' || this.#link.now().process?.shellHasTerminal)) return undefined
    this.#job ??= { startedAt: Date.now(), title: '' }
    if (event.type === 'title') this.#job.title = event.text
    if (isProof && !this.hasSignalled) {
      this.hasSignalled = true
      this.#link.changed()
      this.#try(this.#attach())
    } else if (!this.#isRuledOut && !status.exact) {
      this.#looksLeft = LOOKS.count
      this.#lookSoon()
    }
    return undefined
  }

  stop(): void {
    this.#isStopped = true
    clearTimeout(this.#timer)
    this.#tracker?.stop()
  }

  #lookSoon(): void {
    if (this.#timer || this.hasSignalled || this.#isStopped || this.#looksLeft-- <= 0) return
    this.#timer = setTimeout(() => this.#try(this.#look()), LOOKS.ms).unref()
  }

  async #look(): Promise<void> {
    const { process, screen } = this.#link.now()
    // Listing the processes costs more than a look at the screen.
    const mayBeCodex = process && !process.shellHasTerminal && CODEX_PROMPT_BOX.isShown(await screen.visible())
    if (mayBeCodex) await this.#attach()
    this.#timer = undefined
    if (process && !process.shellHasTerminal && !mayBeCodex) this.#lookSoon()
  }

  async #attach(): Promise<void> {
    const [{ host }, { process }, job] = [this.#link, this.#link.now(), this.#job]
    if (!process || !job || this.#isAttaching) return
    this.#isAttaching = true
    const { conversations, loginEnvironment, run } = this.#services
    try {
      const found = await findAgentProcess(process, host, CODEX_SYNTAX)
      if ((this.#isRuledOut = !found && !this.hasSignalled)) return
      const { hostId, path } = await codexReader.accountOf(host, found?.variables ?? (await loginEnvironment(host)))
      const account = { hostId, path: await host.realPath(path) }
      if (this.#isStopped || job !== this.#job) return
      const home = (): ReturnType<typeof listedHomeOf> => listedHomeOf(this.#services, account)
      const codex = { account, conversations, startedAt: job.startedAt - FIRST_SIGNAL_MS, home, log: run.log }
      const resumed = found?.args.includes('resume') ? resumedIn(found.args) : this.#resumed
      this.#tracker = new CodexTracker(codex, resumed, this.#link, this.#link.changed)
      // The tracker has missed the title, and perhaps the start of a turn.
      this.#link.tell({ type: 'title', text: job.title })
      this.#tracker.noteTurn(job.startedAt)
      this.#link.changed()
    } finally {
      this.#isAttaching = false
    }
  }

  #try(step: Promise<void>): void {
    step.catch((error: unknown) => {
      if (!this.#isStopped && this.#link.now().process) this.#services.run.log('Could not follow Codex', error)
    })
  }
}
