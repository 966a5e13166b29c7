import type { Homes } from '../../codex/accounts/homes.ts'
import type { HomeChecks } from '../../codex/doctor/monitor/home-checks.ts'
import type { Recovery } from '../../codex/recovery/recovery.ts'
import type { StandBys } from '../../codex/stand-by/stand-bys.ts'
import type { AgentServices } from '../agent.ts'

/** What Codex's adapter needs from the rest of the app. */
export interface CodexServices extends AgentServices {
  recovery: Recovery
  homes: Homes
  checks: HomeChecks
  standBys: StandBys
}
