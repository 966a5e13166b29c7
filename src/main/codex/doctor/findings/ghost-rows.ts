import type { Finding } from '../../../../shared/codex/findings.ts'
import { agreeing } from '../../../../shared/codex/words/findings.ts'
import { conversations } from '../../../../shared/words/figures.ts'
import type { HistorySurvey } from '../survey/history-survey.ts'
import { finding, pathsOf } from './finding.ts'
import type { FileFaults } from './unreadable-conversation.ts'

export function checkGhostRows({ ghosts }: HistorySurvey): Finding | null {
  if (ghosts.length === 0) return null
  const paths = pathsOf(ghosts)
  return finding('ghost-rows', {
    severity: 'info',
    summary: `Codex's index still has ${conversations(paths.length)} whose ${agreeing(paths.length, 'file is', 'files are')} gone.`,
    advice: 'Codex hides them, so nothing needs doing. To have one back, restore its file to the same place.',
    paths,
  })
}

export function checkOrphanedForks({ orphans: paths }: FileFaults): Finding | null {
  if (paths.length === 0) return null
  return finding('ghost-rows', {
    id: 'ghost-rows:forks',
    severity: 'warning',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'goes', 'go')} on from a file that is gone.`,
    advice:
      'A fork or a rewind keeps its earlier turns in the original file. Codex lists these and cannot resume them, ' +
      'until that file is restored from a backup.',
    paths,
  })
}
