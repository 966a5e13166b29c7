import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import type { Banner, PaneAction } from '../../../shared/panes.ts'
import type { Environment } from '../../hosts/host.ts'
import type { PaneLink, Presence, PromptBox, Watcher } from '../../panes/program.ts'
import type { SavedPane } from '../../panes/saved-pane.ts'
import { ResumeOffer, type TypedAgent } from '../options/resume-offer.ts'
import { ConversationTracker } from './conversation-tracker.ts'
import type { AgentInPane, Dialect } from './dialect.ts'

/** This long after any output, Tender checks whether the shell is back. An agent that is killed sends no signal. */
const PROMPT_CHECK_MS = 500

/** Follows an agent that is typed into a shell, or that a profile starts, and offers a shell its conversation again. */
export class GuestWatcher implements Watcher {
  readonly promptBox: PromptBox
  readonly #agent: AgentInPane
  readonly #link: PaneLink
  readonly #offer: ResumeOffer
  #tracker: ConversationTracker
  #isAccepted = false
  /** The command that resumes it is being entered. */
  #isTyping = false
  #timer: NodeJS.Timeout | undefined

  constructor(agent: Omit<AgentInPane, 'environment'>, earlier: string | null, start: unknown) {
    const { id, showsPrompt, obstacleOn } = agent.dialect
    this.promptBox = { agentId: id, isShown: showsPrompt, obstacleOn }
    this.#offer = new ResumeOffer(typedAgentOf(agent.dialect), agent.link, agent.services, earlier, start)
    this.#agent = { ...agent, environment: () => this.#offer.environment() }
    this.#link = agent.link
    this.#tracker = new ConversationTracker(this.#agent)
  }

  get guest(): Presence | null {
    return this.#tracker.hasSignalled ? this.#tracker : null
  }

  get backgroundWork(): string[] {
    return this.#tracker.backgroundWork
  }

  get remembered(): SavedPane['guest'] {
    return this.#offer.remembered(this.#tracker.resumable)
  }

  get banners(): Banner[] {
    return this.#isAccepted ? [] : this.#offer.banners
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
      this.#offer.noteStart()
      this.#watchForPrompt()
    }
    if (this.#tracker.hasWithdrawn) this.#checkForPrompt()
    if (hasEnded && !this.#isTyping && (this.#tracker.hasSignalled || this.#isAccepted)) this.#forget()
    return translated
  }

  /**
   * Accepts or dismisses the offer to resume. If the shell comes back before the agent has started, it is offered
   * again.
   */
  async act({ type }: PaneAction): Promise<void> {
    const conversation = this.#offer.conversation
    if (!conversation || this.#isAccepted || (type !== 'accept-offer' && type !== 'dismiss-offer')) return
    if (type === 'dismiss-offer') this.#offer.conversation = null
    else this.#isAccepted = this.#isTyping = true
    this.#link.changed()
    if (!this.#isAccepted) return
    this.#tracker = new ConversationTracker(this.#agent, { conversation, isSaved: true })
    try {
      await this.#link.enter(this.#offer.line)
      this.#watchForPrompt()
    } catch (error) {
      this.#forget()
      throw error
    } finally {
      this.#isTyping = false
    }
  }

  onStop(): void {
    this.#offer.conversation = this.#tracker.resumable ?? this.#offer.conversation
    if (this.#tracker.hasSignalled || this.#isAccepted) this.#forget()
  }

  #watchForPrompt(): void {
    this.#link.now().screen.off('written', this.#checkForPrompt).on('written', this.#checkForPrompt)
  }

  readonly #checkForPrompt = (): void => {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      if (this.#link.now().process?.shellHasTerminal) this.#link.tell({ type: 'gone' })
      // Windows does not tell who has the terminal. An agent also withdraws its status between two of its screens.
      else if (this.#tracker.hasWithdrawn) this.#forget()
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

function typedAgentOf({ id, label, syntax, resumeFlag }: Dialect): TypedAgent {
  return {
    id,
    label,
    syntax,
    resuming: (conversation, { command, arguments: args, variables }) => ({
      words: [...(command.length > 0 ? command : [id]), ...args, resumeFlag, conversation],
      variables,
    }),
  }
}
