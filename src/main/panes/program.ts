// What a pane needs of whatever it runs. Shells, commands and the adapters of agents all provide this.
import type { AgentEvent, AgentStatus } from '../../shared/agent-status.ts'
import type { ConversationRef } from '../../shared/conversations.ts'
import type { Banner, Card, PaneAction } from '../../shared/panes.ts'
import type { Exit } from '../../shared/processes.ts'
import type { Command, Environment, Host } from '../hosts/host.ts'
import type { PaneProcess } from './pane-process.ts'
import type { SavedPane } from './saved-pane.ts'
import type { Screen } from './screen/screen.ts'
import type { VisibleScreen } from './screen/visible-screen.ts'

/** What a program or a watcher is given of its pane. */
export interface PaneLink {
  host: Host
  /** Call when a banner, the title, the conversation or `resume` has changed. */
  changed(): void
  /** The pane as it is now, with the status of the conversation on its screen. Do not call it while the program is being made. */
  now(): { process: PaneProcess | null; screen: Screen; status: AgentStatus; cwd: string }
  /** Changes the status, as a signal would. */
  tell(event: AgentEvent): void
  /** Shows that a card waits for the user's answer, or with null that it no longer does. */
  ask(question: string | null): void
  /** Runs a line in the pane's shell. */
  enter(line: string): Promise<void>
  /** Gives the pane's agent a prompt, once it is at no dialog. Rejects unless it has taken it. */
  deliver(prompt: string, signal: AbortSignal): Promise<unknown>
}

/** An agent as a pane shows it. */
export interface Presence {
  /** What `tender pane list` calls it. */
  readonly agentId: string
  readonly label: string
  /** An SVG path, stroked in a box of 24 by 24. */
  readonly icon?: string
  /** The title of its conversation. */
  readonly topic?: string | null
  /** The conversation that it would resume, once that has been saved. */
  readonly conversation?: ConversationRef | null
}

/** The box in which an agent takes a prompt. It is not shown while the agent is at a dialog. */
export interface PromptBox {
  /** The name of the agent's process begins with this. */
  agentId: string
  /** How long Enter waits after a paste, so that it is not taken for a line break in it. */
  enterDelayMs?: number
  /** Whether a shell runs the agent, going by the command lines of its processes. */
  isRunBy?(shell: PaneProcess): Promise<boolean>
  isShown(screen: VisibleScreen): boolean
  /** What its empty prompt says. Only for an agent that puts the cursor at the start of a prompt that it recalls. */
  placeholder?: RegExp
  /** Whether the prompt on the screen is that of another conversation than the pane's, such as a side chat. */
  isAside?(screen: VisibleScreen): boolean
  /** The words with which the agent says that it can take no turn, as when it is signed out. Null if it shows none. */
  obstacleOn?(screen: VisibleScreen): string | null
}

/** Follows a pane, and may put banners on it. */
export interface Watcher {
  readonly banners?: Banner[]
  /** The agent that it has seen start in the pane, as when one is typed into a shell. */
  readonly guest?: Presence | null
  /** That agent's conversation, which is stored so that the pane can offer to resume it. */
  readonly remembered?: SavedPane['guest']
  /** What that agent runs beside its turns, such as a dev server. */
  readonly backgroundWork?: string[]
  /** The prompt box of the agent that it watches for. */
  readonly promptBox?: PromptBox
  /** Variables to add for the pane's process. */
  variables?(env: Environment): Promise<Environment>
  /** Is given every event before the status is, and may give another in its place. */
  translate?(event: AgentEvent, status: AgentStatus): AgentEvent | undefined
  /** Is given every action, and ignores those that are not its own. */
  act?(action: PaneAction): void | Promise<void>
  /** A line has been entered into the pane's shell. */
  onShellLine?(process: PaneProcess): void
  /** The pane is restarted or closed. */
  onStop?(): void
}

export interface Preparation {
  cwd: string
  /** A first message for an agent. */
  prompt: string | null
  /** No earlier start of the pane has got going, in this run or another. */
  isFirstStart: boolean
  /** The program's `inherited`, as it was last stored. */
  inherited: unknown
  signal: AbortSignal
  /** Says what the pane is waiting for. Null takes the card away. */
  show(card: Card | null): void
}

export interface Launch {
  command: Command
  /** The id of a stand-by, which is not handed back while the process lives. */
  standBy?: string
  timeLimitMs?: number | null
  isShell?: boolean
}

export type Outcome =
  /** `lastOutput` is raw, and `lines` are those that it has added to the screen. */
  | { kind: 'exited'; exit: Exit; lastOutput: string; lines: string[]; ageMs: number }
  /** The user restarted or closed the pane. */
  | { kind: 'stopped' }
  | { kind: 'not-started'; error: unknown }

export interface Program extends Watcher, Partial<Omit<Presence, 'label'>> {
  /** It always shows when it is at work, so that no status means that it is idle. */
  readonly showsWork?: boolean
  /** It runs, and has yet to signal that it reads input. Left out by one that cannot tell. */
  readonly isLoading?: boolean
  /** Tender has yet to type its first prompt, which no other text may overtake. */
  readonly isTypingFirstPrompt?: boolean
  /** What brings its conversation back after a restart. It is stored as JSON. */
  readonly resume?: unknown
  /** It was started so as to resume a conversation that Tender cannot read. */
  readonly hasResumed?: boolean
  /** What its last start took from the login, for the next. It is stored as JSON. */
  readonly inherited?: unknown
  /** The user's profile that it runs. */
  readonly profileId?: string
  /** False for what may not be safe to run twice. */
  readonly startsWhenRestored: boolean
  /** True for an agent that draws its conversation again when it resumes, so that its scrollback is not saved. */
  readonly redrawsOnResume?: boolean
  /** The pane's name, unless the user has given one. `terminalTitle` is the last that the program set. */
  title(terminalTitle: string | null): string
  prepare(preparation: Preparation): Promise<Launch>
  /** Reads the status from a signal or a key. `nextStatus` does that for a program without this. */
  readStatus?(status: AgentStatus, event: AgentEvent): AgentStatus
  /**
   * Follows each `prepare`, once no process of it is left. Gives a card if it can explain the outcome, or `again` to
   * restart at once.
   */
  finish?(outcome: Outcome, show: Preparation['show']): Promise<Card | 'again' | null>
  /** Resolves true once the program should be restarted automatically. */
  untilWorthRetrying?(card: Card, signal: AbortSignal): Promise<boolean>
}
