import type { Arrangement } from './arrangement.ts'
import type { ChangeSummary } from './changes.ts'
import type { CheckView, HomeView, RemovedHome } from './codex/homes.ts'
import type { IndexStatus } from './codex/index-status.ts'
import type { Continuation } from './continuations.ts'
import type { HistoryState } from './history/history.ts'
import type { Offer, PaneView } from './panes.ts'
import type { Leftover } from './processes.ts'
import type { PendingPrompt } from './prompts.ts'
import type { QuitState } from './quit.ts'
import type { RemovedWorktree } from './removal.ts'
import type { Review } from './review.ts'
import type { Settings } from './settings.ts'
import type { TaskView } from './tasks.ts'

/** Something to tell the user that belongs to no pane. It is a banner until it has been read, and listed until it is dismissed. */
export interface Message {
  id: string
  /** When it came, in milliseconds. */
  at: number
  tone: 'info' | 'warning'
  text: string
  /** A file or folder that the user may want to see. */
  path: string | null
  /** A removal that the message offers to undo. */
  undo?: RemovedWorktree
  /** The label of a button that accepts what the message offers. */
  offer?: string
  /** It stays a banner, since it waits for the user, or tells of something that lasts. */
  isLasting?: boolean
  /** What it tells of has ended. */
  isOver?: boolean
}

/** The turns and tasks that a quit or a crash has cut short. */
export interface Interrupted {
  turns: { paneId: string; name: string; conversationId?: string }[]
  tasks: { workspaceId: string; name: string }[]
}

/** All that the window shows. The main process owns it, so a reload loses nothing. */
export interface AppState extends Arrangement {
  panes: PaneView[]
  /** Of the workspaces that are in git. */
  changes: ChangeSummary[]
  reviews: Review[]
  prompts: PendingPrompt[]
  canReopenPane: boolean
  interrupted: Interrupted
  continuations: Continuation[]
  homes: HomeView[]
  removedHomes: RemovedHome[]
  checks: CheckView[]
  history: HistoryState
  tasks: TaskView[]
  leftovers: Leftover[]
  messages: Message[]
  pastMessages: Message[]
  settings: Settings
  /** The ways to start an agent. */
  offers: Offer[]
  /** The indexes that a claimant of this run is building. */
  indexing: IndexStatus[]
  quit: QuitState
  platform: 'darwin' | 'win32' | 'linux'
  /** The version of Electron, if it is the compat runtime's. */
  compatRuntime: string | null
  qa: boolean
}
