import { failureOfVerdict, type Verdict } from '../../../shared/codex/index-status.ts'
import { indexesIn } from '../index/databases.ts'
import { fingerprintOf } from '../home/executable.ts'
import { type Home, relocateHome } from '../home/home.ts'
import { type Claimant, startClaimant } from './claimant.ts'
import { DatabaseCheck } from './database-check.ts'
import { updateIndexMemory } from './index-memory.ts'
import { otherHomeOf } from './indexed-home.ts'
import type { ClaimantOutcome, Timing } from './supervisor-machine.ts'
import type { Run } from '../../process/run.ts'

/** What a supervisor is given. */
export interface SupervisorOptions {
  run: Run
  timing?: Timing
  findCodex(home: Home): Promise<string>
  /** Saves the names, pins and goals of a home's indexes. Never rejects. */
  copyLabels(run: Run, home: Home): Promise<void>
}

/**
 * Starts a claimant unless a database is damaged, and notes that this Codex has run on the index. `databases` is null
 * once the user has agreed to a rebuild.
 */
export async function checkedClaim(
  { run, findCodex, copyLabels }: SupervisorOptions,
  wanted: Home,
  verdict: Verdict,
  databases: DatabaseCheck | null,
): Promise<Claimant | ClaimantOutcome> {
  // The wait may have been long, and the claimant finds its index by the settings as they are now.
  const home = await relocateHome(wanted)
  const executable = await findCodex(home)
  const checked = await databases?.check(home, verdict, 'contents')
  if (checked?.damage) return { kind: 'found-damage', failure: checked.damage }
  const unchecked = checked && failureOfVerdict(checked.verdict)
  if (unchecked) return { kind: 'failed', failure: unchecked }
  const owner = await otherHomeOf(home, verdict)
  if (owner) {
    const detail = `The index in ${home.sqliteHome} lists the conversations of ${owner}, and ${home.path} has none.`
    return { kind: 'failed', failure: { kind: 'other-home', detail, paths: [owner] } }
  }

  // Once this index is complete, nothing shows that the names and pins in an earlier build's are still wanted.
  if (verdict.state !== 'ready' && (await indexesIn(home)).length > (verdict.database ? 1 : 0))
    await copyLabels(run, home)
  const codex = await fingerprintOf(home.host, executable)
  const claimant = await startClaimant(run, home, executable)
  const outcome = claimant.outcome.then(async (result) => {
    await updateIndexMemory(run, home.key, { gaveUp: null, ...(result.kind === 'answered' && { codex }) })
    return result
  })
  return { ...claimant, outcome }
}
