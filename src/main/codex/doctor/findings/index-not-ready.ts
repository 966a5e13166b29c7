import type { Finding } from '../../../../shared/codex/findings.ts'
import type { Verdict } from '../../../../shared/codex/index-status.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { finding } from './finding.ts'

export function indexNotReady(verdict: Verdict, folder: string): Finding {
  const paths = [verdict.database ?? folder]
  if ('cause' in verdict) {
    return finding('index-not-ready', {
      severity: verdict.state === 'unreadable' ? 'error' : 'warning',
      summary:
        verdict.state === 'unsupported'
          ? `Codex's history index was not checked. ${verdict.cause}`
          : `Tender cannot read Codex's history index, and so cannot tell whether it is whole. ${verdict.cause}`,
      advice: `${SAFE} ${verdict.state === 'busy' ? 'Another program is writing to it. Check again soon.' : 'Nothing was changed.'}`,
      paths,
    })
  }
  const isNew = verdict.state === 'unindexed'
  return finding('index-not-ready', {
    severity: isNew ? 'warning' : 'error',
    summary: isNew ? 'Codex has not indexed this home yet.' : "Codex's history index is unfinished.",
    advice: `${SAFE} Codex starts only once the index is complete. Tender can see it through, and then check the rest.`,
    paths,
    remedy: { kind: 'automatic', label: 'Finish indexing' },
  })
}
