// opencode keeps all conversations in one SQLite database, which is opened read-only, for one statement at a time.
import { setImmediate as yieldToOtherCalls } from 'node:timers/promises'
import * as z from 'zod'
import { messageOf } from '../../../shared/errors.ts'
import { Draft, NO_NOTES, parseCursor } from '../../conversations/draft.ts'
import { conversationIn, Lister } from '../../conversations/listing.ts'
import { query } from '../../conversations/query.ts'
import type { ConversationReader, Listing, OpenAccount } from '../../conversations/reader.ts'
import { parseJson } from '../../storage/json-lines.ts'
import { accountOf } from '../options/account-folder.ts'
import { MESSAGE_JSON, messageSchema, type MessageState, readMessage } from './opencode-messages.ts'
import { OPENCODE_ACCOUNT } from './opencode-options.ts'

const CURSOR_VERSION = 2
const MESSAGES_AT_ONCE = 50

/** A build from another release channel has a database of its own. */
const DATABASE = /^opencode(-[\w.-]+)?\.db$/

/** The title until the model has made one. */
const PLACEHOLDER_TITLE = /^(New|Child) session - \d{4}-/

/** A conversation's own time does not move with its parts. The last message may be a prompt that waits for the one before it. */
const LIST = `SELECT id, title, time_updated AS at, time_archived AS archived, revert, (
    SELECT group_concat(m.id || m.time_updated || (SELECT count(*) || total(time_updated) FROM part WHERE message_id = m.id))
    FROM (SELECT id, time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 2) m
  ) AS latest FROM session s WHERE id >= ? AND id < ?`

/** `/undo` hides the messages from one on, until the next prompt deletes them. */
const SHOWN = `FROM message m JOIN session s ON s.id = m.session_id
  LEFT JOIN message undone ON undone.id = CASE WHEN json_valid(s.revert) THEN json_extract(s.revert, '$.messageID') END
  WHERE s.id = ? AND (undone.id IS NULL OR (m.time_created, m.id) < (undone.time_created, undone.id))`

const SESSION = `SELECT directory, parent_id AS parent, time_created AS at,
  (SELECT count(*) ${SHOWN} AND (m.time_created, m.id) <= (?, ?)) AS count FROM session WHERE id = ?`

const MESSAGES = `SELECT m.id, m.time_created AS at, ${MESSAGE_JSON} AS json ${SHOWN}
  AND (m.time_created, m.id) > (?, ?) ORDER BY m.time_created, m.id LIMIT ${MESSAGES_AT_ONCE}`

const listedSchema = z.object({
  id: z.string(),
  title: z.string(),
  at: z.number(),
  archived: z.unknown(),
  revert: z.unknown(),
  latest: z.unknown(),
})
const sessionSchema = z.object({
  directory: z.string(),
  parent: z.string().nullable(),
  at: z.number(),
  count: z.number(),
})
const rowSchema = z.object({ id: z.string(), at: z.number(), json: z.string() })

type Key = [time: number, id: string]

interface Place extends MessageState {
  version: number
  /** The last complete message. */
  complete: Key
  /** The last message that anything was taken from, and how many there were up to it. Fewer means that some were undone. */
  last: Key
  count: number
}

export const opencodeReader: ConversationReader = {
  agent: 'opencode',
  label: 'opencode',
  // It opens one from any folder, but works in the old one. If that is gone, each turn ends with no answer.
  isBoundToFolder: true,

  accountOf: (host, env) => accountOf(OPENCODE_ACCOUNT, host, env),

  list: (account) => listing(account, ''),

  find: async (account, id) => conversationIn(await listing(account, id), id),

  async *read(account, conversation, { cursor } = {}) {
    const {
      id,
      files: [database = ''],
    } = conversation
    const stored = parseCursor<Place>(cursor, CURSOR_VERSION)
    const start: Place = {
      version: CURSOR_VERSION,
      complete: [-1, ''],
      last: [-1, ''],
      count: 0,
      isInTurn: false,
      taken: [],
    }
    const [session] = await query(account, database, SESSION, [id, ...(stored ?? start).last, id], sessionSchema)
    const resumes = stored && stored.count === session?.count
    const place = resumes ? stored : start
    const facts = {
      folder: session?.directory ?? null,
      parentId: session?.parent ?? null,
      startedAt: session?.at ?? null,
    }
    const draft = new Draft({ ...(resumes ? stored.notes : NO_NOTES), ...facts }, !resumes)
    for (let hasMore = true; hasMore; await yieldToOtherCalls()) {
      const rows = await query(account, database, MESSAGES, [id, ...place.complete], rowSchema)
      const areComplete = rows.every((row) => {
        if (row.id !== place.last[1]) Object.assign(place, { last: [row.at, row.id], count: place.count + 1 })
        const message = parseJson(row.json, messageSchema)
        if (message && !readMessage(message, draft, place)) return false
        place.complete = place.last
        return true
      })
      hasMore = areComplete && rows.length === MESSAGES_AT_ONCE
      yield draft.batch(place, conversation)
    }
  },
}

async function listing(account: OpenAccount, prefix: string): Promise<Listing> {
  const lister = new Lister(account)
  const found: Listing['conversations'] = []
  for (const entry of lister.entriesOf(account.path).filter(({ name }) => DATABASE.test(name))) {
    const path = lister.path(entry.name)
    try {
      for (const { id, title, at, archived, revert, latest } of await query(
        account,
        path,
        LIST,
        [prefix, `${prefix}~`],
        listedSchema,
      )) {
        const stamp = JSON.stringify([at, title, revert, latest])
        const name = PLACEHOLDER_TITLE.test(title) ? null : title
        found.push({ id, stamp, files: [path], bytes: 0, modifiedAt: at, isArchived: archived !== null, name })
      }
    } catch (error) {
      lister.unreadable.push({ path, cause: messageOf(error) })
    }
  }
  return lister.listing(found)
}
