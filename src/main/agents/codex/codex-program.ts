import { type AgentEvent, type AgentStatus, nextStatus } from '../../../shared/agent-status.ts'
import { CODEX_AGENT, type CodexOptions } from '../../../shared/codex-panes.ts'
import { messageOf } from '../../../shared/errors.ts'
import { SYSTEM_HOME_ID } from '../../../shared/homes.ts'
import { isInterrupted } from '../../../shared/index-status.ts'
import type { Banner, Card, PaneAction } from '../../../shared/panes.ts'
import { waitText } from '../../../shared/words/stand-by.ts'
import { resumedIn } from '../../codex/codex-arguments.ts'
import type { Launch, Outcome, PaneLink, Preparation, Program } from '../../panes/program.ts'
import { codexCommand } from '../../recovery/codex-command.ts'
import type { StandBy } from '../../recovery/stand-by/records.ts'
import { findConversation } from '../../recovery/stand-by/resume.ts'
import type { OnWait } from '../../recovery/stand-by/waits.ts'
import { approachGate, type Gate } from '../../recovery/start-gate.ts'
import type { CodexServices } from './codex-services.ts'
import { conversationPrefixIn, resolveConversation } from './conversation-id.ts'
import { cardOfError, explainEarlyExit } from './failed-start.ts'
import { Retries } from './retries.ts'

/** Codex gives a start up after 30 s. With its shared daemon, no title shows that it got further. */
const LONGEST_START_MS = 60_000

/** A UUID. */
const ID_CHARACTERS = 36

/** Codex in a pane: through the gate or onto a stand-by, and back into its own conversation at the next start. */
export class CodexProgram implements Program {
  readonly agentId = CODEX_AGENT
  readonly redrawsOnResume = true
  /** The conversation's id, or the part of it that the title shows, until Codex has saved the rest. */
  #conversation: string | null
  readonly #options: CodexOptions
  readonly #link: PaneLink
  readonly #services: CodexServices
  readonly #retries: Retries
  #gate: Gate | null = null
  #standBy: StandBy | null = null
  #wantsStandBy = false
  #started = false
  #launchedAt = 0

  constructor(options: CodexOptions, conversation: string | null, link: PaneLink, services: CodexServices) {
    this.#options = options
    this.#conversation = conversation ?? resumedIn(options.resumeArguments ?? [])
    this.#link = link
    this.#services = services
    this.#retries = new Retries(link.host, services)
  }

  get resume(): string | null {
    return this.#conversation
  }

  get startsWhenRestored(): boolean {
    return this.#options.start !== 'login'
  }

  get banners(): Banner[] {
    const supervisor = this.#standBy && this.#gate?.supervisor
    return supervisor ? [{ kind: 'stand-by', index: supervisor.status, canMove: supervisor.isOpen }] : []
  }

  /** Names the home. Codex's own title is the conversation's id, which is for Tender and not for people. */
  title(): string {
    const { homeId, start } = this.#options
    const kind = start === 'login' ? 'Codex sign-in' : 'Codex'
    if (homeId === SYSTEM_HOME_ID) return kind
    const { names, removed } = this.#services.homes
    return `${kind} on ${[...names, ...removed].find(({ id }) => id === homeId)?.name ?? 'a removed home'}`
  }

  act(action: PaneAction): void {
    if (action.type !== 'start-now') return
    this.#wantsStandBy = true
    this.#gate?.supervisor.emit('change')
  }

  readStatus(status: AgentStatus, event: AgentEvent): AgentStatus {
    const prefix = event.type === 'title' ? conversationPrefixIn(event.text) : null
    this.#started ||= prefix !== null
    if (prefix !== null && !this.#conversation?.startsWith(prefix)) {
      this.#conversation = prefix
      this.#link.changed()
    }
    return nextStatus(status, event)
  }

  async prepare(preparation: Preparation): Promise<Launch> {
    this.#retries.noteStart()
    const launch = await this.#launch(preparation).finally(() => (this.#wantsStandBy = false))
    this.#started = false
    this.#launchedAt = performance.now()
    // Without `--`, Codex would take a prompt such as "login" for a command.
    if (preparation.prompt !== null) launch.command.args.push('--', preparation.prompt)
    return launch
  }

  async finish(outcome: Outcome, show: Preparation['show']): Promise<Card | null> {
    const [gate, standBy] = [this.#gate, this.#standBy]
    this.#gate = this.#standBy = null
    if (gate && standBy) await this.#leaveStandBy(gate, standBy)
    if (outcome.kind === 'not-started') return this.#retries.plan(cardOfError(outcome.error))
    const hasFailed = outcome.kind === 'exited' && Boolean(outcome.exit.code)
    if (!gate || !hasFailed || this.#started || performance.now() - this.#launchedAt > LONGEST_START_MS) return null
    const earlyExit = { gate, lastWords: outcome.lastOutput, resumed: this.#conversation, show }
    return this.#retries.plan(await explainEarlyExit(earlyExit, this.#services))
  }

  untilWorthRetrying(card: Card, signal: AbortSignal): Promise<boolean> {
    return this.#retries.until(card, signal)
  }

  async #launch(preparation: Preparation): Promise<Launch> {
    const { homes, recovery, settings } = this.#services
    const { cwd } = preparation
    const home = await homes.locate(this.#options.homeId, this.#link.host, cwd)
    if (home.host !== this.#link.host)
      throw new Error(`The home ${home.path} and this workspace are on different systems.`)
    if (this.#options.start === 'login') {
      // Signing in never opens the index.
      return { command: { file: await recovery.findCodex(home), args: ['login'], cwd, env: home.env } }
    }

    const gate = (this.#gate = await approachGate(recovery, home, { retry: true }))
    for (let refusal: string | null = null; (await this.#wait(gate, preparation, refusal)) === 'stand-by';) {
      try {
        return await this.#onStandBy(gate, preparation)
      } catch (error) {
        // The pane goes on waiting, and its card says why it has to.
        refusal = messageOf(error)
      }
    }
    await gate.opened(preparation.signal)
    const args = await this.#resumeArguments(gate, preparation)
    return { command: codexCommand(gate, { args, cwd, sharedDaemon: settings().sharedDaemon, pane: true }) }
  }

  async #leaveStandBy({ home }: Gate, standBy: StandBy): Promise<void> {
    const { standBys, recovery } = this.#services
    const report = (error: unknown): void => recovery.run.log('Could not hand back', error)
    if (this.#conversation)
      this.#conversation = (await resolveConversation(home, this.#conversation, standBy).catch(report)) ?? null
    await standBys.release(standBy).catch(report)
    standBys.handBack(home).catch(report)
  }

  async #wait(gate: Gate, { signal, show }: Preparation, refusal: string | null): Promise<'open' | 'stand-by'> {
    const { supervisor } = gate
    if (supervisor.isOpen) return 'open'
    const resumes = await this.#hasSavedConversation(gate)
    const showCard = (): void =>
      show({ kind: 'waiting', index: supervisor.status, homeId: this.#options.homeId, resumes, refusal })
    // A ready index has only a first start in the way, and that is shorter than making a stand-by.
    const isShort = (): boolean => supervisor.status.verdict.state === 'ready' && !supervisor.status.failure
    if (isInterrupted(supervisor.status.verdict)) void this.#services.standBys.prepare(gate)
    supervisor.on('change', showCard)
    showCard()
    try {
      await supervisor.until(() => supervisor.isOpen || (this.#wantsStandBy && !isShort()), signal)
      return supervisor.isOpen ? 'open' : 'stand-by'
    } finally {
      supervisor.off('change', showCard)
      this.#wantsStandBy = false
    }
  }

  /** Whether there is anything to resume. A pane learns an id as Codex starts, and nothing is saved under it before the first turn. */
  async #hasSavedConversation({ home }: Gate): Promise<boolean> {
    if (this.#conversation === null) return false
    const found = findConversation(this.#services.recovery.run, home, this.#conversation)
    return found.then(Boolean, () => true)
  }

  async #onStandBy(gate: Gate, { cwd, show }: Preparation): Promise<Launch> {
    const { standBys } = this.#services
    show(null)
    const { standBy, id } = this.#conversation
      ? await standBys.createToResume(gate, this.#conversation)
      : { standBy: await standBys.create(gate), id: null }
    this.#standBy = standBy
    this.#conversation = id
    return {
      command: codexCommand(gate, { args: this.#argumentsFor(id), cwd, standBy, pane: true }),
      standBy: standBy.id,
    }
  }

  async #resumeArguments({ home }: Gate, { signal, show }: Preparation): Promise<string[]> {
    if (this.#conversation === null) return this.#options.start === 'pick' ? ['resume'] : []
    const { standBys } = this.#services
    const onWait: OnWait = (wait) => show({ kind: 'handing-back', waitsFor: waitText(wait) })
    show({ kind: 'handing-back', waitsFor: null })
    // A conversation that was born on a stand-by is known to the real index only once it has been handed back.
    await standBys.handBack(home, signal, onWait)
    const id =
      this.#conversation.length < ID_CHARACTERS
        ? await resolveConversation(home, this.#conversation)
        : this.#conversation
    this.#conversation = id && (await standBys.resumable(home, id, signal, onWait))
    return this.#argumentsFor(this.#conversation)
  }

  /** The arguments that resume a conversation. Never `--last`: with several panes, that is another pane's conversation. */
  #argumentsFor(id: string | null): string[] {
    if (id === null) return []
    const { resumeArguments: given = [] } = this.#options
    return given.includes(id) ? given : ['resume', id]
  }
}
