import type { Home } from '../home/home.ts'
import type { Comparison, PickerEntry } from '../index/compare-history.ts'
import type { HistoryFaults } from '../index/conversation-files.ts'
import { databaseOf } from '../index/databases.ts'
import { timeOfId } from '../index/history.ts'
import { openFilesOn } from './open-files.ts'
import { type ConversationFile, judgeUnmatched } from './unmatched-rows.ts'

/** Codex writes a new conversation's row long before this. It covers a writer that Tender cannot see. */
const JUST_BEGUN_MS = 60_000

/** How a complete index and the history differ. */
export interface HistorySurvey extends Pick<Comparison, 'fileCount' | 'huge' | 'groups'> {
  /** The databases that were read. */
  index: string
  transcripts: string | null
  /** Readable conversations that have no row. */
  missing: ConversationFile[]
  /** How many more have no row, but have only just begun or belong to a stand-by. */
  deferred: number
  /** Conversations of this home whose row has another `path`. */
  stale: ConversationFile[]
  /** Rows with no file. */
  ghosts: ConversationFile[]
  shortened: string[]
  /** Of the files that were looked at closely. */
  unreadable: HistoryFaults['unreadable']
  /** Conversations in which something was said, and that have no preview. */
  unlisted: (PickerEntry & ConversationFile)[]
}

/**
 * Compares the index with the conversation files. `onStandBy` has the conversations that a hand-back will bring up to
 * date.
 */
export async function surveyHistory(home: Home, onStandBy: Set<string>): Promise<HistorySurvey> {
  const { host, reader } = home
  const [index, transcripts] = await Promise.all([databaseOf(home, 'index'), databaseOf(home, 'transcripts')])
  if (index === null) throw new Error(`There is no index in ${home.sqliteHome}.`)
  const comparison = await reader.compareHistory(home.path, index, transcripts)
  const { fileCount, huge, groups, rowless, shortened, withoutPreview } = comparison
  const pathOf = (file: string): string => host.path.join(home.path, file)

  const doubtful = new Set([...[...rowless, ...withoutPreview].map(({ file }) => file), ...shortened])
  const examined = doubtful.size > 0 ? await reader.examineFiles(host.outsidePath(home.path), [...doubtful]) : []
  const facts = new Map(examined.map((fact) => [fact.file, fact]))
  const isReadable = (file: string): boolean => facts.get(file)?.fault === null

  // A file that was copied under another name is still the conversation that its first line names.
  const candidates = rowless.flatMap(({ id, file }) => {
    const own = facts.get(file)?.id ?? id
    return own && isReadable(file) ? [{ id: own, path: pathOf(file), renamed: own !== id }] : []
  })
  const unknown: ConversationFile[] = []
  for (const { renamed, ...file } of candidates) {
    const rows = renamed ? await reader.query(index, 'SELECT 1 FROM threads WHERE id = ?', file.id) : []
    if (rows.length === 0) unknown.push(file)
  }
  const isBeingWritten = await writersOf(home, unknown.length > 0)
  const missing = unknown.filter((file) => !onStandBy.has(file.id) && !isBeingWritten(file))

  return {
    index,
    transcripts,
    fileCount,
    huge,
    groups,
    missing,
    deferred: unknown.length - missing.length,
    ...(await judgeUnmatched(
      home,
      comparison.unmatched.filter(({ id }) => !onStandBy.has(id)),
    )),
    shortened: shortened.filter(isReadable).map(pathOf),
    unreadable: examined.flatMap(({ file, fault }) => (fault ? [{ file, fault }] : [])),
    unlisted: withoutPreview.flatMap(({ file, ...entry }) => {
      const words = isReadable(file) ? (facts.get(file)?.firstWords ?? null) : null
      if (words === null || onStandBy.has(entry.id) || hasJustBegun(entry.id)) return []
      return [{ ...entry, title: entry.title || words, path: pathOf(file) }]
    }),
  }
}

/**
 * Gives a test of whether a conversation may still be written to. Codex keeps a conversation's file open for as long as
 * it is in use. A reader, such as another Tender's check, does not count.
 */
async function writersOf(home: Home, needed: boolean): Promise<(file: ConversationFile) => boolean> {
  const names = (needed ? [...(await openFilesOn(home.host, { forWriting: true })).keys()] : []).map((path) =>
    home.host.path.basename(path),
  )
  const open = new Set(names)
  return ({ id, path }) => hasJustBegun(id) || open.has(home.host.path.basename(path))
}

/** Whether a conversation began within the last minute. A file's own dates are those of its last copying. */
function hasJustBegun(id: string): boolean {
  return Math.abs(Date.now() - timeOfId(id)) < JUST_BEGUN_MS
}
