import type * as z from 'zod'
import type { PaneSpec } from '../../shared/panes.ts'
import type { Leftover } from '../../shared/processes.ts'
import type { Settings } from '../../shared/settings.ts'
import type { Conversations } from '../conversations/conversations.ts'
import type { ConversationReader } from '../conversations/reader.ts'
import type { Host } from '../hosts/host.ts'
import type { PaneLink, Program, Watcher } from '../panes/program.ts'
import type { LoginEnvironments } from '../process/environments.ts'
import type { Run } from '../process/run.ts'
import type { HandOver, Retention, StartPlace } from './hand-over.ts'

/** What every adapter is given when the app is put together. One may ask for more of the app's services. */
export interface AgentServices {
  run: Run
  conversations: Conversations
  loginEnvironment: LoginEnvironments
  settings(): Settings
}

/** One way to start the agent. */
export interface AgentOffer<Options> {
  /** What `--agent` calls it. Without one, it is offered only in the window. */
  id?: string
  label: string
  detail?: string
  options: Options
  /** It is one of the user's own, which `--agent` also knows by its label. */
  isProfile?: boolean
  /** The window offers it only if this program is on the login PATH. */
  needs?: string
}

/** An adapter: all that Tender knows of one agent. A pane stores its `id`, its options and what resumes it. */
export interface Agent<Options extends Record<string, unknown> = Record<string, unknown>, Resume = unknown> {
  id: string
  /** An SVG path, stroked in a box of 24 by 24. */
  icon?: string
  optionsSchema: z.ZodType<Options>
  /** Left out by an agent that cannot be resumed. */
  resumeSchema?: z.ZodType<Resume>
  offers(): AgentOffer<Options>[]
  /** Adds the user's arguments, for now and each resume. `hasPrompt` says that a first prompt is given beside them. */
  withArguments?(options: Options, args: string[], hasPrompt: boolean): Options
  /** The options of a pane on an account, which is a folder of the host's. */
  onAccount?(account: string, host: Host): Promise<Options>
  /**
   * The options that resume a conversation in a place, where an account's own may not do. `hasMoved` says that it took
   * place in another folder, and `isFork` that it will get a new id. Null if the agent cannot resume it there.
   */
  toResume?(
    options: Options,
    resume: Resume,
    place: StartPlace & { hasMoved: boolean },
  ): Promise<{ options: Options; isFork: boolean } | null>
  /** Removes from a stored pane's options the secrets that an earlier release left in them. */
  withoutSecrets?(options: Options): Options
  /** Left out by an agent whose conversations Tender cannot read. */
  reader?: ConversationReader
  /** Left out by an agent that cannot be given another conversation. */
  handOver?: HandOver<Options, Resume>
  /** Left out by an agent that deletes no conversation by itself. */
  retention?: Retention
  program(options: Options, resume: Resume | null, link: PaneLink): Program
  /** Follows any pane, since the agent can also be typed into a shell. `earlier` is its conversation there in the last run, and `start` how it was typed. */
  watch?(spec: PaneSpec, link: PaneLink, earlier: Resume | null, start: unknown): Watcher | Watcher[] | null
  /** Describes a detached process, if it is one of the agent's own helpers. */
  recognise?(leftover: Leftover): Promise<Leftover['known']>
}
