import type { Finding } from '../../../../shared/codex/findings.ts'
import { agreeing } from '../../../../shared/codex/words/findings.ts'
import { conversations } from '../../../../shared/words/figures.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import type { HistorySurvey } from '../survey/history-survey.ts'
import { finding, pathsOf } from './finding.ts'

export function checkMissingRows({ missing }: HistorySurvey): Finding | null {
  if (missing.length === 0) return null
  const paths = pathsOf(missing)
  return finding('missing-rows', {
    severity: 'warning',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'is', 'are')} on the disk but not in Codex's index.`,
    advice: `${SAFE} Codex's picker may leave them out. Tender can have Codex add them, which changes no file.`,
    paths,
    remedy: { kind: 'automatic', label: 'Add to the index' },
  })
}
