// A conversation of any agent, as its reader gives it. Times are milliseconds since the epoch.

/** Where one sign-in of an agent keeps its conversations: a Codex home, or an agent's own folder. */
export interface Account {
  hostId: string
  /** In its host's terms. */
  path: string
}

export interface ConversationRef {
  agent: string
  account: Account
  id: string
}

export type TurnOutcome =
  | { outcome: 'done' | 'interrupted' }
  | { outcome: 'failed'; error: string; isUsageLimit: boolean }

/**
 * One thing that happened in a conversation. Tools' output, reasoning, and what an agent injects in the user's name are
 * never entries. `at` is null where the agent wrote no time. A reply is no prompt: it is what the user said to an
 * approval or a question.
 */
export type Entry = { at: number | null } & (
  | { kind: 'user'; text: string; isReply?: true }
  | { kind: 'agent'; text: string }
  | { kind: 'command'; text: string }
  | { kind: 'edit'; paths: string[] }
  | { kind: 'turn-started' }
  | ({ kind: 'turn-ended' } & TurnOutcome)
)

/** What describes a conversation as a whole. Null for what is not known. */
export interface ConversationFacts {
  /** One line: the name that the user gave it, or else the agent's, or else the start of the first prompt. */
  title: string | null
  /** The working folder, in the terms of the account's host. */
  folder: string | null
  branch: string | null
  startedAt: number | null
  /** The time of the latest entry. Null if nothing has been said, and so there is nothing to find or resume. */
  updatedAt: number | null
  /** Set for a sub-agent's conversation, which cannot be resumed: the id of the one that started it. */
  parentId: string | null
  /** The id under which the agent has gone on with it, if nothing has been said here since. That one may not be saved yet. */
  continuedIn: string | null
  /** When a call that has no result yet would have one, unless the agent is waiting for its approval. */
  resultDueAt: number | null
}

/** A turn that a killed agent left is `running` for good, so only a living process proves that it runs. */
export type Turn = { startedAt: number | null } & ({ outcome: 'running' } | ({ endedAt: number | null } & TurnOutcome))

/** How a conversation stands now. */
export interface ConversationState extends ConversationFacts {
  /** Whole, though it was asked for by a prefix. */
  id: string
  /** The last turn. Null before the first. */
  turn: Turn | null
  /** The last turn's prompt. */
  lastPrompt: string | null
  /** The last that the agent said in the last turn. */
  lastMessage: string | null
  /** The command or edit that a running turn has come to, which an approval would be about. */
  lastAction: Extract<Entry, { kind: 'command' | 'edit' }> | null
}
