import * as z from 'zod'
import { joinCommandLine } from '../../../shared/command-line.ts'
import type { Profile } from '../../../shared/settings.ts'
import { AGENT_WORDS } from '../../../shared/words/agents.ts'
import type { Host } from '../../hosts/host.ts'
import { randomId } from '../../process/identity.ts'
import type { AgentOffer, AgentServices } from '../agent.ts'
import { variablesForAccount } from './account-folder.ts'
import { parseArguments, type StartSyntax } from './start-syntax.ts'
import { storableStart, storedStartSchema } from './stored-start.ts'

const DETAIL_CHARACTERS = 40

/** The part of a pane's options that every agent has. It holds no secret. */
export const startOptionsSchema = z.object({
  /** A copy of the profile, for the day on which that is removed. */
  profile: storedStartSchema.extend({ id: z.string(), name: z.string() }).optional(),
  /** From a form, `-- ARGS` or History. Under `key`, the run that was given them has the arguments whole. */
  given: storedStartSchema.extend({ key: z.string().optional() }).optional(),
})

export type StartOptions = z.infer<typeof startOptionsSchema>

/** Makes the options of one agent's panes, and remembers until Tender quits what may not be stored of them. */
export class StartOptionsMaker {
  readonly syntax: StartSyntax
  readonly services: AgentServices
  readonly #agentId: string
  readonly #given = new Map<string, string[]>()

  constructor(agentId: string, syntax: StartSyntax, services: AgentServices) {
    this.#agentId = agentId
    this.syntax = syntax
    this.services = services
  }

  /** The user's profiles of this agent. */
  get profiles(): Profile[] {
    return this.services.settings().profiles.filter(({ agent }) => agent === this.#agentId)
  }

  offerOf({ id, name, arguments: args = [], variables = {} }: Profile): AgentOffer<StartOptions> {
    const stored = storableStart(args, variables, this.syntax)
    const detail = detailOf([this.#agentId, ...stored.arguments])
    return { id, label: name, detail, isProfile: true, options: { profile: { id, name, ...stored } } }
  }

  withArguments<Options extends StartOptions>(options: Options, args: string[], hasPrompt: boolean): Options {
    if (hasPrompt) this.refuseSecondPrompt(args)
    const key = randomId()
    this.#given.set(key, args)
    return { ...options, given: { ...storableStart(args, options.given?.variables ?? {}, this.syntax), key } }
  }

  async onAccount(account: string, host: Host): Promise<StartOptions> {
    const rule = this.syntax.account
    const variables = rule
      ? await variablesForAccount(rule, account, host, await this.services.loginEnvironment(host))
      : {}
    return { given: { arguments: [], variables, omitted: [] } }
  }

  /** Undefined for a pane of an earlier run. */
  wholeArguments({ given }: StartOptions): string[] | undefined {
    return this.#given.get(given?.key ?? '')
  }

  refuseSecondPrompt(args: string[]): void {
    if (parseArguments(args, this.syntax).some(({ role }) => role === 'prompt')) throw new Error(AGENT_WORDS.twoPrompts)
  }
}

export function detailOf(command: string[]): string {
  return joinCommandLine(command).slice(0, DETAIL_CHARACTERS)
}
