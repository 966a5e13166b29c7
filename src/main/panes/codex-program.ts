import type { PaneSpec, PaneView } from '../../shared/panes.ts'
import type { Exit } from '../../shared/processes.ts'
import type { Failure } from '../../shared/start-failures.ts'
import { failureInOutput } from '../codex/failure.ts'
import type { Host } from '../hosts/host.ts'
import { codexCommand } from '../recovery/codex-command.ts'
import { conversationPrefixIn, resolveConversation } from '../recovery/conversation-id.ts'
import { explain } from '../recovery/explain.ts'
import type { StandBy } from '../recovery/stand-by/records.ts'
import { approachGate, type Gate } from '../recovery/start-gate.ts'
import type { PaneServices } from './pane-services.ts'
import type { Launch, Preparation, Program } from './program.ts'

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
  #chooseStandBy: (() => void) | null = null
  #started = false
  #launchedAt = 0

  constructor(spec: CodexSpec, conversation: string | null, host: Host, services: PaneServices, changed: () => void) {
    this.#spec = spec
    this.conversation = conversation
    this.#host = host
    this.#services = services
    this.#changed = changed
  }

  get standByView(): PaneView['standBy'] {
    const supervisor = this.#standBy && this.#gate?.supervisor
    return supervisor ? { index: supervisor.status, canMove: supervisor.isOpen } : null
  }

  /** The user's choice, on the waiting card. */
  startNow(): void {
    this.#chooseStandBy?.()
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
    const launch = await this.#launch(preparation)
    this.#started = false
    this.#launchedAt = performance.now()
    return launch
  }

  async #launch(preparation: Preparation): Promise<Launch> {
    const { homes, recovery, standBys, settings } = this.#services
    const { cwd } = preparation
    const home = await homes.locate(this.#spec.homeId, this.#host)
    if (home.host !== this.#host) throw new Error(`The home ${home.path} and this workspace are on different systems.`)
    if (this.#spec.start === 'login') {
      // Signing in never opens the index.
      return { command: { file: await recovery.findCodex(home), args: ['login'], cwd, env: home.env } }
    }

    const gate = (this.#gate = await approachGate(recovery, home, { retry: true }))
    if (gate.supervisor.isOpen || (await this.#wait(gate, preparation)) === 'open') {
      const args = await this.#resumeArguments(gate, preparation)
      return { command: codexCommand(gate, { args, cwd, sharedDaemon: settings().sharedDaemon, pane: true }) }
    }
    preparation.show({ kind: 'starting' })
    const standBy = (this.#standBy = await standBys.create(gate))
    this.conversation = null
    return { command: codexCommand(gate, { args: [], cwd, standBy, pane: true }), standBy: standBy.id }
  }

  async finish(exit: Exit | null, output: () => string): Promise<Failure | null> {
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
    const failure = await explain(
      failureInOutput(output().slice(-LAST_WORDS_CHARACTERS)),
      gate.home,
      gate.supervisor.status.verdict,
    )
    // The retry then meets the gate, whose card offers the rebuild.
    if (failure.kind === 'damaged') await gate.supervisor.verify()
    return failure.kind === 'exits' ? null : failure
  }

  async #wait(gate: Gate, { signal, show }: Preparation): Promise<'open' | 'stand-by'> {
    const { supervisor } = gate
    const showCard = (): void => show({ kind: 'waiting', index: supervisor.status })
    let chosen = false
    this.#chooseStandBy = () => {
      chosen = true
      supervisor.emit('change')
    }
    supervisor.on('change', showCard)
    showCard()
    try {
      await supervisor.until(() => supervisor.isOpen || chosen, signal)
      return supervisor.isOpen ? 'open' : 'stand-by'
    } finally {
      supervisor.off('change', showCard)
      this.#chooseStandBy = null
    }
  }

  /** Never `--last`: with several panes, that is another pane's conversation. */
  async #resumeArguments({ home }: Gate, { signal, show }: Preparation): Promise<string[]> {
    if (this.conversation === null) return this.#spec.start === 'pick' ? ['resume'] : []
    const { standBys } = this.#services
    show({ kind: 'handing-back' })
    // A conversation that was born on a stand-by is known to the real index only once it has been handed back.
    await standBys.handBack(home, signal)
    const id =
      this.conversation.length < ID_CHARACTERS ? await resolveConversation(home, this.conversation) : this.conversation
    this.conversation = id && (await standBys.resumable(home, id, signal))
    return this.conversation ? ['resume', this.conversation] : []
  }
}
