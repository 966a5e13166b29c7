// Describes an agent that is started and resumed by command-line options. `command-line-agent.ts` makes an adapter of
// it.
import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import type { PaneProcess } from '../../panes/pane-process.ts'
import type { PaneLink, PromptBox } from '../../panes/program.ts'
import type { StartSyntax } from '../options/start-syntax.ts'

export interface Dialect {
  /** Also the name of its program. */
  id: string
  label: string
  /** An SVG path, stroked in a box of 24 by 24. */
  icon: string
  /** What a conversation's id looks like. Nothing in it may need quoting, or begin with a dash. */
  conversationId: RegExp
  syntax: StartSyntax
  /** Takes a UUID for a new conversation. */
  idFlag?: string
  resumeFlag: string
  /** Takes a first prompt. Without one, the prompt follows `--`. */
  promptFlag?: string
  /** Whether it takes a prompt now, with no dialog in the way. */
  showsPrompt: PromptBox['isShown']
  /** Variables for every pane in which it may be started. */
  variables?(env: Environment, host: Host): Promise<Environment>
  /** Interprets a signal. Null for one that says nothing of this agent. */
  read(event: AgentEvent, status: AgentStatus): SignalInfo | null
  /** Makes a reader of the agent's own files for one start of it, to learn what its signals leave out. */
  fileReader?(): (running: RunningAgent) => Promise<ConversationUpdate>
}

/** What a signal or a file says about the agent's conversation. Whatever is left out stays as it was. */
export interface ConversationUpdate {
  /** The id of the conversation on its screen. Null if it has none yet. */
  conversation?: string | null
  /** The agent has saved that conversation, so it can be resumed. */
  isSaved?: boolean
  topic?: string | null
  /** Stands in for a title. */
  firstPrompt?: string | null
  /** Its request, or its answer. */
  message?: string
}

export interface SignalInfo extends Omit<ConversationUpdate, 'message'> {
  /** The signal proves that the agent runs in the pane. */
  isProof: boolean
  /** The event to apply in place of the signal, if that differs. */
  translated?: AgentEvent
}

export interface RunningAgent extends ReturnType<PaneLink['now']> {
  process: PaneProcess
  host: Host
  env: Environment
  conversation: string | null
  /** When the last turn began, in milliseconds since the epoch. */
  turnBegan: number
}

export const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/
