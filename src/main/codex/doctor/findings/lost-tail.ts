import type { Finding } from '../../../../shared/codex/findings.ts'
import { agreeing, closeFirst } from '../../../../shared/codex/words/findings.ts'
import { conversations } from '../../../../shared/words/figures.ts'
import type { CheckContext } from '../check-context.ts'
import type { HistorySurvey } from '../survey/history-survey.ts'
import { finding, setAsideRemedy } from './finding.ts'

export async function checkLostTails(context: CheckContext, survey: HistorySurvey): Promise<Finding | null> {
  const { shortened: paths, transcripts } = survey
  if (paths.length === 0 || !transcripts) return null
  const remedy = await setAsideRemedy(context, [transcripts])
  return finding('lost-tail', {
    severity: 'warning',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'has lost its end', 'have lost their ends')}, as after a power cut.`,
    advice:
      'The earlier turns are safe. Codex would show turns that the model no longer has, and leave out your next one. ' +
      `${closeFirst(remedy.holders)}The command moves Codex's transcripts into db-backups. ` +
      'It makes each again from its file when you resume it.',
    paths,
    remedy,
  })
}
