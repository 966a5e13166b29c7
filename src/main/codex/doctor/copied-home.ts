// Codex's index holds absolute paths. In a copy of a home they lead to the original's files, and Codex writes there.
import type { Verdict } from '../../../shared/codex/index-status.ts'
import type { Home } from '../home/home.ts'
import { isGone, mapInBatches } from '../home/host-files.ts'
import { rolloutExists, rolloutsByConversation } from '../index/rollout-files.ts'
import type { Recovery } from '../recovery/recovery.ts'
import type { ConversationFile } from './survey/history-survey.ts'

const OUTSIDE = 'FROM threads WHERE instr(rollout_path, ?) <> 1'

/** One row for each day's folder, so that little crosses to the main thread where a link leads to the home. */
const FOLDERS_QUERY = `SELECT min(rollout_path) AS path ${OUTSIDE} GROUP BY substr(rollout_path, 1, instr(rollout_path, 'rollout-2'))`

const HISTORY_FOLDER = /^.*[\\/](archived_)?sessions(?=[\\/])/

export interface CopiedHome {
  /** The home that the rows lead to. Of several, the first. */
  original: string
  database: string
  /** The conversations whose next turn would be written there, each with its path there. */
  conversations: ConversationFile[]
  /** The two homes use one index, so to correct it for one would make it wrong for the other. */
  sharesIndex: boolean
  /** Whether this home has a file of its own for each of them. */
  hasEveryFile: boolean
}

/**
 * Null unless the index would have Codex write to the files of a home that this one was copied from. For a healthy
 * home it costs one query. Homes that share an index, each with its own conversations, are not copies.
 */
export async function copiedFrom(recovery: Recovery, home: Home, verdict: Verdict): Promise<CopiedHome | null> {
  const { host, reader, env } = home
  const { database } = verdict
  // Codex may well start on an index that Tender does not support.
  if ((verdict.state !== 'ready' && verdict.state !== 'unsupported') || database === null) return null
  const inside = home.path + host.path.sep
  const samples = await reader.query(database, FOLDERS_QUERY, inside).catch((error: unknown) => {
    // As with a later Codex's table, or damage on which the user has chosen to start.
    recovery.run.log(`Could not check whether ${home.path} is a copy of another home`, error)
    return []
  })
  const folders = await otherHistoryFolders(home, samples)
  if (folders.length === 0) return null

  const [rows, ownFiles] = await Promise.all([
    reader.query(database, `SELECT id, rollout_path AS path ${OUTSIDE} ORDER BY rollout_path`, inside),
    rolloutsByConversation(home),
  ])
  let copy: CopiedHome | null = null
  for (const folder of folders) {
    const other = await recovery.locate({ host, env, path: host.path.dirname(folder) })
    const sharesIndex = other.key === home.key
    // An index that came with this home's folder, from a home that still has its own, was copied with or without the files.
    const isCopiedIndex =
      !sharesIndex && database.startsWith(inside) && (await reader.inspect(other.sqliteHome)).database !== null
    const candidates = rows
      .map(({ id, path }) => ({ id: String(id), path: String(path) }))
      .filter(({ id, path }) => historyFolderOf(path) === folder && (isCopiedIndex || ownFiles.has(id)))
    const isThere = await mapInBatches(candidates, ({ path }) => rolloutExists(home, path))
    const found = candidates.filter((_, at) => isThere[at])
    if (found.length === 0) continue
    copy ??= { original: other.path, database, conversations: [], sharesIndex: false, hasEveryFile: true }
    copy.conversations = copy.conversations.concat(found)
    copy.sharesIndex ||= sharesIndex
    copy.hasEveryFile &&= found.every(({ id }) => ownFiles.has(id))
  }
  return copy
}

/** The `sessions` and `archived_sessions` folders of these rows that exist, and are not the home's own under another name. */
async function otherHistoryFolders(home: Home, rows: Record<string, unknown>[]): Promise<string[]> {
  const { host, reader } = home
  const others: string[] = []
  for (const folder of new Set(rows.map(({ path }) => historyFolderOf(String(path))))) {
    if (folder === undefined || (await isGone(home, folder))) continue
    const own = host.path.join(home.path, host.path.basename(folder))
    if ((await reader.realPath(folder)) !== (await reader.realPath(own))) others.push(folder)
  }
  return others
}

function historyFolderOf(path: string): string | undefined {
  return HISTORY_FOLDER.exec(path)?.[0]
}
