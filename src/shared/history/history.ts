// What the search of all conversations takes and gives. Times are milliseconds since the epoch.
import type { ConversationRef, Entry } from '../conversations.ts'
import type { RemovedWorktree } from '../removal.ts'
import type { Range } from './matches.ts'

export const QUERY_CHARACTERS = 1000

export interface HistorySearch {
  /** With no words, the search gives the latest conversations. */
  query: string
  agent?: string
  /** Any of these folders, those inside them, and those of their worktrees. */
  folders?: string[]
  /** The least `updatedAt`. */
  since?: number
  limit: number
}

export interface ConversationSummary {
  conversation: ConversationRef
  title: string | null
  folder: string | null
  /** The folder, or for a worktree that Tender made, its repository. */
  project: string | null
  branch: string | null
  updatedAt: number
  isArchived: boolean
  /** Set for a sub-agent's conversation, which cannot be resumed. */
  parentId: string | null
}

/** One line of plain text, and the words to mark in it. */
export interface Snippet {
  text: string
  marks: Range[]
}

/** A passage is a few entries in a row. Those of a conversation are numbered from 1. */
export interface PassageRef {
  conversation: ConversationRef
  passage: number
}

export interface HistoryHit extends ConversationSummary {
  /** Null when there are no words to match. */
  snippet: Snippet | null
  /** Where to open the transcript: at the snippet, or else at the start. It can be in a sub-agent's conversation. */
  openAt: PassageRef
}

export interface HistoryResults {
  hits: HistoryHit[]
  hasMore: boolean
}

export interface Passage {
  number: number
  /** No turn's start, and a turn's end only if it failed or was interrupted. */
  entries: Entry[]
}

export interface TranscriptRequest extends PassageRef {
  /** The page holds that passage, and the ones on this side of it. */
  direction: 'around' | 'earlier' | 'later'
}

export interface TranscriptPage {
  summary: ConversationSummary
  passages: Passage[]
  /** The passage to ask for next in that direction. Null at the start, and at the end. */
  earlier: number | null
  later: number | null
}

export interface HistoryProject {
  folder: string
  conversations: number
  updatedAt: number
}

export interface Unreadable {
  path: string
  cause: string
}

export interface IndexingProgress {
  /** Conversations. */
  done: number
  total: number
}

export interface HistoryState {
  /** False until the index has been brought up to date once in this run. No hit then proves nothing. */
  isComplete: boolean
  /** Set during an update that takes more than a moment. */
  progress: IndexingProgress | null
  /** Differs whenever the index has changed, so that a search can be made again. */
  revision: string
  /** The first hundred files and accounts that the last update could not read. */
  unreadable: Unreadable[]
  unreadableCount: number
  /** Why the last update stopped, in words for the user. Searches answer with what there is. */
  failure: string | null
}

/** A local folder in which a conversation can go on. One that is `removed` has to be restored first. */
export interface ResumePlace {
  kind: 'removed-worktree' | 'project' | 'renamed' | 'workspace'
  folder: string
  removed?: RemovedWorktree
}

export interface LostFolder {
  lostFolder: string | null
  places: ResumePlace[]
}

/** `note` says that the pane has a new conversation, and what that was given. */
export type ResumeOutcome = { paneId: string; note: string | null } | LostFolder
