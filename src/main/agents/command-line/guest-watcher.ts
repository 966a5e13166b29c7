import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import type { Banner, PaneAction } from '../../../shared/panes.ts'
import type { Environment } from '../../hosts/host.ts'
import type { PaneLink, Presence, Watcher } from '../../panes/program.ts'
import type { SavedPane } from '../../panes/saved-pane.ts'
import type { AgentServices } from '../agent.ts'
import { ConversationTracker } from './conversation-tracker.ts'
import type { Dialect } from './dialect.ts'

/** An agent that is killed does not say so. This long after any output, Tender looks whether the shell is back. */
const PROMPT_LOOK_MS = 500

/** Follows an agent that is typed into a shell, or that a profile starts, and offers a shell its conversation again. */
export class GuestWatcher implements Watcher {
  readonly #dialect: Dialect
  readonly #link: PaneLink
  readonly #services: AgentServices
  #tracker: ConversationTracker
  /** The conversation that was ended with the pane's last shell. */
  #offered: string | null
  #timer: NodeJS.Timeout | undefined

  constructor(dialect: Dialect, earlier: string | null, link: PaneLink, services: AgentServices) {
    this.#dialect = dialect
    this.#link = link
    this.#services = services
    this.#offered = earlier
    this.#tracker = new ConversationTracker(dialect, link, services, {})
  }

  get guest(): Presence | null {
    return this.#tracker.hasSpoken ? this.#tracker : null
  }

  get remembered(): SavedPane['guest'] {
    const resume = this.#tracker.resumable ?? this.#offered
    return resume ? { agent: this.#dialect.id, resume } : null
  }

  get banners(): Banner[] {
    const isOffered = this.#offered && this.#link.now().process?.isShell
    return isOffered ? [{ kind: 'resume-offer', label: this.#dialect.label, command: this.#command }] : []
  }

  async variables(env: Environment): Promise<Environment> {
    return (await this.#dialect.variables?.(env, this.#link.host)) ?? {}
  }

  hear(event: AgentEvent, status: AgentStatus): AgentEvent | undefined {
    const wasThere = this.#tracker.hasSpoken
    const meant = this.#tracker.hear(event, status)
    if (!this.#tracker.hasSpoken) return undefined
    if (!wasThere) {
      this.#offered = null
      this.#link.now().screen.on('written', this.#lookForPrompt)
    }
    const { type } = meant ?? event
    if (type === 'gone' || type === 'exited' || (meant?.type === 'report' && meant.state === 'clear')) this.#forget()
    return meant
  }

  async act({ type }: PaneAction): Promise<void> {
    if (!this.#offered || (type !== 'accept-offer' && type !== 'dismiss-offer')) return
    const [offered, command] = [this.#offered, this.#command]
    // A second click must not type the command again.
    this.#offer(null)
    if (type === 'dismiss-offer') return
    await this.#link.enter(command).catch((error: unknown) => {
      this.#offer(offered)
      throw error
    })
  }

  onStop(): void {
    this.#offered = this.#tracker.resumable ?? this.#offered
    if (this.#tracker.hasSpoken) this.#forget()
  }

  /** The id has been checked, and needs no quoting in any shell. */
  get #command(): string {
    return `${this.#dialect.id} ${this.#dialect.resumeFlag} ${this.#offered}`
  }

  #offer(conversation: string | null): void {
    this.#offered = conversation
    this.#link.changed()
  }

  readonly #lookForPrompt = (): void => {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      if (this.#link.now().process?.shellHasTerminal) this.#link.tell({ type: 'gone' })
    }, PROMPT_LOOK_MS)
  }

  #forget(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#link.now().screen.off('written', this.#lookForPrompt)
    this.#tracker.stop()
    this.#tracker = new ConversationTracker(this.#dialect, this.#link, this.#services, {})
    this.#link.changed()
  }
}
