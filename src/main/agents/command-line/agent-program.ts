import { randomUUID } from 'node:crypto'
import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import type { ConversationRef } from '../../../shared/conversations.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Banner, Card, PaneAction } from '../../../shared/panes.ts'
import { FLAG_LOSSES, unsentPromptNote, withoutFlagNote } from '../../../shared/words/agents.ts'
import type { Environment } from '../../hosts/host.ts'
import { findCommand } from '../../panes/plain-programs.ts'
import type { Launch, Outcome, Preparation, Program, PromptBox } from '../../panes/program.ts'
import { earlyExitText, rejects } from '../early-exit.ts'
import type { PaneStart } from '../options/pane-start.ts'
import { splitPromptOff } from '../options/start-syntax.ts'
import { withVariables } from '../options/stored-start.ts'
import { ConversationTracker } from './conversation-tracker.ts'
import { type AgentInPane, promptBoxFor } from './dialect.ts'

/** An exit later than this is no failed start, even without a signal: the user may have turned the agent's signals off. */
const LONGEST_START_MS = 30_000

/** An agent in a pane of its own, which goes back into the same conversation at each start. */
export class AgentProgram implements Program {
  readonly startsWhenRestored = true
  readonly redrawsOnResume = true
  readonly agentId: string
  readonly icon: string
  readonly promptBox: PromptBox
  banners: Banner[] = []
  isTypingFirstPrompt = false
  readonly #agent: AgentInPane
  readonly #start: PaneStart
  /** The variables of the last start. */
  #env: Environment = {}
  readonly #rejected = new Set<string>()
  /** The options of the last start that the agent can do without, and what would be lost with each. */
  #optional = new Map<string, string>()
  #tracker: ConversationTracker
  /** Ends the typing of the first prompt. */
  #typing = new AbortController()

  constructor(agent: Omit<AgentInPane, 'environment'>, start: PaneStart, conversation: string | null) {
    const { dialect } = agent
    this.agentId = dialect.id
    this.icon = dialect.icon
    this.promptBox = {
      ...promptBoxFor(dialect),
      isShown: (screen) => !this.#tracker.isLoadingConversation && dialect.showsPrompt(screen),
    }
    this.#agent = { ...agent, environment: async () => this.#env }
    this.#start = start
    this.#tracker = new ConversationTracker(this.#agent, { conversation, isSaved: true })
  }

  get resume(): string | null {
    return this.#tracker.resumable
  }

  get inherited(): unknown {
    return this.#start.inherited
  }

  get profileId(): string | undefined {
    return this.#start.profileId
  }

  get topic(): string | null {
    return this.#tracker.topic
  }

  get conversation(): ConversationRef | null {
    return this.#tracker.conversation
  }

  get backgroundWork(): string[] {
    return this.#tracker.backgroundWork
  }

  get isLoading(): boolean {
    return !this.#tracker.hasSignalled || this.#tracker.isLoadingConversation
  }

  title(): string {
    return this.#start.profileName ?? this.#agent.dialect.label
  }

  async variables(env: Environment): Promise<Environment> {
    return (await this.#agent.dialect.variables?.(env, this.#agent.link.host)) ?? {}
  }

  translate(event: AgentEvent, status: AgentStatus): AgentEvent | undefined {
    return this.#tracker.translate(event, status)
  }

  act(action: PaneAction): void {
    const { type } = action
    this.#start.act(action)
    if (type === 'dismiss-note') this.banners = []
    else if (type === 'start-anew') this.#tracker = new ConversationTracker(this.#agent)
    else return
    this.#agent.link.changed()
  }

  async prepare(preparation: Preparation): Promise<Launch> {
    const { cwd } = preparation
    const { id, idFlag, resumeFlag, promptFlag, isPromptTyped, syntax } = this.#agent.dialect
    const { resume } = this
    const { host } = this.#agent.link
    const chosen = await this.#start.choose(preparation, resume !== null)
    const given = isPromptTyped ? splitPromptOff(chosen.arguments, syntax) : { args: chosen.arguments, prompt: null }
    const prompt = preparation.prompt ?? given.prompt
    const words = [id, ...given.args, ...(resume ? [resumeFlag, resume] : [])]
    let conversation = resume
    this.#optional = new Map()
    if (!resume && !chosen.choosesConversation && idFlag && !this.#rejected.has(idFlag)) {
      // Ahead of the user's arguments, which may hold a `--`.
      words.splice(1, 0, idFlag, (conversation = randomUUID()))
      this.#optional.set(idFlag, FLAG_LOSSES.conversation)
    }
    if (prompt !== null && !resume && !promptFlag && !isPromptTyped) {
      // Claude Code takes one word for a command of its own even after `--`, unless a space follows it.
      words.push('--', /\s/.test(prompt) ? prompt : `${prompt} `)
    } else if (prompt !== null && !resume && promptFlag && !this.#rejected.has(promptFlag)) {
      words.push(`${promptFlag}=${prompt}`)
      this.#optional.set(promptFlag, FLAG_LOSSES.prompt(prompt))
    }
    this.#env = withVariables(host, await this.#agent.services.loginEnvironment(host), chosen.variables)
    const command = await findCommand(host, words, cwd, this.#env)
    this.#tracker = new ConversationTracker(this.#agent, { conversation, isSaved: resume !== null })
    if (prompt !== null && !resume && isPromptTyped) void this.#typePrompt(prompt)
    return { command }
  }

  async #typePrompt(prompt: string): Promise<void> {
    const { signal } = (this.#typing = new AbortController())
    this.isTypingFirstPrompt = true
    try {
      await this.#agent.link.deliver(prompt, signal)
    } catch (error) {
      if (signal.aborted && !this.#tracker.hasSignalled) return
      this.banners = [unsentPromptNote(prompt, signal.aborted ? null : messageOf(error))]
      this.#agent.link.changed()
    } finally {
      this.isTypingFirstPrompt = false
    }
  }

  async finish(outcome: Outcome): Promise<Card | 'again' | null> {
    const { label } = this.#agent.dialect
    this.#tracker.stop()
    this.#typing.abort()
    if (outcome.kind !== 'exited' || this.#tracker.hasSignalled || outcome.ageMs > LONGEST_START_MS) return null
    for (const [flag, loss] of this.#optional) {
      if (!rejects(outcome, flag)) continue
      this.#rejected.add(flag)
      this.banners = [withoutFlagNote(label, flag, loss)]
      return 'again'
    }
    const cause = earlyExitText(label, outcome)
    return this.resume ? { kind: 'not-resumed', conversation: this.resume, cause } : { kind: 'not-started', cause }
  }
}
