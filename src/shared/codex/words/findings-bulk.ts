import type { Finding, Severity } from '../findings.ts'
import { size } from '../../words/figures.ts'
import { finding } from './findings.ts'
import { SAFE } from '../../words/notice.ts'

export type BulkKind = 'clones' | 'text-log' | 'backups' | 'unknown'

const KINDS: Record<BulkKind, { severity: Severity; what: string; advice: string }> = {
  clones: {
    severity: 'warning',
    what: 'clones that interrupted upgrades of plugin marketplaces have left behind',
    advice: 'Nothing uses these clones. Quit Codex, then delete them with the command. Installed plugins stay.',
  },
  'text-log': {
    severity: 'warning',
    what: "Codex's diagnostic log",
    advice: 'Quit Codex, which keeps the file open, then delete it with the command.',
  },
  backups: {
    severity: 'info',
    what: 'databases that were set aside',
    advice:
      'Codex does not read these databases. The command deletes them, and any names, pins or goals that only they hold.',
  },
  unknown: {
    severity: 'info',
    what: 'files that are not history',
    advice: 'Tender cannot tell whether you need these files, so look before you delete any.',
  },
}

export function sizeText({ bytes, isPartial }: { bytes: number; isPartial: boolean }): string {
  return `${isPartial ? 'at least ' : ''}${size(bytes)}`
}

export function bulk(kind: BulkKind, path: string, amount: string, command: string | null): Finding {
  const { severity, what, advice } = KINDS[kind]
  return finding('bulk', {
    id: `bulk:${path}`,
    severity,
    summary: `${path} holds ${amount} of ${what}.`,
    advice: `${SAFE} ${advice}`,
    paths: [path],
    command,
  })
}
