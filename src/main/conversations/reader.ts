// What an adapter implements so that its conversations can be followed, searched and handed over.
import type { Account, ConversationFacts, Entry } from '../../shared/conversations.ts'
import type { Environment, Host } from '../hosts/host.ts'

/** An account, with the means to read it. */
export interface OpenAccount {
  host: Host
  /** In the host's terms. */
  path: string
  /** `Installation.sqliteBinding`. */
  sqliteBinding: string | null
}

/** What is known of a conversation without opening it. */
export interface ListedConversation {
  id: string
  /** Differs once there is anything new to read, a new name included. */
  stamp: string
  /** In the host's terms, oldest first. */
  files: string[]
  bytes: number
  modifiedAt: number
  isArchived: boolean
  /** A name that the agent keeps apart from the conversation. It is the reader's own: use `ConversationFacts.title`. */
  name: string | null
}

export interface Listing {
  conversations: ListedConversation[]
  /** The folders and files that could not be read. What they hold is missing from the list, and is not deleted. */
  unreadable: { path: string; cause: string }[]
}

/** A bounded part of a conversation. */
export interface Batch {
  /**
   * Forget every entry that came before this batch. True for the first batch of a read without a cursor, and for any
   * batch after the conversation was rewound, or its file rewritten.
   */
  isRestart: boolean
  entries: Entry[]
  /** All that is known up to here, earlier reads included. */
  facts: ConversationFacts
  /** Resumes after this batch. It is opaque and may be stored. It holds the title, so treat it as private. */
  cursor: string
}

export interface ReadOptions {
  /** One that this version cannot use reads from the start. */
  cursor?: string | null
  /** A read from the start takes the facts from the beginning, and entries only from about this many last bytes. */
  tailBytes?: number
}

/** A conversation in its agent's own form, without what belongs to its account. */
export interface Turns {
  items: object[]
  /** Some of it did not fit a model's context. */
  isShortened: boolean
}

/** Where accounts are looked for. */
export interface AccountSearch {
  host: Host
  env: Environment
  /** Tender's own. */
  dataFolder: string
}

/** Reads one agent's conversations. It writes nothing and starts no agent. It blocks, so it is for a worker thread. */
export interface ConversationReader {
  /** The adapter's id. */
  agent: string
  label: string
  /** The agent resumes a conversation only in the folder where it began. */
  isBoundToFolder?: boolean
  /** The account that the agent uses when it is started with these variables. Reads nothing, so any thread may ask. */
  accountOf(host: Host, env: Environment): Promise<Account>
  /** Accounts that the variables do not name, such as those that the user has added to Tender. */
  otherAccounts?(search: AccountSearch): Promise<Account[]>
  /** Opens no conversation. An account that does not exist has none. */
  list(account: OpenAccount): Promise<Listing>
  /** One conversation, by its id or a unique prefix. `known` is an earlier answer, which spares most of the search. */
  find(account: OpenAccount, id: string, known?: ListedConversation): Promise<ListedConversation | null>
  /** The current branch, in at least one batch. Skips what it does not know, and throws if a file cannot be read. */
  read(account: OpenAccount, conversation: ListedConversation, options?: ReadOptions): AsyncIterable<Batch>
  /** For an agent that can take them on another account: see `HandOver.importTurns`. */
  exportTurns?(account: OpenAccount, conversation: ListedConversation): Promise<Turns>
}
