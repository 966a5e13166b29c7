// What Codex leaves in an index's databases, real or stand-by, when it works on a conversation. Its picker adds a row
// for each conversation that it merely shows, and leaves none of these.
import { readdir } from 'node:fs/promises'
import { familyOf } from '../../../shared/codex/words/databases.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Row } from '../../sqlite/read-only-database.ts'
import { call, refusalIn, type ServedIndex, setArchived } from '../app-server/thread-calls.ts'
import type { Home } from '../home/home.ts'
import { OFFSETS_QUERY } from '../index/compare-history.ts'
import { readSessionMeta } from '../index/rollout-files.ts'

/** By rollout id, how much of each paginated file is in the transcript. A resume, a turn and a rewind all add to it. */
export async function transcriptOffsets(home: Home, folder: string): Promise<Map<string, number>> {
  const rows = await select(home, folder, 'thread_history', OFFSETS_QUERY)
  return new Map(rows.map(({ id, bytes }) => [String(id), Number(bytes)]))
}

/** The conversations that have had a turn here. Codex 0.146.0 does not note them. */
export async function answeredIn(home: Home, folder: string): Promise<Set<string>> {
  const rows = await select(home, folder, 'state', 'SELECT thread_id FROM thread_read_receipts')
  return new Set(rows.map((row) => String(row.thread_id)))
}

/** The ids of the turns in a conversation's first file and in one other, as far as they are in the transcript. */
export async function turnsIn(home: Home, folder: string, id: string, rollout: string): Promise<string[]> {
  const sql = 'SELECT turn_id FROM thread_turns WHERE thread_id IN (?, ?)'
  return (await select(home, folder, 'thread_history', sql, id, rollout)).map((row) => String(row.turn_id))
}

/** Whether the log shows a conversation being open. The log may lack its last seconds, so a no proves nothing. */
export async function isLoggedAsOpen(home: Home, folder: string, id: string): Promise<boolean> {
  return (await select(home, folder, 'logs', 'SELECT id FROM logs WHERE thread_id = ? LIMIT 1', id)).length > 0
}

/**
 * Has an index read the turns that a conversation had before a rewind or a fork, and gives whether it now has them.
 * They are in earlier files, which the model hears but which a resume does not add to the transcript. Codex reads them
 * to look for the turn at which to fork, so it is asked to fork at a turn that does not exist. An archived
 * conversation is unarchived for that.
 */
export async function fillTranscript(home: Home, index: ServedIndex, folder: string, id: string): Promise<boolean> {
  const base = (await readSessionMeta(home, (await index.threads.get(id)).rollout_path))?.history_base
  if (!base) return true
  await setArchived(index, id, false)
  await call(index.server, 'fork', id, { lastTurnId: 'no-such-turn', excludeTurns: true, ephemeral: true }).catch(
    refusalIn,
  )
  return ((await transcriptOffsets(home, folder)).get(base.thread_id) ?? 0) >= base.end_byte_offset
}

/** Queries each database of a family. A database or a table that this version of Codex has not made gives no rows. */
async function select(home: Home, folder: string, family: string, sql: string, ...values: string[]): Promise<Row[]> {
  const { host, reader } = home
  const names = (await readdir(host.outsidePath(folder))).filter((name) => familyOf(name) === family)
  const noRows = (error: unknown): Row[] => {
    if (messageOf(error).includes('no such table')) return []
    throw error
  }
  const selections = names.map((name) => reader.query(host.path.join(folder, name), sql, ...values).catch(noRows))
  return (await Promise.all(selections)).flat()
}
