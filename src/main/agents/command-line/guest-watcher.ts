import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import type { Banner, PaneAction } from '../../../shared/panes.ts'
import type { Environment } from '../../hosts/host.ts'
import type { PaneLink, Presence, PromptBox, Watcher } from '../../panes/program.ts'
import type { SavedPane } from '../../panes/saved-pane.ts'
import { type AgentInPane, ConversationTracker } from './conversation-tracker.ts'

/** This long after any output, Tender checks whether the shell is back. An agent that is killed sends no signal. */
const PROMPT_CHECK_MS = 500

/** Follows an agent that is typed into a shell, or that a profile starts, and offers a shell its conversation again. */
export class GuestWatcher implements Watcher {
  readonly promptBox: PromptBox
  readonly #agent: AgentInPane
  readonly #link: PaneLink
  #tracker: ConversationTracker
  /** The conversation that was ended with the pane's last shell. */
  #offered: string | null
  #isAccepted = false
  /** The command that resumes it is being entered. */
  #isTyping = false
  #timer: NodeJS.Timeout | undefined

  constructor(agent: AgentInPane, earlier: string | null) {
    this.promptBox = { agentId: agent.dialect.id, isShown: agent.dialect.showsPrompt }
    this.#agent = agent
    this.#link = agent.link
    this.#offered = earlier
    this.#tracker = new ConversationTracker(agent)
  }

  get guest(): Presence | null {
    return this.#tracker.hasSignalled ? this.#tracker : null
  }

  get remembered(): SavedPane['guest'] {
    const resume = this.#tracker.resumable ?? this.#offered
    return resume ? { agent: this.#agent.dialect.id, resume } : null
  }

  get banners(): Banner[] {
    const isOffered = this.#offered && !this.#isAccepted && this.#link.now().process?.isShell
    return isOffered ? [{ kind: 'resume-offer', label: this.#agent.dialect.label, command: this.#command }] : []
  }

  async variables(env: Environment): Promise<Environment> {
    return (await this.#agent.dialect.variables?.(env, this.#link.host)) ?? {}
  }

  translate(event: AgentEvent, status: AgentStatus): AgentEvent | undefined {
    const hasEnded = event.type === 'gone' || event.type === 'exited'
    // An agent that is being stopped with its pane still signals, which must not undo the offer.
    if (!hasEnded && !this.#link.now().process) return undefined
    const wasThere = this.#tracker.hasSignalled
    const translated = this.#tracker.translate(event, status)
    if (this.#tracker.hasSignalled && !wasThere) {
      this.#offered = null
      this.#watchForPrompt()
    }
    const isOver = hasEnded || (translated?.type === 'report' && translated.state === 'clear')
    if (isOver && !this.#isTyping && (this.#tracker.hasSignalled || this.#isAccepted)) this.#forget()
    return translated
  }

  /**
   * Accepts or dismisses the offer to resume. If the shell comes back before the agent has started, it is offered
   * again.
   */
  async act({ type }: PaneAction): Promise<void> {
    const conversation = this.#offered
    if (!conversation || this.#isAccepted || (type !== 'accept-offer' && type !== 'dismiss-offer')) return
    if (type === 'dismiss-offer') this.#offered = null
    else this.#isAccepted = this.#isTyping = true
    this.#link.changed()
    if (!this.#isAccepted) return
    this.#tracker = new ConversationTracker(this.#agent, { conversation, isSaved: true })
    try {
      await this.#link.enter(this.#command)
      this.#watchForPrompt()
    } catch (error) {
      this.#forget()
      throw error
    } finally {
      this.#isTyping = false
    }
  }

  onStop(): void {
    this.#offered = this.#tracker.resumable ?? this.#offered
    if (this.#tracker.hasSignalled || this.#isAccepted) this.#forget()
  }

  /** The id has been checked, and needs no quoting in any shell. */
  get #command(): string {
    return `${this.#agent.dialect.id} ${this.#agent.dialect.resumeFlag} ${this.#offered}`
  }

  #watchForPrompt(): void {
    this.#link.now().screen.off('written', this.#checkForPrompt).on('written', this.#checkForPrompt)
  }

  readonly #checkForPrompt = (): void => {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      if (this.#link.now().process?.shellHasTerminal) this.#link.tell({ type: 'gone' })
    }, PROMPT_CHECK_MS)
  }

  #forget(): void {
    this.#isAccepted = false
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#link.now().screen.off('written', this.#checkForPrompt)
    this.#tracker.stop()
    this.#tracker = new ConversationTracker(this.#agent)
    this.#link.changed()
  }
}
