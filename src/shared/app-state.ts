import type { Arrangement } from './arrangement.ts'
import type { CheckView, HomeView, RemovedHome } from './homes.ts'
import type { IndexStatus } from './index-status.ts'
import type { PaneView } from './panes.ts'
import type { Leftover } from './processes.ts'
import type { Profile, Settings } from './settings.ts'
import type { TaskView } from './tasks.ts'

/** Something to tell the user that belongs to no pane. It stays until it is dismissed. */
export interface Message {
  id: string
  tone: 'info' | 'warning'
  text: string
  /** A file or folder that the user may want to see. */
  path: string | null
}

export type QuitState = 'no' | 'asking' | 'finishing-index' | 'quitting'

/** All that the window shows. The main process owns it, so a reload loses nothing. */
export interface AppState extends Arrangement {
  panes: PaneView[]
  homes: HomeView[]
  removedHomes: RemovedHome[]
  checks: CheckView[]
  tasks: TaskView[]
  leftovers: Leftover[]
  messages: Message[]
  settings: Settings
  /** The agents found on PATH, then the user's own. */
  profiles: Profile[]
  /** The indexes that a claimant of this run is building. */
  indexing: IndexStatus[]
  quit: QuitState
  platform: 'darwin' | 'win32' | 'linux'
  /** The version of Electron, if it is the compat runtime's. */
  compatRuntime: string | null
  qa: boolean
}
