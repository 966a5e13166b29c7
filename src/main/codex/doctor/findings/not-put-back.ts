import type { Finding } from '../../../../shared/codex/findings.ts'
import { finding } from './finding.ts'

export function standByNotBack(): Finding {
  return finding('not-put-back', {
    id: 'not-put-back:stand-by',
    severity: 'warning',
    summary: "Work from a stand-by could not be brought into Codex's index.",
    advice: 'Tender has kept the stand-by. Mend the cause that it printed, and run this command again.',
  })
}

export function standBysLeft(paths: string[]): Finding {
  return finding('not-put-back', {
    id: 'not-put-back:stand-by',
    severity: 'warning',
    summary: "Work from a stand-by is not in Codex's index yet.",
    advice: "Until it is, Codex's picker may lack its conversations, names and pins.",
    paths,
    remedy: { kind: 'automatic', label: 'Bring it in' },
  })
}

export function labelsNotBack(): Finding {
  return finding('not-put-back', {
    id: 'not-put-back:labels',
    severity: 'warning',
    summary: 'Some names, pins or goals could not be read, or could not be put back.',
    advice: 'Tender has kept any copy that it had. Mend the cause that it printed, and run this command again.',
  })
}
