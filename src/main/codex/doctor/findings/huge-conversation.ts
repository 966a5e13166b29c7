import type { Finding } from '../../../../shared/codex/findings.ts'
import { agreeing } from '../../../../shared/codex/words/findings.ts'
import { conversations, size } from '../../../../shared/words/figures.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import type { Home } from '../../home/home.ts'
import type { HistorySurvey } from '../survey/history-survey.ts'
import { finding } from './finding.ts'

export function checkHugeConversations({ host, path: root }: Home, { huge }: HistorySurvey): Finding | null {
  if (!huge[0]) return null
  const largestBytes = huge[0].bytes
  const paths = huge.map(({ path }) => host.path.join(root, path))
  return finding('huge-conversation', {
    severity: 'info',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'is very large, at', 'are very large, up to')} ${size(largestBytes)}.`,
    advice: `${SAFE} Resuming that one takes about ${size(largestBytes * 1.5)} of memory. A new conversation is lighter.`,
    paths,
  })
}
