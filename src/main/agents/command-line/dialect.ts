// Describes an agent that is started and resumed by command-line options. `command-line-agent.ts` makes an adapter of
// it.
import type { AgentEvent, AgentStatus } from '../../../shared/agent-status.ts'
import type { Account } from '../../../shared/conversations.ts'
import type { ConversationReader } from '../../conversations/reader.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import type { PaneProcess } from '../../panes/pane-process.ts'
import type { PaneLink, PromptBox } from '../../panes/program.ts'
import type { AgentServices } from '../agent.ts'
import type { HandOver, Retention } from '../hand-over.ts'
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
  reader: ConversationReader
  readableFolder: HandOver<never, never>['readableFolder']
  waitsAtLimit?: HandOver<never, never>['waitsAtLimit']
  resetTimeIn?: HandOver<never, never>['resetTimeIn']
  keysToLeaveLimit?: HandOver<never, never>['keysToLeaveLimit']
  forgetsUnansweredPrompt?: boolean
  retention?: Retention
  /** Takes a UUID for a new conversation. */
  idFlag?: string
  resumeFlag: string
  /** Takes a first prompt. Without one, the prompt follows `--`. */
  promptFlag?: string
  /** Its first prompt is typed once it shows its prompt box, and is no argument. */
  isPromptTyped?: boolean
  /** Whether it takes a prompt now, with no dialog in the way. */
  showsPrompt: PromptBox['isShown']
  placeholder?: PromptBox['placeholder']
  isAside?: PromptBox['isAside']
  obstacleOn?: PromptBox['obstacleOn']
  /** Variables for every pane in which it may be started. */
  variables?(env: Environment, host: Host): Promise<Environment>
  /** Interprets a signal. Null for one that says nothing of this agent. */
  read(event: AgentEvent, status: AgentStatus): SignalInfo | null
  /** When it resumes, it shows its prompt box before it has loaded the conversation. */
  loadsConversationLate?: boolean
  /** It goes to another conversation with no signal, so any line that is entered may have done so. */
  switchesSilently?: boolean
  /**
   * Finds the conversation on its screen, if its signals do not name it. Null if it has none yet, and undefined if that
   * cannot be told now.
   */
  findConversation?(running: RunningAgent): Promise<string | null | undefined>
  /** Follows each turn from its start, for what the agent does not signal. */
  followTurn?(running: RunningAgent): Promise<void>
  /** Follows a turn that goes on after the agent has taken its conversation off the screen. */
  followLeftTurn?(running: RunningAgent): Promise<void>
}

/** What is known of the agent's conversation. Whatever is left out stays as it was. */
export interface ConversationUpdate {
  /** The id of the conversation on its screen. Null if it has none yet. */
  conversation?: string | null
  /** The agent has saved that conversation, so it can be resumed. */
  isSaved?: boolean
  /** Stands in for the conversation's own title. */
  topic?: string | null
}

export interface SignalInfo extends ConversationUpdate {
  /** The signal proves that the agent runs in the pane. */
  isProof: boolean
  /** The event to apply in place of the signal, if that differs. */
  translated?: AgentEvent
  /** The agent sends it after it has gone to another conversation. */
  mayHaveSwitched?: boolean
  /** A turn is over, and only the conversation says how it ended. */
  endsTurn?: boolean
}

/** One kind of agent, and the pane in which it is followed. */
export interface AgentInPane {
  dialect: Dialect
  link: PaneLink
  services: AgentServices
  /** The variables that the running agent has. */
  environment(): Promise<Environment>
}

/** Times are in milliseconds since the epoch. */
export interface RunningAgent extends AgentInPane {
  process: PaneProcess
  account: Account
  conversation: string | null
  /** Its last turn: when that began, the conversation that it was then thought to be in, and when the one before ended. */
  turn: { began: number; conversation: string | null; earlierEnd: number | null } | null
  /** The earliest time at which it may have gone to another conversation. */
  since: number
  /** A turn has begun since then. */
  isForTurn: boolean
  /** Whether a conversation is on its screen now. */
  shows(id: string): boolean
  /** Aborts once the agent has gone. */
  signal: AbortSignal
}

export function promptBoxFor({ id, showsPrompt, placeholder, isAside, obstacleOn }: Dialect): PromptBox {
  return { agentId: id, isShown: showsPrompt, placeholder, isAside, obstacleOn }
}
