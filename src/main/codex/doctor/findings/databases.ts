// The findings about a whole database: one that is damaged, an index that is not ready, and a log that is too large.
import type { Finding } from '../../../../shared/codex/findings.ts'
import type { Verdict } from '../../../../shared/codex/index-status.ts'
import { familyOf, nameOfDatabase } from '../../../../shared/codex/words/databases.ts'
import { closeFirst } from '../../../../shared/codex/words/findings.ts'
import { SAFE } from '../../../../shared/codex/words/notice.ts'
import { size } from '../../../../shared/words/figures.ts'
import { sizeOf } from '../../home/host-files.ts'
import type { Database } from '../../index/databases.ts'
import { largeLogIn } from '../../index/log-database.ts'
import type { CheckContext } from '../check-context.ts'
import { AFTER_NEW_INDEX, finding, setAsideRemedy } from './finding.ts'

/** What each database holds, and what comes of setting it aside. */
const DATABASES = {
  index: { name: 'history index', after: AFTER_NEW_INDEX },
  transcripts: { name: 'database of transcripts', after: 'Codex makes each again from its file when you resume it.' },
  goals: {
    name: 'database of goals',
    after: 'Tender then puts back the goals of which it has a copy. Any others are lost.',
  },
  memories: { name: 'database of memories', after: 'Codex then has to work its memories out again.' },
  queue: { name: 'database of queued messages', after: 'Messages that were queued and not yet sent are lost.' },
  logs: { name: 'log database', after: 'It holds only diagnostic logs.' },
  other: { name: 'database', after: 'Tender does not know what it holds. Codex makes a new one.' },
}

/** What SQLite's quick_check finds in one database. It reads the whole file. */
export async function checkDatabase(context: CheckContext, { role, path }: Database): Promise<Finding | null> {
  const { home, generation } = context
  const bytes = await sizeOf(home, path)
  const isUnused = role === 'queue' && generation === 'old'
  if (bytes === null || isUnused || (role === 'logs' && (await largeLogIn(home)))) return null
  const damage = await home.reader.findDamage(path)
  if (damage === null) return null
  const remedy = await setAsideRemedy(context, [path])
  const { name, after } = DATABASES[role]
  const cause = damage.replace(/^\*\*\* in database main \*\*\*\s*/, '').split('\n')[0]
  return finding('damaged-database', {
    // Several databases can have one of these roles.
    id: `damaged-database:${role === 'memories' || role === 'other' ? familyOf(nameOfDatabase(path)) : role}`,
    severity: 'error',
    summary: `Codex's ${name} is damaged. SQLite says: ${cause}`,
    advice: `${SAFE} ${closeFirst(remedy.holders)}The command moves the database into db-backups. ${after}`,
    paths: [path],
    remedy,
  })
}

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

export async function checkLogSize(context: CheckContext): Promise<Finding | null> {
  const log = await largeLogIn(context.home)
  if (log === null) return null
  const { path, bytes, isJournal } = log
  const grown = `Codex's log database has grown to ${size(bytes)}`
  if (isJournal) {
    const holders = await context.holdersOf(path)
    return finding('large-log', {
      severity: 'warning',
      count: 1,
      summary: `${grown}, most of it in its journal.`,
      advice: `${SAFE} ${closeFirst(holders)}Codex empties the journal when it runs alone and ends cleanly, which Tender can have it do.`,
      paths: [path, `${path}-wal`],
      remedy: holders.length === 0 ? { kind: 'automatic', label: 'Empty the journal' } : { kind: 'none', holders },
    })
  }
  const remedy = await setAsideRemedy(context, [path])
  return finding('large-log', {
    severity: 'warning',
    summary: `${grown}.`,
    advice: `${SAFE} ${closeFirst(remedy.holders)}The command moves it into db-backups. It holds only diagnostic logs, so you may then delete it.`,
    paths: [path],
    remedy,
  })
}
