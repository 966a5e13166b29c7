import { randomUUID } from 'node:crypto'
import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import type { Banner, Card, PaneAction } from '../../../shared/panes.ts'
import { FLAG_LOSSES, withoutFlagNote } from '../../../shared/words/agents.ts'
import type { Environment } from '../../hosts/host.ts'
import { findCommand } from '../../panes/plain-programs.ts'
import type { Launch, Outcome, Preparation, Program, PromptBox } from '../../panes/program.ts'
import { earlyExitText, rejects } from '../early-exit.ts'
import { type AgentInPane, ConversationTracker } from './conversation-tracker.ts'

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
  readonly #agent: AgentInPane
  readonly #rejected = new Set<string>()
  /** The options of the last start that the agent can do without, and what would be lost with each. */
  #optional = new Map<string, string>()
  #tracker: ConversationTracker

  constructor(agent: AgentInPane, conversation: string | null) {
    const { dialect } = agent
    this.agentId = dialect.id
    this.icon = dialect.icon
    this.promptBox = { agentId: dialect.id, isShown: dialect.showsPrompt }
    this.#agent = agent
    this.#tracker = new ConversationTracker(this.#agent, { conversation, isSaved: true })
  }

  get resume(): string | null {
    return this.#tracker.resumable
  }

  get topic(): string | null {
    return this.#tracker.topic
  }

  get isLoading(): boolean {
    return !this.#tracker.hasSignalled
  }

  title(): string {
    return this.#agent.dialect.label
  }

  async variables(env: Environment): Promise<Environment> {
    return (await this.#agent.dialect.variables?.(env, this.#agent.link.host)) ?? {}
  }

  translate(event: AgentEvent, status: AgentStatus): AgentEvent | undefined {
    return this.#tracker.translate(event, status)
  }

  act({ type }: PaneAction): void {
    if (type === 'dismiss-note') this.banners = []
    else if (type === 'start-anew') this.#tracker = new ConversationTracker(this.#agent)
    else return
    this.#agent.link.changed()
  }

  async prepare({ cwd, prompt }: Preparation): Promise<Launch> {
    const { id, idFlag, resumeFlag, promptFlag } = this.#agent.dialect
    const { resume } = this
    const { host } = this.#agent.link
    const words = resume ? [id, resumeFlag, resume] : [id]
    let conversation = resume
    this.#optional = new Map()
    if (!resume && idFlag && !this.#rejected.has(idFlag)) {
      words.push(idFlag, (conversation = randomUUID()))
      this.#optional.set(idFlag, FLAG_LOSSES.conversation)
    }
    if (prompt !== null && !resume && !promptFlag) {
      // Claude Code takes one word for a command of its own even after `--`, unless a space follows it.
      words.push('--', /\s/.test(prompt) ? prompt : `${prompt} `)
    } else if (prompt !== null && !resume && promptFlag && !this.#rejected.has(promptFlag)) {
      words.push(`${promptFlag}=${prompt}`)
      this.#optional.set(promptFlag, FLAG_LOSSES.prompt(prompt))
    }
    const command = await findCommand(host, words, cwd, await this.#agent.services.loginEnvironment(host))
    this.#tracker = new ConversationTracker(this.#agent, { conversation, isSaved: resume !== null })
    return { command }
  }

  async finish(outcome: Outcome): Promise<Card | 'again' | null> {
    const { label } = this.#agent.dialect
    this.#tracker.stop()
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
