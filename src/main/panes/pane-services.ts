import type { Settings } from '../../shared/settings.ts'
import type { Workspace } from '../../shared/workspace.ts'
import type { Environment } from '../hosts/host.ts'
import type { LoginEnvironments } from '../process/environments.ts'
import type { HomeChecks } from '../recovery/homes/home-checks.ts'
import type { Homes } from '../recovery/homes/homes.ts'
import type { Recovery } from '../recovery/recovery.ts'
import type { StandBys } from '../recovery/stand-by/stand-bys.ts'

/** What every pane needs from the rest of the app. */
export interface PaneServices {
  recovery: Recovery
  homes: Homes
  checks: HomeChecks
  standBys: StandBys
  loginEnvironment: LoginEnvironments
  settings(): Settings
  /** Adds what lets a program in a workspace find Tender. */
  inWorkspace(env: Environment, workspace: Workspace): Promise<Environment>
  /** Refuses a start in a workspace that is being removed. */
  admit(workspace: Workspace): () => Promise<void>
}
