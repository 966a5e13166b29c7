import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import { SYSTEM_HOME_ID } from '../../../shared/codex/homes.ts'
import { CODEX_AGENT, codexBanner, codexCard, codexCardIn, type CodexOptions } from '../../../shared/codex/panes.ts'
import type { Account, ConversationRef } from '../../../shared/conversations.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Banner, Card, PaneAction } from '../../../shared/panes.ts'
import { FLAG_LOSSES, withoutFlagNote } from '../../../shared/words/agents.ts'
import type { WatchedHome } from '../../codex/accounts/watched-home.ts'
import { adviceFor } from '../../codex/doctor/advice.ts'
import { resumedIn } from '../../codex/home/codex-arguments.ts'
import type { Home } from '../../codex/home/home.ts'
import { signInEnvironment } from '../../codex/home/sign-in.ts'
import { codexCommand } from '../../codex/recovery/codex-command.ts'
import { approachGate, type Gate } from '../../codex/recovery/start-gate.ts'
import type { StandBy } from '../../codex/stand-by/records.ts'
import type { Launch, Outcome, PaneLink, Preparation, Program } from '../../panes/program.ts'
import { earlyExitText } from '../early-exit.ts'
import type { ChosenStart, PaneStart } from '../options/pane-start.ts'
import { withVariables } from '../options/stored-start.ts'
import type { CodexServices } from './codex-services.ts'
import { CodexTracker } from './codex-tracker.ts'
import { conversationPrefixIn } from './conversation-id.ts'
import { keepTurnsInHome } from './copied-home-guard.ts'
import { cardOfError, explainEarlyExit } from './failed-start.ts'
import { codexActionIn } from './pane-actions.ts'
import { PaneConversation } from './pane-conversation.ts'
import { locatePaneHome, otherVariables } from './pane-home.ts'
import { Retries } from './retries.ts'
import { listedHomeOf } from './usage-limit.ts'

/** Codex gives a start up after 30 s. With its shared daemon, no title shows that it got further. */
const LONGEST_START_MS = 60_000

/** A card drops the keys that were typed ahead, so a check gets one only once it is unusually slow. */
const SLOW_CHECK_MS = 5000

/** A complaint about one of the settings that make Codex signal. */
const SIGNAL_SETTING = /\btui\.(terminal_title|notification\w*)/

export const CODEX_ICON = 'M12 2l9 5v10l-9 5l-9-5V7zM8 9l3 3l-3 3M13 15h3'

/** Codex in a pane: through the gate or onto a stand-by, and back into its own conversation at the next start. */
export class CodexProgram implements Program {
  readonly agentId = CODEX_AGENT
  readonly redrawsOnResume = true
  readonly icon = CODEX_ICON
  readonly #conversation: PaneConversation
  readonly #options: CodexOptions
  readonly #link: PaneLink
  readonly #services: CodexServices
  readonly #retries: Retries
  readonly #start: PaneStart
  #chosen: ChosenStart = { arguments: [], variables: {}, choosesConversation: false }
  /** Its home, once a start has located that. */
  #account: Account | null = null
  #tracker: CodexTracker | null = null
  #gate: Gate | null = null
  #standBy: StandBy | null = null
  #wantsStandBy = false
  #started = false
  #asksForSignals = true
  #note: Banner | null = null

  constructor(
    options: CodexOptions,
    start: PaneStart,
    conversation: string | null,
    link: PaneLink,
    services: CodexServices,
  ) {
    this.#options = options
    this.#start = start
    const resumed = conversation ?? resumedIn(options.resumeArguments ?? [])
    this.#conversation = new PaneConversation(resumed, services, link.changed)
    this.#link = link
    this.#services = services
    this.#retries = new Retries(link.host, services)
  }

  get resume(): string | null {
    return this.#conversation.id
  }

  get topic(): string | null {
    return this.#conversation.name
  }

  get conversation(): ConversationRef | null {
    const { id, wasSaved } = this.#conversation
    const account = this.#account
    return id && wasSaved && account ? { agent: CODEX_AGENT, account, id } : null
  }

  get inherited(): unknown {
    return this.#start.inherited
  }

  get profileId(): string | undefined {
    return this.#start.profileId
  }

  get showsWork(): boolean {
    return this.#started
  }

  get startsWhenRestored(): boolean {
    return this.#options.start !== 'login'
  }

  get banners(): Banner[] {
    const supervisor = this.#standBy && this.#gate?.supervisor
    const standBy: Banner[] = supervisor
      ? [codexBanner({ kind: 'stand-by', index: supervisor.status, canMove: supervisor.isOpen })]
      : []
    // The limit is the account's, so every pane on the home shows it.
    const limit = this.#options.start !== 'login' && this.#listedHome?.usageLimit
    return [
      ...(limit ? [codexBanner({ kind: 'usage-limit', ...limit })] : []),
      ...standBy,
      ...(this.#note ? [this.#note] : []),
    ]
  }

  /** Names the home. */
  title(): string {
    if (this.#start.profileName) return this.#start.profileName
    const { homeId, start } = this.#options
    const kind = start === 'login' ? 'Codex sign-in' : 'Codex'
    if (homeId === SYSTEM_HOME_ID) return kind
    const { names, removed } = this.#services.homes
    return `${kind} on ${[...names, ...removed].find(({ id }) => id === homeId)?.name ?? 'a removed home'}`
  }

  act(action: PaneAction): void {
    this.#start.act(action)
    if (action.type === 'start-anew') this.#conversation.id = this.#conversation.name = null
    if (action.type === 'dismiss-note') {
      this.#note = null
      this.#link.changed()
    }
    if (codexActionIn(action)?.type !== 'start-now') return
    this.#wantsStandBy = true
    this.#gate?.supervisor.emit('change')
  }

  translate(event: AgentEvent, status: AgentStatus): AgentEvent | undefined {
    if (event.type === 'title' && conversationPrefixIn(event.text)) this.#started = true
    return this.#tracker?.translate(event, status)
  }

  async prepare(preparation: Preparation): Promise<Launch> {
    this.#retries.noteStart()
    this.#chosen = await this.#start.choose(preparation, this.#conversation.id !== null)
    const launch = await this.#launch(preparation).finally(() => (this.#wantsStandBy = false))
    launch.command.env = withVariables(this.#link.host, launch.command.env, otherVariables(this.#chosen))
    this.#started = false
    if (this.#gate && this.#account) this.#tracker = this.#track(this.#account)
    // Without `--`, Codex would take a prompt such as "login" for a command.
    if (preparation.prompt !== null) launch.command.args.push('--', preparation.prompt)
    return launch
  }

  async finish(outcome: Outcome, show: Preparation['show']): Promise<Card | 'again' | null> {
    const [gate, standBy] = [this.#gate, this.#standBy]
    const hasHadTurn = Boolean(this.#tracker?.main?.ownTurn)
    this.#gate = this.#standBy = null
    this.#tracker?.stop()
    this.#tracker = null
    if (gate && standBy) await this.#conversation.leaveStandBy(gate.home, standBy)
    // The home may be another account's now.
    if (this.#options.start === 'login' && outcome.kind === 'exited' && outcome.exit.code === 0)
      this.#listedHome?.noteUsageLimit(null)
    if (outcome.kind === 'not-started') {
      const card = cardOfError(outcome.error)
      return card
        ? codexCard(this.#retries.plan(card))
        : gate && this.#notResumed(this.#advise(gate, messageOf(outcome.error)))
    }
    if (!gate || outcome.kind !== 'exited' || !outcome.exit.code) return null
    if (this.#started || hasHadTurn || outcome.ageMs > LONGEST_START_MS) return null
    const setting = SIGNAL_SETTING.exec(outcome.lastOutput)?.[0]
    if (setting && this.#asksForSignals) {
      this.#asksForSignals = false
      this.#note = withoutFlagNote('Codex', `-c ${setting}`, FLAG_LOSSES.signals)
      return 'again'
    }
    // If it fails without them too, the fault was not in Tender's settings.
    this.#asksForSignals = true
    this.#note = null
    const earlyExit = { gate, lastWords: outcome.lastOutput, resumed: this.#conversation.id }
    const card = await explainEarlyExit({ ...earlyExit, show }, this.#services)
    if (card) return codexCard(this.#retries.plan(card))
    const cause = earlyExitText('Codex', outcome)
    return this.#notResumed(cause) ?? { kind: 'not-started', cause }
  }

  async untilWorthRetrying(card: Card, signal: AbortSignal): Promise<boolean> {
    const own = codexCardIn(card)
    return own !== null && this.#retries.until(own, signal)
  }

  get #listedHome(): WatchedHome | undefined {
    const [{ homes }, { homeId }] = [this.#services, this.#options]
    const namesOwn = homeId === SYSTEM_HOME_ID && this.#chosen.variables.CODEX_HOME !== undefined
    if (namesOwn) return this.#account ? listedHomeOf(this.#services, this.#account) : undefined
    return homes.has(homeId) ? homes.get(homeId) : undefined
  }

  #track(account: Account): CodexTracker {
    const { conversations, run } = this.#services
    const codex = { account, conversations, startedAt: Date.now(), home: () => this.#listedHome, log: run.log }
    return new CodexTracker(codex, this.#conversation.id, this.#link, () => {
      const main = this.#tracker?.main
      if (main) this.#conversation.follow(main.id, main.topic)
    })
  }

  async #launch(preparation: Preparation): Promise<Launch> {
    const { recovery, settings } = this.#services
    const { cwd } = preparation
    const wanted = { homeId: this.#options.homeId, host: this.#link.host, cwd }
    const home = await locatePaneHome(this.#services, wanted, this.#chosen)
    this.#account = { hostId: home.host.id, path: home.path }
    if (this.#options.start === 'login') {
      // Signing in never opens the index.
      return {
        command: { file: await recovery.findCodex(home), args: ['login'], cwd, env: await signInEnvironment(home) },
      }
    }

    const gate = (this.#gate = await this.#approachGate(home, preparation))
    for (let refusal: string | null = null; (await this.#wait(gate, preparation, refusal)) === 'stand-by';) {
      try {
        return await this.#onStandBy(gate, preparation)
      } catch (error) {
        // The pane goes on waiting, and its card says why it has to.
        refusal = messageOf(error)
      }
    }
    await gate.opened(preparation.signal)
    await keepTurnsInHome(gate, this.#services, preparation)
    const args =
      this.#conversation.id === null
        ? this.#firstArguments()
        : this.#argumentsFor(await this.#conversation.moveToHome(gate.home, preparation))
    const { sharedDaemon } = settings()
    return { command: codexCommand(gate, { args, cwd, sharedDaemon, pane: this.#asksForSignals }) }
  }

  async #approachGate(home: Home, { show }: Preparation): Promise<Gate> {
    const slow = setTimeout(() => show(codexCard({ kind: 'checking-index' })), SLOW_CHECK_MS)
    const gate = await approachGate(this.#services.recovery, home, { retry: true }).finally(() => clearTimeout(slow))
    if (gate.supervisor.isOpen) show(null)
    return gate
  }

  #advise({ home }: Gate, text: string): string {
    return adviceFor(this.#services.run, home, text)
  }

  /** Null for a pane that has no conversation. */
  #notResumed(cause: string): Card | null {
    const { id } = this.#conversation
    return id === null ? null : { kind: 'not-resumed', conversation: id, cause }
  }

  async #wait(gate: Gate, { signal, show }: Preparation, lastRefusal: string | null): Promise<'open' | 'stand-by'> {
    const { supervisor } = gate
    if (supervisor.isOpen) return 'open'
    const holding = await this.#conversation.holding(gate.home)
    const cause = holding?.kind === 'in-use' ? holding.refusal : lastRefusal
    const [resumes, refusal] = [holding !== null, cause && this.#advise(gate, cause)]
    // The user has chosen a stand-by for this conversation already, before a restart.
    if (holding?.kind === 'ended' && refusal === null) this.#wantsStandBy = true
    const showCard = (): void =>
      show(codexCard({ kind: 'waiting', index: supervisor.status, homeId: this.#options.homeId, resumes, refusal }))
    // A ready index has only a first start in the way, and that is shorter than making a stand-by.
    const isShort = (): boolean => supervisor.status.verdict.state === 'ready' && !supervisor.status.failure
    const isOver = (): boolean => supervisor.isOpen || (this.#wantsStandBy && !isShort())
    supervisor.on('change', showCard)
    if (!isOver()) showCard()
    try {
      await supervisor.until(isOver, signal)
      return supervisor.isOpen ? 'open' : 'stand-by'
    } finally {
      supervisor.off('change', showCard)
      this.#wantsStandBy = false
    }
  }

  async #onStandBy(gate: Gate, preparation: Preparation): Promise<Launch> {
    const isFirst = this.#conversation.id === null
    const standBy = (this.#standBy = await this.#conversation.moveToStandBy(gate, preparation))
    const args = isFirst ? this.#firstArguments() : this.#argumentsFor(this.#conversation.id)
    const command = codexCommand(gate, { args, cwd: preparation.cwd, standBy, pane: this.#asksForSignals })
    return { command, standBy: standBy.id }
  }

  #firstArguments(): string[] {
    return [...(this.#options.start === 'pick' ? ['resume'] : []), ...this.#chosen.arguments]
  }

  /** The arguments that resume a conversation. Never `--last`: with several panes, that is another pane's conversation. */
  #argumentsFor(id: string | null): string[] {
    if (id === null) return this.#chosen.arguments
    const { resumeArguments: given = [] } = this.#options
    return [...(given.includes(id) ? given : ['resume', id]), ...this.#chosen.arguments]
  }
}
