import type { PaneView } from '../../shared/panes.ts'
import type { Workspace } from '../../shared/workspace.ts'
import type { Host } from '../hosts/host.ts'
import type { LifeState } from './pane-life.ts'
import type { PaneProcess } from './pane-process.ts'
import type { PaneStatus } from './pane-status.ts'
import type { Program, Watcher } from './program.ts'
import type { SavedPane } from './saved-pane.ts'
import type { Screen } from './screen/screen.ts'

/** A pane, as the modules that `Pane` itself imports see it. */
export interface PaneParts {
  readonly id: string
  readonly workspace: Workspace
  readonly host: Host
  readonly screen: Screen
  readonly program: Program
  readonly watchers: Watcher[]
  readonly status: PaneStatus
  readonly state: LifeState
  readonly process: PaneProcess | null
  readonly saved: SavedPane
  readonly view: PaneView
  readonly unseen: boolean
  write(data: string, typed: boolean): void
}
