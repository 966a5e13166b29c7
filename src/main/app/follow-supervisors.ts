import { mayHaveFinding } from '../../shared/codex/matching-finding.ts'
import type { Failure } from '../../shared/codex/start-failures.ts'
import type { Home } from '../codex/home/home.ts'
import type { Shutdown } from '../process/shutdown.ts'
import type { Services } from './services.ts'

/** Does what has to follow a supervisor's work: makes a recovered index whole, and looks into one that it gave up. */
export function followSupervisors({ recovery, standBys, checks, run }: Services, shutdown: Shutdown): void {
  const makeWhole = async (home: Home): Promise<void> => {
    // A `tender codex --now` may have come and gone during the recovery. Its work goes back first.
    await standBys
      .handBack(home)
      .catch((error: unknown) => shutdown.begun || run.log(`Could not hand back to ${home.path}`, error))
    await checks.of(home).mend()
  }
  recovery.on('recovered', (home) => void makeWhole(home))

  const lookedInto = new WeakSet<Failure>()
  recovery.on('change', () => {
    for (const { status, home } of recovery.supervisors) {
      const { failure } = status
      if (!failure || lookedInto.has(failure) || !mayHaveFinding(failure.kind)) continue
      lookedInto.add(failure)
      void checks.of(home).check()
    }
  })
}
