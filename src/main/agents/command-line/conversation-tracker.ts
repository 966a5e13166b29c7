import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { type AgentEvent, type AgentStatus, isInTurn } from '../../../shared/agent-status.ts'
import { oneLine } from '../../../shared/one-line.ts'
import type { Environment } from '../../hosts/host.ts'
import type { PaneLink, Presence } from '../../panes/program.ts'
import type { AgentServices } from '../agent.ts'
import type { Dialect, ConversationUpdate, RunningAgent } from './dialect.ts'

/** The delay before each read of an agent's files after a signal. It writes them a moment after it signals. */
const READ_DELAYS_MS = [0, 250, 1500]

/** One kind of agent, and the pane in which it is followed. */
export interface AgentInPane {
  dialect: Dialect
  link: PaneLink
  services: AgentServices
  /** The variables that the running agent has. */
  environment(): Promise<Environment>
}

/** Follows one start of an agent: which conversation it is in, what that is called, and what it last said. */
export class ConversationTracker implements Presence {
  readonly agentId: string
  readonly label: string
  readonly icon: string
  /** A signal has proved that the agent runs. */
  hasSignalled = false
  readonly #dialect: Dialect
  readonly #link: PaneLink
  readonly #services: AgentServices
  readonly #environment: AgentInPane['environment']
  readonly #readFiles: ((running: RunningAgent) => Promise<ConversationUpdate>) | undefined
  readonly #oneAtATime = pLimit(1)
  #conversation: string | null
  #isSaved: boolean
  #title = ''
  #firstPrompt = ''
  #turnBegan = Date.now()
  #reads = new AbortController()

  /** `conversation` is the id that the agent was started with, and `isSaved` whether it was told to resume that. */
  constructor(
    { dialect, link, services, environment }: AgentInPane,
    { conversation = null, isSaved = false }: ConversationUpdate = {},
  ) {
    this.agentId = dialect.id
    this.label = dialect.label
    this.icon = dialect.icon
    this.#dialect = dialect
    this.#link = link
    this.#services = services
    this.#environment = environment
    this.#readFiles = dialect.fileReader?.()
    this.#conversation = conversation
    this.#isSaved = isSaved
  }

  get topic(): string | null {
    return this.#title || this.#firstPrompt || null
  }

  /** The conversation that a later start can resume. An agent saves none before the first prompt. */
  get resumable(): string | null {
    return this.#isSaved ? this.#conversation : null
  }

  translate(event: AgentEvent, status: AgentStatus): AgentEvent | undefined {
    // What is typed between turns may be a command that goes to another conversation.
    if (event.type === 'typed' && this.hasSignalled && !isInTurn(status.state))
      void this.#readSoon(READ_DELAYS_MS.slice(1))
    const info = this.#dialect.read(event, status)
    if (!info || !(info.isProof || this.hasSignalled)) return undefined
    const { translated = event } = info
    const isFirst = !this.hasSignalled
    this.hasSignalled = true
    const hasChanged = this.#apply(info)
    if (isFirst) this.#link.changed()
    if (translated.type === 'report' && translated.state === 'working' && !isInTurn(status.state))
      this.#turnBegan = Date.now()
    if (isFirst || hasChanged || (translated.type === 'report' && translated.state !== status.state))
      void this.#readSoon()
    return translated
  }

  stop(): void {
    this.#reads.abort()
  }

  /** Applies an update. True if the id to resume or the title changed. */
  #apply({ conversation = this.#conversation, isSaved, topic, firstPrompt }: ConversationUpdate): boolean {
    const known = (): string => JSON.stringify([this.resumable, this.topic])
    const before = known()
    if (
      conversation !== this.#conversation &&
      (conversation === null || this.#dialect.conversationId.test(conversation))
    ) {
      this.#conversation = conversation
      this.#isSaved = false
    }
    this.#isSaved ||= isSaved ?? false
    if (topic !== undefined) this.#title = oneLine(topic ?? '')
    if (firstPrompt !== undefined) this.#firstPrompt = oneLine(firstPrompt ?? '')
    if (known() === before) return false
    this.#link.changed()
    return true
  }

  async #readSoon(delays = READ_DELAYS_MS): Promise<void> {
    this.stop()
    const { signal } = (this.#reads = new AbortController())
    try {
      for (const delayMs of this.#readFiles ? delays : []) {
        await sleep(delayMs, null, { signal })
        await this.#oneAtATime(() => this.#readOnce(signal))
      }
    } catch (error) {
      if (!signal.aborted) this.#services.run.log(`Could not read the files of ${this.label}`, error)
    }
  }

  async #readOnce(signal: AbortSignal): Promise<void> {
    const { host } = this.#link
    const env = await this.#environment()
    const { process, ...pane } = this.#link.now()
    if (!process || signal.aborted) return
    const running = { ...pane, process, host, env, conversation: this.#conversation, turnBegan: this.#turnBegan }
    const update = (await this.#readFiles?.(running)) ?? {}
    const { process: present, status } = this.#link.now()
    if (present !== process) return
    this.#apply(update)
    // What was read belongs to the state in which the read began.
    if (update.message && status.state && status.state === pane.status.state && !signal.aborted)
      this.#link.tell({ type: 'told', state: status.state, message: oneLine(update.message) })
  }
}
