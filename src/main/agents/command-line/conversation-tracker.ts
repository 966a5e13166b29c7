import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import { type AgentEvent, type AgentStatus, isInTurn, MOST_PARTS, type Report } from '../../../shared/agent-status.ts'
import type { Account, ConversationRef, ConversationState } from '../../../shared/conversations.ts'
import { oneLine } from '../../../shared/one-line.ts'
import type { Following } from '../../conversations/conversations.ts'
import type { Presence } from '../../panes/program.ts'
import type { AgentInPane, ConversationUpdate, RunningAgent, SignalInfo } from './dialect.ts'
import { untilConversationIsDrawn } from './shown-conversation.ts'
import { SIGNAL_DELAY_MS, reportOf } from './turn-report.ts'

/** The delay before each look at the conversation after a signal. An agent writes it a moment after it signals. */
const LOOK_DELAYS_MS = [0, 250, 750, 1500, 3000]

/** A turn whose end is in no conversation after so many looks was a command of the agent's own. */
const LOOKS_FOR_OUTCOME = 3

/** Follows one start of an agent: which conversation it is in, what that is called, and how its turns end. */
export class ConversationTracker implements Presence {
  readonly agentId: string
  readonly label: string
  readonly icon: string
  /** A signal has proved that the agent runs. */
  hasSignalled = false
  /** It has withdrawn its status, as it does when it exits, and has not signalled since. */
  hasWithdrawn = false
  /** It shows its prompt box, and is still loading the conversation that it resumes. A prompt would be lost. */
  isLoadingConversation = false
  readonly #agent: AgentInPane
  readonly #oneAtATime = pLimit(1)
  readonly #stopped = new AbortController()
  /** What the agent says that it runs beside its turns, by id. */
  readonly #parts = new Map<string, string>()
  #looks = new AbortController()
  #account: Account | null = null
  #id: string | null
  #isSaved: boolean
  #following: Following | null = null
  #signalledTopic: string | null = null
  #enterAt = Date.now()
  #turn: RunningAgent['turn'] = null
  /** Set while the agent may be in another conversation than `#id`. */
  #search: Pick<RunningAgent, 'since' | 'isForTurn'> | null = null
  /** What the last signal left for the conversation to tell. */
  #missing: 'outcome' | 'message' | null = null
  /** When the last turn that Tender told of ended. */
  #reportedEnd: number | null = null
  #isShown = true
  #isReporting = false
  #published = ''

  /** `conversation` is the id that the agent was started with, and `isSaved` whether it was told to resume that. */
  constructor(agent: AgentInPane, { conversation = null, isSaved = false }: ConversationUpdate = {}) {
    this.agentId = agent.dialect.id
    this.label = agent.dialect.label
    this.icon = agent.dialect.icon
    this.#agent = agent
    this.#id = conversation
    this.#isSaved = isSaved
  }

  get topic(): string | null {
    return this.#following?.state?.title ?? this.#signalledTopic
  }

  /** The conversation that a later start can resume. An agent saves none before the first prompt. */
  get resumable(): string | null {
    return this.#isSaved ? this.#id : null
  }

  get conversation(): ConversationRef | null {
    const id = this.resumable
    return id && this.#account ? { agent: this.agentId, account: this.#account, id } : null
  }

  get backgroundWork(): string[] {
    return [...this.#parts.values()]
  }

  translate(event: AgentEvent, status: AgentStatus): AgentEvent | undefined {
    if (this.#isReporting || this.#stopped.signal.aborted) return undefined
    if (event.type === 'typed') return void this.#noteKey(status)
    const info = this.#agent.dialect.read(event, status)
    const isFirst = !this.hasSignalled
    this.hasSignalled ||= info?.isProof ?? false
    if (!this.hasSignalled) return undefined
    const translated = info?.translated ?? event
    this.#noteParts(translated)
    if (!info) return undefined
    this.hasWithdrawn = translated.type === 'report' && translated.state === 'clear'
    if (info.mayHaveSwitched && !(isFirst && this.#id)) this.#search = { since: this.#enterAt, isForTurn: false }
    if (translated.type === 'report') this.#noteReport(translated, info, status)
    this.#apply(info)
    if (isFirst && this.#isSaved && this.#agent.dialect.loadsConversationLate) void this.#awaitLoading()
    if (isFirst || this.#search || this.#missing || !this.#following) void this.#lookSoon()
    else if (event.type === 'report') void this.#following.refresh()
    return translated
  }

  stop(): void {
    this.#stopped.abort()
    this.#looks.abort()
    this.#following?.stop()
  }

  async #awaitLoading(): Promise<void> {
    this.isLoadingConversation = true
    await this.#withAgent(this.#stopped.signal, untilConversationIsDrawn)
    this.isLoadingConversation = false
  }

  /** A line that is entered between turns may be a command that goes to another conversation. */
  #noteKey({ state }: AgentStatus): void {
    const { dialect, link } = this.#agent
    if (isInTurn(state) || !link.now().process?.wasEnterJustPressed) return
    this.#enterAt = Date.now()
    void this.#following?.refresh()
    if (!this.hasSignalled || !dialect.switchesSilently) return
    this.#search = { since: this.#enterAt, isForTurn: false }
    void this.#lookSoon()
  }

  #noteParts(event: AgentEvent): void {
    if (event.type === 'report' && event.state === 'clear') this.#parts.clear()
    if (event.type !== 'part') return
    if (event.state !== 'working') this.#parts.delete(event.id)
    else if (this.#parts.size < MOST_PARTS) this.#parts.set(event.id, event.message || event.id)
  }

  #noteReport({ state, message }: Report, { endsTurn }: SignalInfo, status: AgentStatus): void {
    const { dialect } = this.#agent
    const begins = state === 'working' && !isInTurn(status.state)
    if (begins) this.#turn = { began: Date.now(), conversation: this.#id, earlierEnd: this.#reportedEnd }
    if (this.#turn && (begins || endsTurn) && dialect.findConversation)
      this.#search = { since: Math.min(this.#enterAt, this.#turn.began), isForTurn: true }
    if (state !== 'idle') this.#missing = endsTurn ? 'outcome' : message || state === 'working' ? null : 'message'
    this.#isShown = state !== 'clear'
    if (begins && dialect.followTurn) void this.#withAgent(this.#stopped.signal, dialect.followTurn)
    if (state === 'clear' && this.#turn && isInTurn(status.state) && dialect.followLeftTurn)
      void this.#withAgent(this.#stopped.signal, dialect.followLeftTurn)
  }

  #apply({ conversation = this.#id, isSaved = false, topic }: ConversationUpdate): void {
    if (conversation !== this.#id && (conversation === null || this.#agent.dialect.conversationId.test(conversation))) {
      this.#following?.stop()
      this.#following = this.#signalledTopic = null
      this.#id = conversation
      this.#isSaved = false
    }
    this.#isSaved ||= isSaved
    if (topic !== undefined) this.#signalledTopic = oneLine(topic ?? '') || null
    const known = JSON.stringify([this.resumable, this.conversation, this.topic])
    if (known === this.#published) return
    this.#published = known
    this.#agent.link.changed()
  }

  /** Looks at the conversation until nothing is left to find out, but only a few times. */
  async #lookSoon(): Promise<void> {
    this.#looks.abort()
    const { signal } = (this.#looks = new AbortController())
    for (const [looks, delayMs] of LOOK_DELAYS_MS.entries()) {
      await sleep(delayMs, null, { signal }).catch(() => {})
      await this.#oneAtATime(() => this.#withAgent(signal, (running) => this.#look(running)))
      if (signal.aborted) return
      if (this.#missing === 'outcome' && looks + 1 >= LOOKS_FOR_OUTCOME) this.#report(this.#unmatchedEnd())
      if (!this.#search && this.#missing !== 'outcome') return
    }
  }

  /** How a turn ended whose signals matched no new turn of the conversation. */
  #unmatchedEnd(): Report {
    const state = this.#following?.state
    // An interruption has no time, and is believed only now, since an error may be written after it.
    if (state?.turn?.outcome === 'interrupted') return { type: 'report', state: 'idle' }
    // On a busy machine the signals can come long after the turn that the last Enter began.
    const isLate = state?.turn && state.turn.outcome !== 'running' && (state.turn.startedAt ?? 0) >= this.#enterAt
    return isLate ? reportOf(state) : { type: 'report', state: 'done' }
  }

  async #look(running: RunningAgent): Promise<void> {
    const { dialect, services } = this.#agent
    const search = this.#search
    const found = search ? await dialect.findConversation?.(running) : undefined
    if (this.#stopped.signal.aborted || search !== this.#search) return
    // It has none between two conversations too, so the search goes on.
    if (found) this.#search = null
    if (found !== undefined) this.#apply({ conversation: found })
    if (this.#id === null) return
    const conversation = { agent: this.agentId, account: running.account, id: this.#id }
    const following = (this.#following ??= services.conversations.follow(conversation, (state) => this.#read(state)))
    await following.refresh()
    if (following === this.#following && !this.#stopped.signal.aborted) this.#read(following.state)
  }

  /** Adds what the conversation says to what the agent has signalled. */
  #read(state: ConversationState | null): void {
    this.#apply({ isSaved: Boolean(state?.updatedAt) })
    const { status } = this.#agent.link.now()
    if (!state?.turn) return
    const { outcome, startedAt } = state.turn
    const isUnsignalled = status.state === null && (this.#turn?.began ?? 0) < this.#enterAt
    // On a busy machine a short turn can pass between two drawings, and so with no signal.
    if (isUnsignalled && outcome !== 'running' && startedAt !== null && startedAt >= this.#enterAt) {
      this.#turn = { began: startedAt, conversation: this.#id, earlierEnd: null }
      this.#missing = 'outcome'
    }
    if (!this.#turn || !this.#missing) return
    const endedAt = state.turn.outcome === 'running' ? Infinity : (state.turn.endedAt ?? 0)
    // An earlier turn says nothing of this one.
    if (endedAt < this.#turn.began - SIGNAL_DELAY_MS || endedAt === this.#turn.earlierEnd) return
    const report = reportOf(state)
    const addsMessage = report.state === status.state && report.message && report.message !== status.message
    if (!(this.#missing === 'outcome' ? endedAt < Infinity : addsMessage)) return
    if (endedAt < Infinity) this.#reportedEnd = endedAt
    this.#report(report)
  }

  #report(report: Report): void {
    this.#missing = 'message'
    this.#isReporting = true
    try {
      this.#agent.link.tell(report)
    } finally {
      this.#isReporting = false
    }
  }

  /** By its real path, as History names it. */
  async #findAccount(): Promise<Account> {
    const { dialect, link } = this.#agent
    const { hostId, path } = await dialect.reader.accountOf(link.host, await this.#agent.environment())
    return { hostId, path: await link.host.realPath(path).catch(() => path) }
  }

  /** Runs a step that reads from outside, unless the agent has gone. A failure costs only that step. */
  async #withAgent(signal: AbortSignal, step: (running: RunningAgent) => Promise<void>): Promise<void> {
    const { link, services } = this.#agent
    try {
      if (signal.aborted || !link.now().process) return
      this.#account ??= await this.#findAccount()
      const { process } = link.now()
      if (signal.aborted || !process) return
      await step({
        ...this.#agent,
        ...(this.#search ?? { since: this.#enterAt, isForTurn: false }),
        process,
        account: this.#account,
        conversation: this.#id,
        turn: this.#turn,
        shows: (id) => this.#isShown && id === this.#id,
        signal: this.#stopped.signal,
      })
    } catch (error) {
      if (!this.#stopped.signal.aborted && !services.run.children.closed)
        services.run.log(`Could not follow the conversation of ${this.label}`, error)
    }
  }
}
