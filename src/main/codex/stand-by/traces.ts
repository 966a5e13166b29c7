// What Codex leaves in an index's databases when it works on a conversation. Its picker adds a row for each
// conversation that it merely shows, and leaves none of these.
import { readdir } from 'node:fs/promises'
import type { Home } from '../home/home.ts'
import type { Row } from '../index/read-only-database.ts'

/** One index, real or stand-by, read afresh at each call. */
export class Traces {
  readonly #home: Home
  readonly #folder: string

  constructor(home: Home, folder: string) {
    this.#home = home
    this.#folder = folder
  }

  /** By rollout id, how much of each paginated file is in the transcript. A resume, a turn and a rewind all add to it. */
  async bytesRead(): Promise<Map<string, number>> {
    const table = 'thread_history_projection_state'
    const rows = await this.#select('thread_history', table, 'thread_id, next_rollout_byte_offset AS bytes')
    return new Map(rows.map((row) => [String(row.thread_id), Number(row.bytes)]))
  }

  /** The conversations that have had a turn here. Codex 0.146.0 does not note them. */
  async answered(): Promise<Set<string>> {
    return new Set(
      (await this.#select('state', 'thread_read_receipts', 'thread_id')).map((row) => String(row.thread_id)),
    )
  }

  /** The ids of the turns in a conversation's first file and in one other, as far as they are in the transcript. */
  async turnsIn(id: string, rollout: string): Promise<string[]> {
    const rows = await this.#select(
      'thread_history',
      'thread_turns',
      'turn_id',
      'WHERE thread_id IN (?, ?)',
      id,
      rollout,
    )
    return rows.map((row) => String(row.turn_id))
  }

  /** Whether the log shows a conversation being open. The log may lack its last seconds, so a no proves nothing. */
  async loggedOpen(id: string): Promise<boolean> {
    return (await this.#select('logs', 'logs', 'id', 'WHERE thread_id = ? LIMIT 1', id)).length > 0
  }

  /** Runs a query. A database or a table that this version of Codex has not made gives no rows. */
  async #select(family: string, table: string, columns: string, rest = '', ...values: string[]): Promise<Row[]> {
    const { host, reader } = this.#home
    const pattern = new RegExp(`^${family}_\\d+\\.sqlite$`)
    const names = (await readdir(host.outsidePath(this.#folder))).filter((name) => pattern.test(name))
    const selections = names.map(async (name) => {
      const database = host.path.join(this.#folder, name)
      const tables = await reader.query(database, 'SELECT name FROM sqlite_master WHERE name = ?', table)
      return tables.length > 0 ? reader.query(database, `SELECT ${columns} FROM ${table} ${rest}`, ...values) : []
    })
    return (await Promise.all(selections)).flat()
  }
}
