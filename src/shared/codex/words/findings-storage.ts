import type { FileHolder, Finding } from '../findings.ts'
import { type DatabaseRole, familyOf, nameOfDatabase } from './databases.ts'
import { size } from '../../words/figures.ts'
import { sizeText } from './findings-bulk.ts'
import { closeFirst, finding, type SetAside, setAsideRemedy } from './findings.ts'
import { SAFE } from '../../words/notice.ts'

export const AFTER_NEW_INDEX =
  'Codex then indexes your conversations again, and Tender puts back their names, and the pins and sections of which it has a copy.'

export const COPY_FIRST = 'First run "tender doctor", which makes a copy of your pins and sections.'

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

export function damagedDatabase(role: DatabaseRole, path: string, damage: string, aside: SetAside): Finding {
  const { name, after } = DATABASES[role]
  const cause = damage.replace(/^\*\*\* in database main \*\*\*\s*/, '').split('\n')[0]
  return finding('damaged-database', {
    // Several databases can have one of these roles.
    id: `damaged-database:${role === 'memories' || role === 'other' ? familyOf(nameOfDatabase(path)) : role}`,
    severity: 'error',
    summary: `Codex's ${name} is damaged. SQLite says: ${cause}`,
    advice: `${SAFE} ${closeFirst(aside.holders)}The command moves the database into db-backups. ${after}`,
    paths: [path],
    remedy: setAsideRemedy(aside),
  })
}

export function largeLog(path: string, bytes: number, aside: SetAside): Finding {
  return finding('large-log', {
    severity: 'warning',
    summary: `Codex's log database has grown to ${size(bytes)}.`,
    advice: `${SAFE} ${closeFirst(aside.holders)}The command moves it into db-backups. It holds only diagnostic logs, so you may then delete it.`,
    paths: [path],
    remedy: setAsideRemedy(aside),
  })
}

export function largeLogJournal(path: string, bytes: number, holders: FileHolder[]): Finding {
  return finding('large-log', {
    severity: 'warning',
    summary: `Codex's log database has grown to ${size(bytes)}, most of it in its journal.`,
    advice: `${SAFE} ${closeFirst(holders)}Codex empties the journal when it runs alone and ends cleanly, which Tender can have it do.`,
    count: 1,
    paths: [path, `${path}-wal`],
    remedy: holders.length === 0 ? { kind: 'automatic', label: 'Empty the journal' } : { kind: 'none', holders },
  })
}

export function lackOfSpace(folder: string, freeBytes: number): string {
  return `No space is left on the disk of ${folder}: only ${size(freeBytes)} is free.`
}

export function fullDisk(
  { folder, freeBytes, isFull }: { folder: string; freeBytes: number; isFull: boolean },
  largest: { path: string; bytes: number; isPartial: boolean }[],
): Finding {
  const list = largest.map((entry) => `${entry.path} (${sizeText(entry)})`).join(', ')
  return finding('disk-full', {
    severity: isFull ? 'error' : 'warning',
    summary: isFull ? lackOfSpace(folder, freeBytes) : `The disk of ${folder} has only ${size(freeBytes)} free.`,
    advice:
      'What Codex has saved is safe. On a full disk it still answers, but saves nothing new, and may call its ' +
      `database damaged. Free some space.${list && ` The largest here: ${list}.`}`,
    count: 1,
    paths: largest.map(({ path }) => path),
  })
}
