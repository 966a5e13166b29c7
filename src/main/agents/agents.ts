import { EventEmitter } from 'node:events'
import * as z from 'zod'
import type { ConversationRef } from '../../shared/conversations.ts'
import { messageOf } from '../../shared/errors.ts'
import type { AgentSpec, Offer, PaneSpec } from '../../shared/panes.ts'
import type { Leftover } from '../../shared/processes.ts'
import type { Profile } from '../../shared/settings.ts'
import { AGENT_WORDS } from '../../shared/words/agents.ts'
import type { ConversationReader } from '../conversations/reader.ts'
import type { Environment, Host } from '../hosts/host.ts'
import type { PaneLink, Program, Watcher } from '../panes/program.ts'
import type { SavedPane } from '../panes/saved-pane.ts'
import type { Agent } from './agent.ts'
import type { Retention } from './hand-over.ts'

/** The app's adapters, and which of their programs are installed. */
export class Agents extends EventEmitter<{ change: [] }> {
  readonly #adapters: Agent[]
  readonly #warn: (text: string) => void
  #installed = new Set<string>()

  constructor(adapters: Agent[], warn: (text: string) => void) {
    super()
    this.#adapters = adapters
    this.#warn = warn
  }

  /** What the window offers. */
  get offers(): Offer[] {
    return this.allOffers.flatMap(({ needs, ...offer }) => (!needs || this.#installed.has(needs) ? offer : []))
  }

  async findInstalled(host: Host, env: Environment): Promise<void> {
    const names = this.allOffers.flatMap(({ needs }) => needs ?? [])
    const paths = await Promise.all(names.map((name) => host.which(name, env)))
    this.#installed = new Set(names.filter((_, at) => paths[at]))
    this.emit('change')
  }

  /**
   * The pane that `--agent` opens, with the user's arguments for it. A profile's id comes before an agent with the same
   * id, and its name after both. Throws for a word that nothing, or more than one profile, is called.
   */
  specOf(offerId: string, args: string[] = [], hasPrompt = false): AgentSpec {
    const offers = this.allOffers
    const byId = offers.filter(({ id }) => id === offerId)
    const isNamed = (name: string): boolean => name.localeCompare(offerId.trim(), 'en', { sensitivity: 'accent' }) === 0
    const alike = offers.filter(({ isProfile, label }) => isProfile && isNamed(label))
    const exact = alike.filter(({ label }) => label === offerId)
    const [offer, another] = byId[0]
      ? [byId.findLast(({ isProfile }) => isProfile) ?? byId[0]]
      : exact[0]
        ? exact
        : alike
    if (another)
      throw new Error(
        `More than one profile is called "${offerId}". Give its id: ${alike.map(({ id }) => id).join(', ')}.`,
      )
    if (!offer) {
      const names = offers.flatMap(({ id, label, isProfile }) => (isProfile ? label : (id ?? [])))
      throw new Error(`There is no agent "${offerId}". There are: ${names.join(', ')}.`)
    }
    if (args.length === 0) return offer.spec
    const { adapter, options } = this.check(offer.spec)
    if (!adapter.withArguments) throw new Error(AGENT_WORDS.noOptions(offer.label))
    return { ...offer.spec, options: adapter.withArguments(options, args, hasPrompt) }
  }

  /** No adapter offers a profile whose agent is misspelt, so it would be missing with no word of why. */
  problemsOf(profiles: Profile[]): string[] {
    const ids = this.#adapters.flatMap((adapter) => (adapter.onAccount ? adapter.id : []))
    return profiles.flatMap(({ name, agent }) =>
      agent && !ids.includes(agent)
        ? `The profile "${name}" is not offered, since there is no agent "${agent}". There are: ${ids.join(', ')}.`
        : [],
    )
  }

  /** The pane for a new conversation on an account, which is a folder of the host's. */
  async onAccount(agent: string, account: string, host: Host): Promise<AgentSpec> {
    const options = await this.#adapters.find(({ id }) => id === agent)?.onAccount?.(account, host)
    if (!options) throw new Error(`This Tender cannot start "${agent}" on an account.`)
    return { kind: 'agent', agent, options }
  }

  /** What `openPane` needs to resume a conversation on its own account. `host` is the workspace's. */
  async resuming({ agent, account, id }: ConversationRef, host: Host): Promise<{ spec: AgentSpec; resume: string }> {
    if (account.hostId !== host.id) throw new Error(`${account.path} and this workspace are on different systems.`)
    const spec = await this.onAccount(agent, account.path, host)
    if (!this.check(spec).adapter.resumeSchema?.safeParse(id).success)
      throw new Error(`${agent} cannot resume "${id}".`)
    return { spec, resume: id }
  }

  /** A stored spec without the secrets that an earlier release copied into it from the settings. */
  withoutSecrets(spec: PaneSpec): PaneSpec {
    const clean = (given: AgentSpec): AgentSpec => {
      const adapter = this.#adapters.find(({ id }) => id === given.agent)
      const options = adapter?.optionsSchema.safeParse(given.options).data
      return options && adapter?.withoutSecrets ? { ...given, options: adapter.withoutSecrets(options) } : given
    }
    if (spec.kind === 'set-up' && spec.next) return { ...spec, next: { ...spec.next, spec: clean(spec.next.spec) } }
    return spec.kind === 'agent' ? clean(spec) : spec
  }

  /** Throws unless there is such an adapter, and it accepts the options. */
  check({ agent, options }: AgentSpec): { adapter: Agent; options: Record<string, unknown> } {
    const adapter = this.#adapters.find(({ id }) => id === agent)
    if (!adapter) throw new Error(`This Tender has no agent "${agent}".`)
    const checked = adapter.optionsSchema.safeParse(options)
    if (!checked.success) throw new Error(`The options for ${agent} are wrong. ${z.prettifyError(checked.error)}`)
    return { adapter, options: checked.data }
  }

  /** Makes a pane's program. If its spec is not valid, the program fails at each start, and keeps what was stored. */
  program(spec: AgentSpec, resume: unknown, link: PaneLink): Program {
    try {
      const { adapter, options } = this.check(spec)
      const checked = resume === null ? null : adapter.resumeSchema?.safeParse(resume)
      if (checked?.success === false)
        this.#warn(`A pane of ${spec.agent} starts anew, since ${JSON.stringify(resume)} names no conversation.`)
      return adapter.program(options, checked?.data ?? null, link)
    } catch (error) {
      const prepare = (): Promise<never> => Promise.reject(new Error(messageOf(error)))
      return { agentId: spec.agent, resume, startsWhenRestored: true, title: () => spec.agent, prepare }
    }
  }

  watchers({ spec, guest }: SavedPane, link: PaneLink): Watcher[] {
    return this.#adapters.flatMap((adapter) => {
      const earlier = guest?.agent === adapter.id ? adapter.resumeSchema?.safeParse(guest.resume).data : null
      return adapter.watch?.(spec, link, earlier ?? null, guest?.start) ?? []
    })
  }

  get readers(): ConversationReader[] {
    return this.#adapters.flatMap(({ reader }) => reader ?? [])
  }

  handOverOf(agent: string): Agent['handOver'] {
    return this.#adapters.find(({ id }) => id === agent)?.handOver
  }

  retentionOf(agent: string): Retention | undefined {
    return this.#adapters.find(({ id }) => id === agent)?.retention
  }

  /** What an adapter knows of a detached process. */
  async recognise(leftover: Leftover): Promise<Leftover['known']> {
    const answers = await Promise.all(this.#adapters.map(async (adapter) => adapter.recognise?.(leftover)))
    return answers.find(Boolean)
  }

  /** Also those whose program is not installed. */
  get allOffers(): (Offer & { needs?: string })[] {
    return this.#adapters.flatMap((adapter) =>
      adapter.offers().map(({ id = null, label, detail = null, options, needs, isProfile = false }) => ({
        id,
        label,
        detail,
        needs,
        isProfile,
        icon: adapter.icon ?? null,
        isFound: needs !== undefined,
        spec: { kind: 'agent', agent: adapter.id, options },
      })),
    )
  }
}
