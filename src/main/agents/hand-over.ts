// What an adapter implements to be given another conversation, and to keep its agent from deleting old ones.

import type { AgentStatus } from '../../shared/agent-status.ts'
import type { Host } from '../hosts/host.ts'
import type { VisibleScreen } from '../panes/screen/visible-screen.ts'

export interface StartPlace {
  host: Host
  cwd: string
}

/** Paths are in the terms of the place's host. */
export interface HandOver<Options, Resume> {
  /** False for options that start no new conversation, such as a picker. */
  startsAnew?(options: Options): boolean
  /** The account that a pane with these options would use. Rejects if it cannot start there. */
  accountOf(options: Options, place: StartPlace): Promise<string>
  /** A folder of the account's that the agent reads with no question, under its default settings. It need not exist yet. */
  readableFolder(account: string, place: StartPlace): Promise<string>
  /** For an agent that does not end its turn at a usage limit: whether it now waits at one. */
  waitsAtLimit?(status: Pick<AgentStatus, 'state' | 'message'>): boolean
  /** When a usage limit resets, from the error of a turn or the end of the screen. Null if that does not say. */
  resetTimeIn?(text: string, saidAt: number): number | null
  /** The keys that lead from what the agent shows at a usage limit back to its prompt. Null if it shows no such thing. */
  keysToLeaveLimit?(screen: VisibleScreen): string[] | null
  /** It drops a prompt that got no answer, so its model must be given that again. */
  forgetsUnansweredPrompt?: boolean
  /** Makes a conversation that has the turns which this agent's reader has exported, and gives what resumes it. */
  importTurns?(
    options: Options,
    place: StartPlace,
    turns: { items: object[]; title: string | null },
    signal: AbortSignal,
  ): Promise<Resume>
}

/** How an agent deletes old conversations. */
export interface Retention {
  /** Its settings, as JSON in the account's folder. */
  file: string
  /** The age at which these settings have it delete one. Null for never. */
  daysIn(settings: unknown): number | null
  /** The one value that stops it. */
  setting: { keys: string[]; value: unknown }
}
