import { mayHaveFinding } from '../../shared/codex/matching-finding.ts'
import type { Failure } from '../../shared/codex/start-failures.ts'
import type { Home } from '../codex/home/home.ts'
import type { Shutdown } from '../process/shutdown.ts'
import type { Services } from './services.ts'

/** After a recovery, adds the conversations that the index lacks. After a failed one, checks the home for the cause. */
export function followSupervisors({ recovery, standBys, checks, run }: Services, shutdown: Shutdown): void {
  const completeIndex = async (home: Home): Promise<void> => {
    // A `tender codex --now` may have come and gone during the recovery. Its work goes back first.
    await standBys
      .handBack(home)
      .catch((error: unknown) => shutdown.begun || run.log(`Could not hand back to ${home.path}`, error))
    await checks.of(home).mend()
  }
  recovery.on('recovered', (home) => void completeIndex(home))

  const diagnosed = new WeakSet<Failure>()
  recovery.on('change', () => {
    for (const { status, home } of recovery.supervisors) {
      const { failure } = status
      if (!failure || diagnosed.has(failure) || !mayHaveFinding(failure.kind)) continue
      diagnosed.add(failure)
      void checks.of(home).check()
    }
  })
}
