import type { Finding } from '../../../../shared/codex/findings.ts'
import type { Failure } from '../../../../shared/codex/start-failures.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { finding } from './finding.ts'

export function brokenCodex({ kind, detail, paths }: Failure): Finding {
  return finding('codex-broken', {
    severity: 'error',
    summary: `${kind === 'codex-missing' ? 'Codex was not found.' : 'Codex does not start.'} ${detail}`,
    advice: `${SAFE} Install it again, as with "npm install -g @openai/codex", or choose another in Settings or with TENDER_CODEX.`,
    paths,
  })
}
