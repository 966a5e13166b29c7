import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import type { Banner, PaneAction, PaneSpec } from '../../../shared/panes.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import type { PaneLink, Presence, PromptBox, Watcher } from '../../panes/program.ts'
import type { SavedPane } from '../../panes/saved-pane.ts'
import type { AgentServices } from '../agent.ts'
import { findAgentProcess } from '../options/agent-process.ts'
import { ResumeOffer, type TypedAgent } from '../options/resume-offer.ts'

/** This long after any output, Tender checks whether the shell is back. An agent that is killed sends no signal. */
const PROMPT_CHECK_MS = 500

/** So many checks wait for the process of an agent that has withdrawn its status. A helper of its name may outlive it. */
const MOST_END_CHECKS = 20

/** Follows one start of an agent that Tender has not started itself. */
export interface GuestTracker extends Presence {
  /** A signal has proved that the agent runs. It changes only in `translate`. */
  readonly hasSignalled: boolean
  /** The agent has taken its status back, as it does when it exits. */
  readonly hasWithdrawn: boolean
  /** It would lose a prompt, though it shows its prompt box. */
  readonly isLoadingConversation?: boolean
  readonly resumable: string | null
  readonly backgroundWork: string[]
  translate(event: AgentEvent, status: AgentStatus): AgentEvent | undefined
  stop(): void
}

export interface Guest extends TypedAgent {
  promptBox: PromptBox
  /** Variables for every pane in which it may be started. */
  variables?(env: Environment, host: Host): Promise<Environment>
  /** `resumed` is the conversation that it is told to resume. `environment` gives its variables, once it runs. */
  track(resumed: string | null, environment: () => Promise<Environment>): GuestTracker
}

/** Whether a pane may run an agent other than by that agent's adapter. */
export function mayHaveGuest(spec: PaneSpec): boolean {
  return spec.kind !== 'agent' || spec.agent === 'program'
}

/** Follows an agent that is typed into a shell, or that a profile starts, and offers a shell its conversation again. */
export class GuestWatcher implements Watcher {
  readonly promptBox: PromptBox
  readonly #agent: Guest
  readonly #link: PaneLink
  readonly #offer: ResumeOffer
  #tracker: GuestTracker
  #isAccepted = false
  /** The command that resumes it is being entered. */
  #isTyping = false
  #timer: NodeJS.Timeout | undefined
  #endChecks = 0

  constructor(agent: Guest, link: PaneLink, services: AgentServices, earlier: string | null, start: unknown) {
    const { promptBox } = agent
    this.promptBox = {
      ...promptBox,
      isRunBy: async (shell) => (await findAgentProcess(shell, link.host, agent.syntax)) !== null,
      isShown: (screen) => !this.#tracker.isLoadingConversation && promptBox.isShown(screen),
    }
    this.#offer = new ResumeOffer(agent, link, services, earlier, start)
    this.#agent = agent
    this.#link = link
    this.#tracker = this.#track(null)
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
    return (await this.#agent.variables?.(env, this.#link.host)) ?? {}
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
    else this.#endChecks = 0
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
    this.#tracker = this.#track(conversation)
    try {
      await this.#offer.enter()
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

  #track(resumed: string | null): GuestTracker {
    return this.#agent.track(resumed, () => this.#offer.environment())
  }

  #watchForPrompt(): void {
    this.#link.now().screen.off('written', this.#checkForPrompt).on('written', this.#checkForPrompt)
  }

  readonly #checkForPrompt = (): void => {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      if (this.#link.now().process?.shellHasTerminal) this.#link.tell({ type: 'gone' })
      // Windows does not tell who has the terminal, and a script may go on after the agent.
      else if (this.#tracker.hasWithdrawn) void this.#forgetIfEnded()
    }, PROMPT_CHECK_MS)
  }

  /** An agent also withdraws its status between two of its screens, so its process is looked for. */
  async #forgetIfEnded(): Promise<void> {
    const [tracker, { process }] = [this.#tracker, this.#link.now()]
    const found = process && (await findAgentProcess(process, this.#link.host, this.#agent.syntax).catch(() => null))
    if (tracker !== this.#tracker || !tracker.hasWithdrawn) return
    if (found && ++this.#endChecks < MOST_END_CHECKS) this.#checkForPrompt()
    else this.#forget()
  }

  #forget(): void {
    this.#isAccepted = false
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#link.now().screen.off('written', this.#checkForPrompt)
    this.#tracker.stop()
    this.#tracker = this.#track(null)
    this.#link.changed()
  }
}
