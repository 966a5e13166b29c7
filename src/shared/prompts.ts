import type { AgentSpec } from './panes.ts'

/** The most that Tender pastes as one prompt. Codex refuses one of more than 2 ** 20 characters. */
export const PROMPT_CHARACTERS = 500_000

/** Who gets a prompt: the agent of a pane, which is started again if it has ended, or a new agent. */
export type Recipient = { paneId: string } | { spec: AgentSpec }

/** What a prompt is about. A workspace has at most one of each on its way. */
export const PROMPT_SUBJECTS = ['review', 'conflicts'] as const

export type PromptSubject = (typeof PROMPT_SUBJECTS)[number]

/** Why an agent cannot take a prompt yet. */
export type PromptWait =
  | { kind: 'start' }
  | { kind: 'dialog'; question: string | null }
  /** It shows neither its prompt nor a dialog. */
  | { kind: 'prompt' }
  /** Its prompt holds the start of a shell or slash command, of which the text would become a part. */
  | { kind: 'command' }
  /** Its prompt holds words that the user has not sent, which would go with the text. */
  | { kind: 'draft' }
  /** It shows the prompt of another conversation, such as a side chat, which would get the text. */
  | { kind: 'aside' }

/** A prompt that is on its way to an agent. */
export interface PendingPrompt {
  workspaceId: string
  subject: PromptSubject
  /** Null until a new agent has its pane. */
  paneId: string | null
  /** Null while it is being typed. */
  wait: PromptWait | null
}

/** `queued` is delivered in the middle of a turn, when the agent chooses the moment to read it. */
export type PromptOutcome = 'delivered' | 'queued' | 'cancelled'
