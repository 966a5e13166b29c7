import { EventEmitter, once } from 'node:events'
import { oneLine } from '../../../shared/one-line.ts'
import type { Omission, PaneAction } from '../../../shared/panes.ts'
import { expandHome } from '../../../shared/paths.ts'
import type { Profile } from '../../../shared/settings.ts'
import { AGENT_WORDS, omissionsText } from '../../../shared/words/agents.ts'
import type { Host } from '../../hosts/host.ts'
import type { PaneLink, Preparation } from '../../panes/program.ts'
import { inheritedFrom, missingFrom } from './inherited-variables.ts'
import type { StartOptions, StartOptionsMaker } from './start-options.ts'
import { parseArguments } from './start-syntax.ts'
import { repeatableArguments, type StoredStart, storedStartSchema, type Variables } from './stored-start.ts'

const NOTHING: StoredStart = { arguments: [], variables: {}, omitted: [] }

export interface ChosenStart {
  arguments: string[]
  /** To lay over the login's. */
  variables: Variables
  /** The user's own arguments say which conversation to open. */
  choosesConversation: boolean
}

/** Gives a pane's agent the same options and variables at each start, and asks before a start that lacks any. */
export class PaneStart {
  /** For `SavedPane.inherited`. */
  inherited: StoredStart | undefined
  readonly #maker: StartOptionsMaker
  readonly #options: StartOptions
  readonly #link: PaneLink
  readonly #user = new EventEmitter<{ agreed: [] }>()
  readonly #agreedTo = new Set<string>()

  constructor(maker: StartOptionsMaker, options: StartOptions, link: PaneLink) {
    this.#maker = maker
    this.#options = options
    this.#link = link
  }

  /** The profile as it is in the settings now, so that a correction reaches an open pane. */
  get #profile(): Profile | undefined {
    return this.#maker.profiles.find(({ id }) => id === this.#options.profile?.id)
  }

  get profileId(): string | undefined {
    return this.#options.profile?.id
  }

  get profileName(): string | undefined {
    return (this.#profile ?? this.#options.profile)?.name
  }

  act({ type }: PaneAction): void {
    if (type === 'go-on') this.#user.emit('agreed')
  }

  /** `alsoOmitted` is what the caller knows to be missing besides. */
  async choose(preparation: Preparation, isResuming: boolean, alsoOmitted: Omission[] = []): Promise<ChosenStart> {
    const { syntax } = this.#maker
    const isFirst = preparation.isFirstStart && !isResuming
    const from = (args: string[], variables: Variables): StoredStart =>
      isFirst ? { arguments: args, variables, omitted: [] } : { ...repeatableArguments(args, syntax), variables }
    const [profile, whole] = [this.#profile, this.#maker.wholeArguments(this.#options)]
    const { given = NOTHING } = this.#options
    const ofProfile = await withHomeFolder(
      profile ? from(profile.arguments ?? [], profile.variables ?? {}) : (this.#options.profile ?? NOTHING),
      this.#link.host,
    )
    const ofPane = await withHomeFolder(whole ? from(whole, given.variables) : given, this.#link.host)
    const own = { ...ofProfile.variables, ...ofPane.variables }
    const ofLogin = await this.#missingFromLogin(preparation, isResuming)
    const args = [...ofProfile.arguments, ...ofPane.arguments]
    if (preparation.prompt !== null && isFirst) this.#maker.refuseSecondPrompt(args)
    const lost = ofLogin.omitted.filter(({ name }) => !(name in own))
    await this.#untilAgreed([...alsoOmitted, ...ofProfile.omitted, ...ofPane.omitted, ...lost], preparation)
    // The user has agreed to do without those, and is not asked about them again.
    this.inherited &&= {
      ...this.inherited,
      omitted: this.inherited.omitted.filter((one) => !ofLogin.omitted.includes(one)),
    }
    return {
      arguments: args.at(-1) === '--' && syntax.operand === 'prompt' ? args.slice(0, -1) : args,
      variables: { ...ofLogin.variables, ...own },
      choosesConversation: parseArguments(args, syntax).some(({ role }) => role === 'conversation'),
    }
  }

  async #missingFromLogin({ inherited }: Preparation, isResuming: boolean): Promise<StoredStart> {
    const [{ syntax, services }, { host }] = [this.#maker, this.#link]
    if (!syntax.account) return NOTHING
    const login = await services.loginEnvironment(host)
    const before = isResuming ? storedStartSchema.safeParse(inherited).data : undefined
    const missing = before ? await missingFrom(login, before, syntax, host) : NOTHING
    const now = inheritedFrom(login, syntax)
    const variables = { ...now.variables, ...missing.variables }
    this.inherited = { arguments: [], variables, omitted: [...now.omitted, ...missing.omitted] }
    return missing
  }

  async #untilAgreed(omitted: Omission[], { show, signal }: Preparation): Promise<void> {
    if (omitted.every(({ name }) => this.#agreedTo.has(name))) return
    show({ kind: 'options-missing', cause: omissionsText(omitted) })
    this.#link.ask(oneLine(`${AGENT_WORDS.optionsMissing} ${omissionsText(omitted)}`))
    await once(this.#user, 'agreed', { signal })
    for (const { name } of omitted) this.#agreedTo.add(name)
    this.#link.ask(null)
    show(null)
  }
}

/** The variables of a pane's options as its agent will get them, among which is any that chooses its account. */
export async function variablesIn({ profile, given }: StartOptions, host: Host): Promise<Variables> {
  const variables = { ...profile?.variables, ...given?.variables }
  return (await withHomeFolder({ ...NOTHING, variables }, host)).variables
}

async function withHomeFolder(start: StoredStart, host: Host): Promise<StoredStart> {
  const userHome = await host.userHome()
  const expand = (word: string): string => expandHome(word, userHome)
  const variables = Object.entries(start.variables).map(([name, value]) => [name, value && expand(value)] as const)
  return { ...start, arguments: start.arguments.map(expand), variables: Object.fromEntries(variables) }
}
