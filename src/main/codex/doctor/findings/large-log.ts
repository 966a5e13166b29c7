import type { FileHolder, Finding } from '../../../../shared/codex/findings.ts'
import { closeFirst } from '../../../../shared/codex/words/findings.ts'
import { size } from '../../../../shared/words/figures.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { largeLogIn } from '../../index/log-database.ts'
import type { CheckContext } from '../check-context.ts'
import { finding, setAsideRemedy } from './finding.ts'

export async function checkLogSize(context: CheckContext): Promise<Finding | null> {
  const log = await largeLogIn(context.home)
  if (log === null) return null
  const { path, bytes, isJournal } = log
  if (isJournal) return largeLogJournal(path, bytes, await context.holdersOf(path))
  const remedy = await setAsideRemedy(context, [path])
  return finding('large-log', {
    severity: 'warning',
    summary: `Codex's log database has grown to ${size(bytes)}.`,
    advice: `${SAFE} ${closeFirst(remedy.holders)}The command moves it into db-backups. It holds only diagnostic logs, so you may then delete it.`,
    paths: [path],
    remedy,
  })
}

function largeLogJournal(path: string, bytes: number, holders: FileHolder[]): Finding {
  return finding('large-log', {
    severity: 'warning',
    summary: `Codex's log database has grown to ${size(bytes)}, most of it in its journal.`,
    advice: `${SAFE} ${closeFirst(holders)}Codex empties the journal when it runs alone and ends cleanly, which Tender can have it do.`,
    count: 1,
    paths: [path, `${path}-wal`],
    remedy: holders.length === 0 ? { kind: 'automatic', label: 'Empty the journal' } : { kind: 'none', holders },
  })
}
