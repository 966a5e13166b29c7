import type { Home } from '../../codex/home/home.ts'
import { inspectIndex } from '../../codex/index/databases.ts'
import type { StandBy } from '../../codex/stand-by/records.ts'
import { findConversation } from '../../codex/stand-by/resume.ts'
import type { Run } from '../../process/run.ts'

/** Codex shows the first 29 characters of the id. */
const ID_PREFIX = /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{4,12}/

/** A UUID. */
const ID_CHARACTERS = 36

export function isWholeId(id: string): boolean {
  return id.length >= ID_CHARACTERS
}

/** The start of the conversation's id, from the title of a pane's Codex. */
export function conversationPrefixIn(title: string): string | null {
  return ID_PREFIX.exec(title)?.[0] ?? null
}

/** The conversation's name, from the same title. Until it has one, Codex shows the id in its place. */
export function conversationNameIn(title: string): string | null {
  const name = / \| (.+)/.exec(title.slice(title.search(ID_PREFIX)))?.[1]
  return name && !ID_PREFIX.test(name) ? name : null
}

/**
 * The whole id, from the index or else from the files. Null only if nothing has been saved under it, as before the
 * first turn. Rejects if that cannot be told.
 */
export async function resolveConversation(
  run: Run,
  home: Home,
  prefix: string,
  standBy?: StandBy | null,
): Promise<string | null> {
  const { database } = await (standBy ? home.reader.inspect(standBy.folder) : inspectIndex(home))
  // A range uses the primary key, and gives no character of the prefix a meaning.
  const sql = 'SELECT id FROM threads WHERE id >= ? AND id < ? LIMIT 2'
  const [row, another] = database ? await home.reader.query(database, sql, prefix, `${prefix}~`).catch(() => []) : []
  return row && !another ? String(row.id) : ((await findConversation(run, home, prefix))?.asked ?? null)
}
