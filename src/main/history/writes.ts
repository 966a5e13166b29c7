// The changes to the index.
import type { ConversationFacts, Entry } from '../../shared/conversations.ts'
import type { ListedConversation } from '../conversations/reader.ts'
import { HistoryDatabase, type IndexLocation, PASSAGE_IDS } from './database.ts'
import { type NewPassage, passagesOf, readPassage } from './passages.ts'
import type { TextSpan } from './shared-text.ts'
import { termsOf } from './terms.ts'

/** What was read of one conversation, between two cursors. */
export interface Addition {
  account: number
  listed: ListedConversation
  /** The stored cursor that it follows. */
  after: string | null
  cursor: string
  isRestart: boolean
  passages: NewPassage<TextSpan>[]
  facts: ConversationFacts
  /** It reaches the end of what was listed. */
  isLast: boolean
}

/** What one transaction adds to the index that has this identity. */
export interface Additions {
  identity: bigint | undefined
  list: Addition[]
  text: SharedArrayBuffer
}

export interface StoredConversation {
  key: number
  stamp: string | null
  cursor: string | null
  title: string | null
  passages: number
}

export function storedConversation(
  database: HistoryDatabase,
  account: number,
  id: string,
): StoredConversation | undefined {
  const sql = 'SELECT key, stamp, cursor, title, passages FROM conversations WHERE id = ? AND account = ?'
  return database.get(sql, id, account)
}

/** False if another Tender, which may not have come as far, was reading one of the same conversations. */
export function storeAdditions(location: IndexLocation, { identity, list, text }: Additions): boolean {
  const database = HistoryDatabase.forWriting(location, identity)
  try {
    return database
      .write(() => list.map((addition) => addToConversation(database, addition, Buffer.from(text))))
      .every(Boolean)
  } finally {
    database.close()
  }
}

/** Stores the text together with its cursor. False, with nothing stored, if the cursor has been moved meanwhile. */
function addToConversation(database: HistoryDatabase, addition: Addition, text: Buffer): boolean {
  const { account, listed, facts, isRestart } = addition
  const stored = storedConversation(database, account, listed.id)
  if ((stored?.cursor ?? null) !== addition.after) return false
  const key = stored?.key ?? database.run('INSERT INTO conversations (account, id) VALUES (?, ?)', account, listed.id)
  const firstId = key * PASSAGE_IDS
  const index = (id: number, terms: string | Buffer): unknown =>
    database.run('INSERT INTO terms (rowid, text) VALUES (?, ?)', id, terms)

  let passages: NewPassage<string | Buffer>[] = addition.passages.map(({ json, terms }) => ({
    json: text.subarray(...json),
    terms: text.subarray(...terms),
  }))
  let count = stored?.passages ?? 0
  if (isRestart && count > 0) {
    const added = addition.isLast ? entriesAdded(database, key, count, passages) : null
    if (added) passages = passagesOf(added)
    else {
      removeText(database, firstId + 1, firstId + count)
      count = 0
    }
  }
  if (facts.title !== (stored?.title ?? null)) {
    if (stored) database.run('DELETE FROM terms WHERE rowid = ?', firstId)
    if (facts.title) index(firstId, termsOf(facts.title))
  }
  for (const { json, terms } of passages.slice(0, PASSAGE_IDS - 1 - count)) {
    database.run('INSERT INTO passages VALUES (?, CAST(? AS TEXT))', firstId + ++count, json)
    index(firstId + count, terms)
  }
  database.run(
    `UPDATE conversations SET parent_id = ?, continued_in = ?, updated_at = ?, passages = ?, folder = ?, branch = ?,
      is_archived = ?, stamp = ?, file = ?, title = ?, cursor = ? WHERE key = ?`,
    ...[
      facts.parentId,
      facts.continuedIn,
      facts.updatedAt,
      count,
      facts.folder,
      facts.branch,
      Number(listed.isArchived),
    ],
    ...[addition.isLast ? listed.stamp : null, listed.files.at(-1) ?? null, facts.title, addition.cursor, key],
  )
  return true
}

/**
 * What a conversation that was read again has gained, or null if it has also lost something. An agent that rewrites its
 * file at each turn thereby costs no `eraseRemovedText`.
 */
function entriesAdded(
  database: HistoryDatabase,
  key: number,
  count: number,
  passages: NewPassage<string | Buffer>[],
): Entry[] | null {
  const entries = passages.flatMap(({ json }) => JSON.parse(String(json)) as Entry[])
  let kept = 0
  for (let number = 1; number <= count; number++) {
    const old = readPassage(database, key * PASSAGE_IDS + number)
    if (JSON.stringify(old) !== JSON.stringify(entries.slice(kept, (kept += old.length)))) return null
  }
  return entries.slice(kept)
}

/** Runs inside `HistoryDatabase.write`. */
export function removeConversation(database: HistoryDatabase, account: number, id: string): void {
  const stored = storedConversation(database, account, id)
  if (!stored) return
  removeText(database, stored.key * PASSAGE_IDS, stored.key * PASSAGE_IDS + stored.passages)
  database.run('DELETE FROM conversations WHERE key = ?', stored.key)
}

function removeText(database: HistoryDatabase, firstId: number, lastId: number): void {
  for (let id = firstId; id <= lastId; id++) database.run('DELETE FROM terms WHERE rowid = ?', id)
  database.run('DELETE FROM passages WHERE id BETWEEN ? AND ?', firstId, lastId)
  database.run('UPDATE state SET removals = removals + 1')
}

/**
 * Takes removed text out of the files' bytes: FTS5's segments, the free space in pages, and the journal. The count of
 * removals is cleared last, so after a kill or a failure the next update does it again.
 */
export function eraseRemovedText(database: HistoryDatabase): void {
  const removals = database.use(() => database.get<{ removals: number }>('SELECT removals FROM state'))?.removals
  if (!removals) return
  // The `secure-delete` options are not enough: FTS5 can keep the start of a deleted term as the key of a page.
  database.use(() => database.exec(`INSERT INTO terms (terms) VALUES ('optimize')`))
  database.use(() => database.exec('VACUUM'))
  database.emptyJournal()
  database.use(() => database.run('UPDATE state SET removals = 0 WHERE removals = ?', removals))
}
