import type { Verdict } from '../../shared/index-status.ts'
import type { Failure } from '../../shared/start-failures.ts'
import { fingerprintOf } from '../codex/executable.ts'
import { listBackups } from '../codex/home-files.ts'
import type { Home } from '../codex/home.ts'
import type { Run } from '../process/run.ts'
import { type Claimant, startClaimant } from './claimant.ts'
import { remember } from './index-memory.ts'
import type { ClaimantOutcome } from './supervisor-machine.ts'

/** What quick_check finds. Codex rebuilds a corrupt database without asking, so Tender looks first. */
export async function damageIn({ reader }: Home, { state, database }: Verdict): Promise<Failure | null> {
  if (database === null || state === 'uninspectable') return null
  const detail = await reader.findDamage(database)
  return detail === null ? null : { kind: 'damaged', detail, paths: [database] }
}

export interface Claim {
  executable: string
  /** The index as last read, to be checked first. Null once the user has agreed to a rebuild. */
  check: Verdict | null
  /** Runs before the outcome is reported, with the databases that Codex set aside. */
  ended(backups: string[]): Promise<void>
}

/** Starts a claimant unless the database is damaged, and notes what it did. */
export async function checkedClaim(
  run: Run,
  home: Home,
  { executable, check, ended }: Claim,
): Promise<Claimant | ClaimantOutcome> {
  const failure = check && (await damageIn(home, check))
  if (failure) return { kind: 'found-damage', failure }

  const [backupsBefore, codex] = await Promise.all([listBackups(home), fingerprintOf(home.host, executable)])
  const { child, outcome } = await startClaimant(run, home, executable)
  const noted = outcome.then(async (result) => {
    await remember(run, home.key, { gaveUp: null, ...(result.kind === 'answered' && { codex }) })
    await ended((await listBackups(home)).filter((path) => !backupsBefore.includes(path)))
    return result
  })
  return { child, outcome: noted }
}
