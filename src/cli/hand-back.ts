import type { HandBackReport } from '../shared/stand-by.ts'
import { handBackNotices, handBackSummary } from '../shared/words/stand-by.ts'
import type { Supervisor } from '../main/recovery/supervisor.ts'
import { logToStderr } from './context.ts'

export function printReport(report: HandBackReport): void {
  if (report.conversations > 0) logToStderr(handBackSummary(report))
  for (const { headline, advice } of handBackNotices(report)) logToStderr(`${headline} ${advice}`)
}

/** The gate waits through a "gave up" for the user's Retry. A terminal has no such button, so this gives null. */
export async function unlessGivenUp<T>(
  supervisor: Supervisor,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T | null> {
  const givenUp = new AbortController()
  const check = (): void => {
    if (supervisor.status.phase === 'gave-up') givenUp.abort()
  }
  supervisor.on('change', check)
  check()
  try {
    return await work(givenUp.signal)
  } catch (error) {
    if (givenUp.signal.aborted) return null
    throw error
  } finally {
    supervisor.off('change', check)
  }
}
