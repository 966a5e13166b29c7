import type { Home } from '../../codex/home.ts'
import type { StandBy } from '../../recovery/stand-by/records.ts'

/** Codex shows the first 29 characters of the id. */
const ID_PREFIX = /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{4,12}/

/** The start of the conversation's id, from the title of a pane's Codex. */
export function conversationPrefixIn(title: string): string | null {
  return ID_PREFIX.exec(title)?.[0] ?? null
}

/** The whole id. Null if it is ambiguous, or if nothing has been saved under it yet, as before the first turn. */
export async function resolveConversation(
  home: Home,
  prefix: string,
  standBy?: StandBy | null,
): Promise<string | null> {
  const { database } = await home.reader.inspect(standBy?.folder ?? home.sqliteHome)
  if (database === null) return null
  // A range uses the primary key, and gives no character of the prefix a meaning.
  const sql = 'SELECT id FROM threads WHERE id >= ? AND id < ? LIMIT 2'
  const [row, another] = await home.reader.query(database, sql, prefix, `${prefix}~`)
  return row && !another ? String(row.id) : null
}
