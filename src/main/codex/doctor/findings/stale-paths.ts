import type { Finding, Remedy } from '../../../../shared/codex/findings.ts'
import { copiedHomeText } from '../../../../shared/codex/words/copied-home.ts'
import { closeFirst } from '../../../../shared/codex/words/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { conversations } from '../../../../shared/words/figures.ts'
import { idsInName } from '../../index/history.ts'
import type { CheckContext } from '../check-context.ts'
import type { CopiedHome } from '../copied-home.ts'
import type { HistorySurvey } from '../survey/history-survey.ts'
import type { FileFaults } from './conversations.ts'
import { AFTER_NEW_INDEX, finding, pathsOf, setAsideRemedy } from './finding.ts'

/** Old Codex corrects a path when it lists the home's own file. New Codex has no call that does. */
const CORRECT: Remedy = { kind: 'automatic', label: 'Correct the index' }

export async function checkStalePaths(
  context: CheckContext,
  survey: HistorySurvey,
  { faults }: FileFaults,
): Promise<Finding | null> {
  // Codex cannot correct the row of an unreadable file, which has its own finding. A stale row shares only its id with it.
  const unreadableIds = new Set([...faults.keys()].map((path) => idsInName(path)[0]))
  const paths = pathsOf(survey.stale.filter(({ id }) => !unreadableIds.has(id)))
  if (paths.length === 0) return null
  const harm = `${SAFE} But Codex cannot resume them, or writes their new turns to the old place.`
  const aside = context.generation === 'old' ? null : await setAsideRemedy(context, [survey.index])
  return finding('stale-paths', {
    severity: 'error',
    summary: `Codex's index has the wrong place for ${conversations(paths.length)}, as after a home is moved or copied.`,
    advice: aside
      ? `${harm} ${closeFirst(aside.holders)}The command moves the index into db-backups. ${AFTER_NEW_INDEX}`
      : `${harm} Tender can have Codex correct the index, which changes no file.`,
    paths,
    remedy: aside ?? CORRECT,
  })
}

/** Once Codex `hasTried` in vain to correct the index, it has to be set aside, or no pane could ever start. */
export async function copiedHomeFinding(context: CheckContext, copy: CopiedHome, hasTried = false): Promise<Finding> {
  const paths = pathsOf(copy.conversations)
  const parts = { severity: 'error', summary: copiedHomeText(copy.original, paths.length), paths } as const
  if (copy.sharesIndex) {
    const advice = `${SAFE} Both homes use one index. Give this one its own: remove or change sqlite_home in its config.toml, or CODEX_SQLITE_HOME.`
    return finding('stale-paths', { ...parts, advice })
  }
  if (context.generation === 'old' && copy.hasEveryFile && !hasTried) {
    const advice = `${SAFE} Tender can have Codex correct this home's index, which changes no file.`
    return finding('stale-paths', { ...parts, advice, remedy: CORRECT })
  }
  const remedy = await setAsideRemedy(context, [copy.database])
  const advice = `${SAFE} ${closeFirst(remedy.holders)}The command moves this home's index into db-backups. ${AFTER_NEW_INDEX}`
  return finding('stale-paths', { ...parts, advice, remedy })
}
