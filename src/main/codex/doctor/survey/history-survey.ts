import type { Home } from '../../home/home.ts'
import { isGone, mapInBatches } from '../../home/host-files.ts'
import type { Comparison, PickerEntry } from '../../index/compare-history.ts'
import type { HistoryFaults } from '../../index/conversation-files.ts'
import { databaseOf } from '../../index/databases.ts'
import { timeOfId } from '../../index/history.ts'
import type { Recovery } from '../../recovery/recovery.ts'
import { standByConversations } from '../../stand-by/in-use.ts'
import { openFilesOn } from '../file-holders.ts'

/** Codex writes a new conversation's row long before this. It covers a writer that Tender cannot see. */
const JUST_BEGUN_MS = 60_000

export interface ConversationFile {
  id: string
  /** Absolute, on the home's host. */
  path: string
}

/** How a complete index and the history differ. */
export interface HistorySurvey extends Pick<Comparison, 'fileCount' | 'huge' | 'groups'> {
  /** The databases that were read. */
  index: string
  transcripts: string | null
  /** Readable conversations that have no row. */
  missing: (ConversationFile & { isRewound: boolean })[]
  /** How many more have no row, but have only just begun or belong to a stand-by. */
  deferred: number
  /** Conversations of this home whose row has another `path`. */
  stale: ConversationFile[]
  /** Rows with no file. */
  ghosts: ConversationFile[]
  shortened: string[]
  /** Only of the files that were in doubt, and so were read. */
  unreadable: HistoryFaults['unreadable']
  /** Conversations in which something was said, and that have no preview. */
  unlisted: (PickerEntry & ConversationFile)[]
}

/** Compares a ready index with the conversation files. */
export async function surveyHome({ run }: Recovery, home: Home): Promise<HistorySurvey> {
  const { host, reader } = home
  // Read first, so that a hand-back in between cannot look like a fault.
  const onStandBy = (await standByConversations(run, home)) ?? new Set()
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
  const candidates = rowless.flatMap(({ id, file, isRewound }) => {
    const own = facts.get(file)?.id ?? id
    return own && isReadable(file) ? [{ id: own, path: pathOf(file), isRewound, renamed: own !== id }] : []
  })
  const unknown: HistorySurvey['missing'] = []
  for (const { renamed, ...file } of candidates) {
    const rows = renamed ? await reader.query(index, 'SELECT 1 FROM threads WHERE id = ?', file.id) : []
    if (rows.length === 0) unknown.push(file)
  }
  // Codex keeps a conversation's file open while it is in use. A reader, such as another Tender's check, does not count.
  const written = unknown.length > 0 ? await openFilesOn(host, { forWriting: true }) : new Map<string, unknown>()
  const inUse = new Set([...written.keys()].map((path) => host.path.basename(path)))
  const missing = unknown.filter(
    ({ id, path }) => !onStandBy.has(id) && !hasJustBegun(id) && !inUse.has(host.path.basename(path)),
  )
  const unmatched = comparison.unmatched.filter(({ id }) => !onStandBy.has(id))

  return {
    index,
    transcripts,
    fileCount,
    huge,
    groups,
    missing,
    deferred: unknown.length - missing.length,
    ...(await classifyUnmatchedRows(home, unmatched)),
    shortened: shortened.filter(isReadable).map(pathOf),
    unreadable: examined.flatMap(({ file, fault }) => (fault ? [{ file, fault }] : [])),
    unlisted: withoutPreview.flatMap(({ file, ...entry }) => {
      const words = isReadable(file) ? (facts.get(file)?.firstWords ?? null) : null
      if (words === null || onStandBy.has(entry.id) || hasJustBegun(entry.id)) return []
      return [{ ...entry, title: entry.title || words, path: pathOf(file) }]
    }),
  }
}

/** Whether a conversation began within the last minute. A file's own dates are those of its last copying. */
function hasJustBegun(id: string): boolean {
  return Math.abs(Date.now() - timeOfId(id)) < JUST_BEGUN_MS
}

/** Sorts the rows whose path is not that of a listed file into those that point elsewhere, and those with no file. */
async function classifyUnmatchedRows(
  home: Home,
  rows: Comparison['unmatched'],
): Promise<Pick<HistorySurvey, 'stale' | 'ghosts'>> {
  const leadsTo = linkResolver(home)
  const stale: ConversationFile[] = []
  const ghosts: ConversationFile[] = []
  await mapInBatches(rows, async ({ id, rowPath: path, file }) => {
    if (file !== null && (await leadsTo(path, file))) return
    // A file may have come or moved since the listing, or belong to another home that shares the index.
    const mayBeRight = file === null || path.startsWith(home.path + home.host.path.sep)
    if (mayBeRight && !((await isGone(home, path)) && (await isGone(home, `${path}.zst`)))) return
    const list = file === null ? ghosts : stale
    list.push({ id, path })
  })
  const byPath = (a: ConversationFile, b: ConversationFile): number => (a.path < b.path ? -1 : 1)
  return { stale: stale.sort(byPath), ghosts: ghosts.sort(byPath) }
}

/** Whether a row's path is another way to a file of the history, as when the home or `sessions` is a link. */
function linkResolver({ host, reader, path: root }: Home): (rowPath: string, file: string) => Promise<boolean> {
  const resolved = new Map<string, Promise<string>>()
  const realPath = (folder: string): Promise<string> => {
    const real = resolved.get(folder) ?? reader.realPath(folder)
    resolved.set(folder, real)
    return real
  }
  return async (rowPath, file) => {
    const [top = '', ...below] = file.replace(/\.zst$/, '').split('/')
    const ending = host.path.sep + host.path.join(...below)
    const path = rowPath.replace(/\.zst$/, '')
    if (!path.endsWith(ending)) return false
    return (await realPath(path.slice(0, -ending.length))) === (await realPath(host.path.join(root, top)))
  }
}
