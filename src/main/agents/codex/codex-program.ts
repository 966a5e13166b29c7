import { messageOf } from '../../../shared/errors.ts'
import { isInterrupted } from '../../../shared/index-status.ts'
import type { PanePhase, PaneSpec, PaneView } from '../../../shared/panes.ts'
import type { Exit } from '../../../shared/processes.ts'
import { waitText } from '../../../shared/words/stand-by.ts'
import type { Host } from '../../hosts/host.ts'
import { resumedIn } from '../../codex/codex-arguments.ts'
import { codexCommand } from '../../recovery/codex-command.ts'
import { conversationPrefixIn, resolveConversation } from './conversation-id.ts'
import type { StandBy } from '../../recovery/stand-by/records.ts'
import { findConversation } from '../../recovery/stand-by/resume.ts'
import type { OnWait } from '../../recovery/stand-by/waits.ts'
import { approachGate, type Gate } from '../../recovery/start-gate.ts'
import { explainEarlyExit } from './failed-start.ts'
import type { PaneServices } from '../../panes/pane-services.ts'
import type { Launch, Preparation, Program } from '../../panes/program.ts'

/** A failed start ends with its cause. Anything before that may be a conversation. */
const LAST_WORDS_CHARACTERS = 2000

/** Codex gives a start up after 30 s. With its shared daemon, no title shows that it got further. */
const LONGEST_START_MS = 60_000

/** A UUID. */
const ID_CHARACTERS = 36

type CodexSpec = PaneSpec & { kind: 'codex' }

/** Codex in a pane: through the gate or onto a stand-by, and back into its own conversation at the next start. */
export class CodexProgram implements Program {
  /** The conversation's id, or the part of it that the title shows, until Codex has saved the rest. */
  conversation: string | null
  readonly #spec: CodexSpec
  readonly #host: Host
  readonly #services: PaneServices
  readonly #changed: () => void
  #gate: Gate | null = null
  #standBy: StandBy | null = null
  #wantsStandBy = false
  #started = false
  #launchedAt = 0

  constructor(spec: CodexSpec, conversation: string | null, host: Host, services: PaneServices, changed: () => void) {
    this.#spec = spec
    this.conversation = conversation ?? resumedIn(spec.resume ?? [])
    this.#host = host
    this.#services = services
    this.#changed = changed
  }

  get standByView(): PaneView['standBy'] {
    const supervisor = this.#standBy && this.#gate?.supervisor
    return supervisor ? { index: supervisor.status, canMove: supervisor.isOpen } : null
  }

  /** The user's choice not to wait for the index, for the start that is under way. */
  startNow(): void {
    this.#wantsStandBy = true
    this.#gate?.supervisor.emit('change')
  }

  sawTitle(title: string): void {
    const prefix = conversationPrefixIn(title)
    if (prefix === null) return
    this.#started = true
    if (this.conversation?.startsWith(prefix)) return
    this.conversation = prefix
    this.#changed()
  }

  async prepare(preparation: Preparation): Promise<Launch> {
    const launch = await this.#launch(preparation).finally(() => (this.#wantsStandBy = false))
    this.#started = false
    this.#launchedAt = performance.now()
    return launch
  }

  async #launch(preparation: Preparation): Promise<Launch> {
    const { homes, recovery, settings } = this.#services
    const { cwd } = preparation
    const home = await homes.locate(this.#spec.homeId, this.#host, cwd)
    if (home.host !== this.#host) throw new Error(`The home ${home.path} and this workspace are on different systems.`)
    if (this.#spec.start === 'login') {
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

  async finish(exit: Exit | null, output: () => string, show: Preparation['show']): Promise<PanePhase | null> {
    const gate = this.#gate
    const standBy = this.#standBy
    this.#gate = this.#standBy = null
    if (!gate) return null
    if (standBy) {
      const { standBys, recovery } = this.#services
      const report = (error: unknown): void => recovery.run.log('Could not hand back', error)
      if (this.conversation)
        this.conversation = (await resolveConversation(gate.home, this.conversation, standBy).catch(report)) ?? null
      await standBys.release(standBy).catch(report)
      void standBys.handBack(gate.home).catch(report)
    }
    if (!exit?.code || this.#started || performance.now() - this.#launchedAt > LONGEST_START_MS) return null
    const lastWords = output().slice(-LAST_WORDS_CHARACTERS)
    return explainEarlyExit({ gate, lastWords, resumed: this.conversation, show }, this.#services)
  }

  async #wait(gate: Gate, { signal, show }: Preparation, refusal: string | null): Promise<'open' | 'stand-by'> {
    const { supervisor } = gate
    if (supervisor.isOpen) return 'open'
    const resumes = await this.#hasSavedConversation(gate)
    const showCard = (): void => show({ kind: 'waiting', index: supervisor.status, resumes, refusal })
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

  /** A pane learns an id as Codex starts, and nothing is saved under it before the first turn. */
  async #hasSavedConversation({ home }: Gate): Promise<boolean> {
    if (this.conversation === null) return false
    const found = findConversation(this.#services.recovery.run, home, this.conversation)
    return found.then(Boolean, () => true)
  }

  async #onStandBy(gate: Gate, { cwd, show }: Preparation): Promise<Launch> {
    const { standBys } = this.#services
    show({ kind: 'starting' })
    const { standBy, id } = this.conversation
      ? await standBys.createToResume(gate, this.conversation)
      : { standBy: await standBys.create(gate), id: null }
    this.#standBy = standBy
    this.conversation = id
    return {
      command: codexCommand(gate, { args: this.#argumentsFor(id), cwd, standBy, pane: true }),
      standBy: standBy.id,
    }
  }

  async #resumeArguments({ home }: Gate, { signal, show }: Preparation): Promise<string[]> {
    if (this.conversation === null) return this.#spec.start === 'pick' ? ['resume'] : []
    const { standBys } = this.#services
    const onWait: OnWait = (wait) => show({ kind: 'handing-back', waitsFor: waitText(wait) })
    show({ kind: 'handing-back', waitsFor: null })
    // A conversation that was born on a stand-by is known to the real index only once it has been handed back.
    await standBys.handBack(home, signal, onWait)
    const id =
      this.conversation.length < ID_CHARACTERS ? await resolveConversation(home, this.conversation) : this.conversation
    this.conversation = id && (await standBys.resumable(home, id, signal, onWait))
    return this.#argumentsFor(this.conversation)
  }

  /** Never `--last`: with several panes, that is another pane's conversation. */
  #argumentsFor(id: string | null): string[] {
    if (id === null) return []
    const { resume = [] } = this.#spec
    return resume.includes(id) ? resume : ['resume', id]
  }
}
