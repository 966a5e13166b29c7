import type * as z from 'zod'
import type { AgentState, AgentStatus } from './agent-status.ts'
import type { ConversationRef } from './conversations.ts'
import type { Exit } from './processes.ts'
import type { paneSpecSchema, paneSummarySchema, sizeSchema } from './schemas/panes.ts'

/** What `tender pane wait` can wait for. */
export const WAIT_STATES = ['working', 'needs-you', 'done', 'failed', 'exited'] as const

export type WaitState = (typeof WAIT_STATES)[number]
export type PaneSpec = z.infer<typeof paneSpecSchema>
export type AgentSpec = PaneSpec & { kind: 'agent' }
export type Size = z.infer<typeof sizeSchema>
export type PaneSummary = z.infer<typeof paneSummarySchema>

/** Data that only one agent's adapter and its views in the page understand. The code between them just passes it on. */
export interface AgentPayload {
  agent: string
  payload: unknown
}

export const OMISSION_CAUSES = ['secret', 'unclear', 'unreadable', 'untypable', 'wrapper'] as const

/** An option, a variable or a wrapper that an agent had, and that its next start will lack. */
export interface Omission {
  name: string
  cause: (typeof OMISSION_CAUSES)[number]
}

/** Says what a pane waits for, or how it ended. */
export type Card =
  | { kind: 'exited'; exit: Exit; timedOut: boolean }
  /** The folder is on a mount that does not answer. */
  | { kind: 'waiting-for-folder'; folder: string }
  /** The agent waits until the user agrees to a start without some of its options. */
  | { kind: 'options-missing'; cause: string }
  | { kind: 'not-started'; cause: string }
  /** Tender met an error of its own in this pane. */
  | { kind: 'broken'; cause: string }
  /** The pane keeps its conversation until the user chooses a new one. */
  | { kind: 'not-resumed'; conversation: string | null; cause: string }
  /** `badge` is what the pane's tab shows meanwhile. */
  | (AgentPayload & { kind: 'agent'; badge: 'waiting' | 'failed' | null })

/** A pane's card, or else its state. The states are explained in `panes/pane-life.ts`. */
export type PanePhase = Card | { kind: 'restoring' | 'dormant' | 'starting' | 'running' | 'ending' }

/** A notice above a terminal that is in use. */
export type Banner =
  | { kind: 'note'; headline: string; advice: string }
  /** An agent ran in this shell before, and `command` resumes its conversation. `missing` says what that lacks. */
  | { kind: 'resume-offer'; label: string; command: string; missing: string | null }
  /** It has failed, or was cut short. */
  | { kind: 'set-up-failed'; hasAgent: boolean }
  /** `tag` is a word for the pane's tab. */
  | (AgentPayload & { kind: 'agent'; urgency: Urgency; tag: string | null })

/**
 * Most urgent first: what keeps a program from running, what can be dismissed, a warning that stays for as long as it
 * holds, and what only describes the pane.
 */
export const URGENCIES = ['blocking', 'dismissible', 'lasting', 'describing'] as const

export type Urgency = (typeof URGENCIES)[number]

/** What the page asks of the adapters that follow a pane. */
export type PaneAction =
  | { type: 'dismiss-note' | 'accept-offer' | 'dismiss-offer' | 'start-anew' | 'go-on' }
  | (AgentPayload & { type: 'agent' })

export interface PaneView {
  id: string
  workspaceId: string
  spec: PaneSpec
  /** Given by the user. */
  name: string | null
  /** That name, or else the program's. */
  title: string
  /** Of its own agent, or of one that was typed into it. */
  agentId: string | null
  /** An SVG path, stroked in a box of 24 by 24. */
  icon: string | null
  /** The title of the agent's conversation. */
  topic: string | null
  /** Null until the agent has saved one. */
  conversation: ConversationRef | null
  lastMessage: string | null
  phase: PanePhase
  agent: AgentStatus
  /** When that state began, in milliseconds since the epoch. Null without a state. */
  since: number | null
  /** Its agent's state changed while it was out of view. */
  unseen: boolean
  banners: Banner[]
}

/** One way to start an agent, as the list of new panes shows it. */
export interface Offer {
  /** What `--agent` calls it, if it can be opened from the command line. */
  id: string | null
  label: string
  detail: string | null
  icon: string | null
  /** It is on offer because it was found on the PATH. */
  isFound: boolean
  /** It is one of the user's own. */
  isProfile: boolean
  spec: AgentSpec
}

/** The work of a pane or a task, which closing, restarting, removing or quitting would interrupt. */
export interface WorkAtStake {
  /** Changes when new work begins in the same pane or task. */
  id: string
  name: string
  workspaceName: string
  cost: string
}

/** A pane's heading: the user's name for it, or else its conversation's title, or else its program's. */
export function headingOf({ name, topic, title }: PaneView): string {
  return name ?? topic ?? title
}

/** The state that a pane shows: its agent's, unless the start has failed. */
export function stateOf({ agent, phase }: PaneView): AgentState | null {
  return phase.kind === 'agent' && phase.badge === 'failed' ? 'failed' : agent.state
}

/** Whether a pane is an agent's, or runs one that was typed into its shell. */
export function holdsAgent({ spec, agentId, agent }: PaneView): boolean {
  return spec.kind === 'agent' || agentId !== null || agent.exact
}

/** Whether a pane shows something of its workspace, and runs nothing. */
export function isView({ kind }: PaneSpec): boolean {
  return kind === 'changes' || kind === 'task-log'
}
