import type { Finding } from '../../../../shared/codex/findings.ts'
import { finding } from './finding.ts'

/** `what` completes "Tender could not check". */
export function unchecked(what: string, cause: string): Finding {
  return finding('unchecked', {
    id: `unchecked:${what}`,
    severity: 'warning',
    summary: `Tender could not check ${what}. ${cause}`,
    advice: 'Nothing was changed. Check again once the cause is gone.',
  })
}
