import type { Home } from '../main/codex/home/home.ts'
import type { Recovery } from '../main/codex/recovery/recovery.ts'
import { surveyHome } from '../main/codex/doctor/survey/history-survey.ts'
import type { Supervisor } from '../main/codex/recovery/supervisor.ts'
import { logToStderr } from './context.ts'
import { makeWhole, restoreLabels } from './mending.ts'
import { unreportedBackups } from './progress-display.ts'

export type CatchUp = Record<'beforeCodex' | 'afterCodex', () => Promise<void>>

/** Makes an index whole for `tender codex`. A failure is reported, and does not keep Codex from starting. */
export function catchUpOn(recovery: Recovery, home: Home, supervisor: Supervisor): CatchUp {
  let hasRecovered = false
  supervisor.on('recovered', () => (hasRecovered = true))

  async function catchUp(isDue: boolean): Promise<void> {
    for (const warning of unreportedBackups(supervisor)) logToStderr(warning)
    if (!isDue) return
    const isNewIndex = hasRecovered
    hasRecovered = false
    try {
      // A repair checks the whole home first, which is not worth the wait when every file has its row.
      const lacksRows = isNewIndex && (await surveyHome(recovery, home)).missing.length > 0
      await (lacksRows ? makeWhole : restoreLabels)(recovery, home, supervisor)
    } catch (error) {
      logToStderr('Could not check that the index has all your conversations, or keep a copy of their names', error)
    }
  }

  return {
    // This does nothing unless the index has just been built or rebuilt, so a healthy start is not slowed.
    beforeCodex: () => catchUp(hasRecovered),
    // Codex may have rebuilt a database by itself, and the user may have named or pinned something.
    afterCodex: () => supervisor.refresh().then(() => catchUp(supervisor.isOpen)),
  }
}
