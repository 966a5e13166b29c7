import { EventEmitter } from 'node:events'
import * as z from 'zod'
import { messageOf } from '../../shared/errors.ts'
import type { AgentSpec, Offer } from '../../shared/panes.ts'
import type { Leftover } from '../../shared/processes.ts'
import type { Environment, Host } from '../hosts/host.ts'
import type { PaneLink, Program, Watcher } from '../panes/program.ts'
import type { SavedPane } from '../panes/saved-pane.ts'
import type { Agent } from './agent.ts'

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
    return this.#allOffers.flatMap(({ needs, ...offer }) => (!needs || this.#installed.has(needs) ? offer : []))
  }

  async findInstalled(host: Host, env: Environment): Promise<void> {
    const names = this.#allOffers.flatMap(({ needs }) => needs ?? [])
    const paths = await Promise.all(names.map((name) => host.which(name, env)))
    this.#installed = new Set(names.filter((_, at) => paths[at]))
    this.emit('change')
  }

  /** The pane that `--agent` opens. A profile of the user's comes before an agent with the same id. Throws for an id that nothing has. */
  specOf(offerId: string): AgentSpec {
    const offers = this.#allOffers
    const spec = offers
      .filter(({ id }) => id === offerId)
      .sort((a, b) => Number(b.isFound) - Number(a.isFound))
      .at(-1)?.spec
    if (spec) return spec
    throw new Error(`There is no agent "${offerId}". There are: ${offers.flatMap(({ id }) => id ?? []).join(', ')}.`)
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
      return adapter.watch?.(spec, link, earlier ?? null) ?? []
    })
  }

  /** What an adapter knows of a detached process. */
  async recognise(leftover: Leftover): Promise<Leftover['known']> {
    const answers = await Promise.all(this.#adapters.map(async (adapter) => adapter.recognise?.(leftover)))
    return answers.find(Boolean)
  }

  get #allOffers(): (Offer & { needs?: string })[] {
    return this.#adapters.flatMap((adapter) =>
      adapter.offers().map(({ id = null, label, detail = null, options, needs }) => ({
        id,
        label,
        detail,
        needs,
        icon: adapter.icon ?? null,
        isFound: needs !== undefined,
        spec: { kind: 'agent', agent: adapter.id, options },
      })),
    )
  }
}
