import type { HomeChecks } from '../../recovery/homes/home-checks.ts'
import type { Homes } from '../../recovery/homes/homes.ts'
import type { Recovery } from '../../recovery/recovery.ts'
import type { StandBys } from '../../recovery/stand-by/stand-bys.ts'
import type { AgentServices } from '../agent.ts'

/** What Codex's adapter needs from the rest of the app. */
export interface CodexServices extends AgentServices {
  recovery: Recovery
  homes: Homes
  checks: HomeChecks
  standBys: StandBys
}
