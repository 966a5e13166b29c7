import type { Banner } from '../../../shared/panes.ts'
import { quote, type ShellSyntax, syntaxOfShell } from '../../../shared/shell-quoting.ts'
import { omissionsText } from '../../../shared/words/agents.ts'
import type { Environment } from '../../hosts/host.ts'
import type { PaneLink } from '../../panes/program.ts'
import type { SavedPane } from '../../panes/saved-pane.ts'
import type { AgentServices } from '../agent.ts'
import { type AgentProcess, findAgentProcess } from './agent-process.ts'
import { parseArguments, type StartSyntax } from './start-syntax.ts'
import { secretsOf, type TypedStart, typedStartOf, typedStartSchema, UNKNOWN_START } from './typed-start.ts'

/** A line editor acts on these. Neither Windows shell passes a double quote or an empty word on as it is. */
const UNTYPABLE = { posix: /[\x00-\x09\x0b-\x1f\x7f]/, powershell: /[\x00-\x1f"]|^$/, cmd: /[\x00-\x1f"]|\\$|^$/ }

export interface TypedAgent {
  id: string
  label: string
  syntax: StartSyntax
  /** The words that resume a conversation, and the variables for them. */
  resuming(conversation: string, start: TypedStart): { words: string[]; variables: TypedStart['variables'] }
  /** Gives the start to use at this moment. Rejects if it may not be resumed now. */
  beforeResume?(start: TypedStart, cwd: string): Promise<TypedStart>
  /** Finds its process, if that takes more than `findAgentProcess`. */
  find?: typeof findAgentProcess
}

/** Remembers how an agent was typed into a shell, and offers the pane's next shell the line that resumes it. */
export class ResumeOffer {
  /** The conversation that was ended with the pane's last shell. */
  conversation: string | null
  readonly #agent: TypedAgent
  readonly #link: PaneLink
  readonly #services: AgentServices
  #start: TypedStart
  #found: Promise<AgentProcess | null> = Promise.resolve(null)

  constructor(agent: TypedAgent, link: PaneLink, services: AgentServices, conversation: string | null, start: unknown) {
    this.#agent = agent
    this.#link = link
    this.#services = services
    this.conversation = conversation
    this.#start = typedStartSchema.safeParse(start).data ?? UNKNOWN_START
  }

  /** `running` is the conversation of the agent that runs in the shell now. */
  remembered(running: string | null): SavedPane['guest'] {
    const resume = running ?? this.conversation
    return resume ? { agent: this.#agent.id, resume, start: this.#start } : null
  }

  get banners(): Banner[] {
    if (!this.conversation || !this.#link.now().process?.isShell) return []
    const { omitted } = this.#typable
    const missing = omitted.length > 0 ? omissionsText(omitted) : null
    return [
      {
        kind: 'resume-offer',
        label: this.#agent.label,
        command: this.#lineFor(this.conversation, this.#typable),
        missing,
      },
    ]
  }

  /** Call when the agent has been seen to start. Ends the offer, and reads how the agent was started. */
  noteStart(): void {
    const { host } = this.#link
    const { process } = this.#link.now()
    const { id, syntax, find = findAgentProcess } = this.#agent
    this.conversation = null
    this.#start = UNKNOWN_START
    const finding = (this.#found = process ? find(process, host, syntax).catch(() => null) : Promise.resolve(null))
    const read = async (): Promise<void> => {
      const found = await finding
      if (!found || !process?.isShell) return
      const start = await typedStartOf(found, { id, syntax, host, login: await this.#services.loginEnvironment(host) })
      this.#link.now().screen.keepOffDisk(secretsOf(found, start, syntax))
      if (this.#found !== finding) return
      this.#start = start
      this.#link.changed()
    }
    // The offer then says that it does not know.
    read().catch(() => {})
  }

  /** The variables of the agent that runs now, or the login's where they cannot be read. */
  async environment(): Promise<Environment> {
    return (await this.#found)?.variables ?? this.#services.loginEnvironment(this.#link.host)
  }

  /** Resumes the conversation in the pane's shell. */
  async enter(): Promise<void> {
    const [conversation, typable] = [this.conversation ?? '', this.#typable]
    const start = (await this.#agent.beforeResume?.(typable, this.#link.now().cwd)) ?? typable
    await this.#link.enter(this.#lineFor(conversation, start))
  }

  /** The line for the shell. It goes past aliases, whose options are in it already. */
  #lineFor(conversation: string, start: TypedStart): string {
    const { words, variables } = this.#agent.resuming(conversation, start)
    const shell = this.#shell
    const entries = Object.entries(variables)
    const unset = entries.flatMap(([name, value]) => (value === null ? ['-u', name] : []))
    const set = entries.flatMap(([name, value]) => (value === null ? [] : `${name}=${value}`))
    const pastAliases = shell === 'posix' && start.command.length > 0 ? ['command'] : []
    const line = [...(entries.length > 0 ? ['env', ...unset, ...set] : pastAliases), ...words]
      .map((word) => (/^(--?[a-z][\w-]*|[a-z]\w*|[\da-f]{8}-[\da-f-]+)$/i.test(word) ? word : quote(word, shell)))
      .join(' ')
    return shell === 'powershell' && line.startsWith("'") ? `& ${line}` : line
  }

  get #shell(): ShellSyntax {
    const { host } = this.#link
    return syntaxOfShell(host.id === 'local' ? this.#services.settings().shell : '', host.path)
  }

  /** The start without the options that cannot be typed into this shell. */
  get #typable(): TypedStart {
    const start = { ...this.#start, arguments: [] as string[], omitted: [...this.#start.omitted] }
    for (const { name, words } of parseArguments(this.#start.arguments, this.#agent.syntax)) {
      if (!words.some((word) => UNTYPABLE[this.#shell].test(word))) start.arguments.push(...words)
      else start.omitted.push({ name: name ?? 'an argument', cause: 'untypable' })
    }
    return start
  }
}
