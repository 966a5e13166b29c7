import type * as z from 'zod'
import type { PaneSpec } from '../../shared/panes.ts'
import type { Settings } from '../../shared/settings.ts'
import type { PaneLink, Program, Watcher } from '../panes/program.ts'
import type { LoginEnvironments } from '../process/environments.ts'

/** What every adapter is given when the app is put together. One may ask for more of the app's services. */
export interface AgentServices {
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
  /** The window offers it only if this program is on the login PATH. */
  needs?: string
}

/** An adapter: all that Tender knows of one agent. A pane stores its `id`, its options and what resumes it. */
export interface Agent<Options extends Record<string, unknown> = Record<string, unknown>, Resume = unknown> {
  id: string
  optionsSchema: z.ZodType<Options>
  /** Left out by an agent that cannot be resumed. */
  resumeSchema?: z.ZodType<Resume>
  offers(): AgentOffer<Options>[]
  program(options: Options, resume: Resume | null, link: PaneLink): Program
  /** Follows any pane, since the agent can also be typed into a shell. */
  watch?(spec: PaneSpec, link: PaneLink): Watcher
}
