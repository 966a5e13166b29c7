// How the main thread gets at conversations. The readers run in a thread of their own.
import type { Account, ConversationRef, ConversationState } from '../../shared/conversations.ts'
import type { ListedConversation } from './reader.ts'

export interface Following {
  /** The latest that was read. Null until then, and while the agent has not saved the conversation. */
  readonly state: ConversationState | null
  /** Reads what is new now, as after a signal of the agent's. Never rejects: a failed read leaves the state as it was. */
  refresh(): Promise<ConversationState | null>
  /** `onChange` is not called after this. */
  stop(): void
}

export interface Conversations {
  /**
   * Reads the end of a conversation, and then what is added. Once it has been quiet for a while between turns, only a
   * `refresh` reads on. The id may be a unique prefix.
   */
  follow(conversation: ConversationRef, onChange: (state: ConversationState | null) => void): Following
  /** One look. Null if there is no such conversation. Rejects if it cannot be read. */
  stateOf(conversation: ConversationRef): Promise<ConversationState | null>
  /** The last that the agent said in the last turn, which a state holds only the start of. */
  lastAnswerOf(conversation: ConversationRef): Promise<string | null>
  /** The conversations of an account that have been written since a time, the latest first. */
  changedSince(agent: string, account: Account, time: number): Promise<ListedConversation[]>
}
