// What Tender reads of conversations in Codex's databases. A column that only some versions have is optional.
import { readdir } from 'node:fs/promises'
import * as z from 'zod'
import { latestOf } from '../../../shared/codex/words/databases.ts'
import type { Row } from '../../sqlite/read-only-database.ts'
import type { Home } from '../home/home.ts'
import { databaseOf, inspectIndex } from './databases.ts'
import { inspectPastLock } from './lock-retry.ts'

const threadSchema = z.object({
  id: z.string(),
  rollout_path: z.string(),
  archived: z.coerce.boolean(),
  title: z.string(),
  first_user_message: z.string(),
  name: z.string().nullish(),
  history_mode: z.string().nullish(),
  model: z.string().nullable(),
  model_provider: z.string(),
  reasoning_effort: z.string().nullable(),
  is_pinned: z.number().optional(),
  thread_section_id: z.string().nullish(),
})

export type Thread = z.infer<typeof threadSchema>

export const goalSchema = z.object({ objective: z.string(), status: z.string(), tokenBudget: z.number().nullable() })

export type Goal = z.infer<typeof goalSchema>

export interface Summary {
  id: string
  archived: boolean
  name: string | null
  section: string | null
}

/** Older versions have a flag for this. Newer ones have a section of this name. */
export const PINNED = 'Pinned'

/** The conversations in one index, real or stand-by. Each call reads it afresh. */
export class Threads {
  readonly database: string
  readonly #home: Home
  readonly #folder: string

  /** In the home's own folder, the index of the Codex that would start now, unless another is named. */
  static async in(home: Home, folder: string, name?: string): Promise<Threads> {
    const isCurrent = folder === home.sqliteHome && name === undefined
    const verdict = await inspectPastLock(() => (isCurrent ? inspectIndex(home) : home.reader.inspect(folder, name)))
    if (verdict.state === 'ready' && verdict.database) return new Threads(home, folder, verdict.database)
    throw new Error(`The index in ${folder} is ${verdict.state}.${'cause' in verdict ? ` ${verdict.cause}` : ''}`)
  }

  private constructor(home: Home, folder: string, database: string) {
    this.#home = home
    this.#folder = folder
    this.database = database
  }

  async all(): Promise<Thread[]> {
    return (await this.#query('SELECT * FROM threads ORDER BY id')).map((row) => threadSchema.parse(row))
  }

  async find(id: string): Promise<Thread | null> {
    const [row] = await this.#query('SELECT * FROM threads WHERE id = ?', id)
    return row ? threadSchema.parse(row) : null
  }

  async get(id: string): Promise<Thread> {
    const thread = await this.find(id)
    if (thread) return thread
    throw new Error(`The index in ${this.#folder} does not have ${id}.`)
  }

  async paths(): Promise<{ id: string; path: string }[]> {
    const rows = await this.#query('SELECT id, rollout_path FROM threads')
    return rows.map((row) => ({ id: String(row.id), path: String(row.rollout_path) }))
  }

  async sectionOf({ thread_section_id: id, is_pinned }: Thread): Promise<string | null> {
    const [section] = id ? await this.#query('SELECT name FROM thread_sections WHERE id = ?', id) : []
    if (section) return String(section.name)
    return is_pinned ? PINNED : null
  }

  async sectionNames(): Promise<string[]> {
    if (!(await this.#columns()).has('thread_section_id')) return []
    return (await this.#query('SELECT name FROM thread_sections ORDER BY id')).map(({ name }) => String(name))
  }

  /** The name and section of every conversation, in the order of the sections. It leaves the long texts unread. */
  async summaries(): Promise<Summary[]> {
    const columns = await this.#columns()
    const ifThere = (column: string, value = column): string => (columns.has(column) ? value : 'NULL')
    const rows = await this.#query(`SELECT id, archived, ${ifThere('name')} AS name, ${ifThere('is_pinned')} AS pinned,
      ${ifThere('thread_section_id', '(SELECT name FROM thread_sections WHERE id = thread_section_id)')} AS section,
      nullif(title, first_user_message) AS title, iif(title = first_user_message, NULL, first_user_message) AS message
      FROM threads ORDER BY ${ifThere('section_position')}, id`)
    return rows.map((row) => ({
      id: String(row.id),
      archived: Boolean(row.archived),
      name: nameOf({ ...row, first_user_message: row.message }),
      section: String(row.section ?? '') || (row.pinned ? PINNED : null),
    }))
  }

  /** The goals, by conversation. Of one conversation, or of all. */
  async goals(id?: string): Promise<Map<string, Goal>> {
    const sql = 'SELECT thread_id, objective, status, token_budget AS tokenBudget FROM thread_goals'
    const rows = await this.#queryBeside('goals', id ? `${sql} WHERE thread_id = ?` : sql, ...(id ? [id] : []))
    // The protocol spells usage_limited as usageLimited.
    const statusOf = (row: Row): string => String(row.status).replace(/_(.)/g, (_, next: string) => next.toUpperCase())
    return new Map(rows.map((row) => [String(row.thread_id), goalSchema.parse({ ...row, status: statusOf(row) })]))
  }

  async queuedMessages(): Promise<number> {
    return (await this.#queryBeside('queue', 'SELECT id FROM queued_items')).length
  }

  /** Goals and the queue have databases of their own, where the version has them at all. */
  async databaseBeside(family: 'goals' | 'queue'): Promise<string | null> {
    const [home, folder] = [this.#home, this.#folder]
    const names = await readdir(home.host.outsidePath(folder))
    const own = folder === home.sqliteHome ? await databaseOf(home, family) : latestOf(names, family)
    const name = own && home.host.path.basename(own)
    return name && names.includes(name) ? home.host.path.join(folder, name) : null
  }

  #query(sql: string, ...values: string[]): Promise<Row[]> {
    return this.#home.reader.query(this.database, sql, ...values)
  }

  async #queryBeside(family: 'goals' | 'queue', sql: string, ...values: string[]): Promise<Row[]> {
    const database = await this.databaseBeside(family)
    return database ? this.#home.reader.query(database, sql, ...values) : []
  }

  async #columns(): Promise<Set<unknown>> {
    return new Set((await this.#query("SELECT name FROM pragma_table_info('threads')")).map(({ name }) => name))
  }
}

/**
 * The name that the user gave a conversation. A conversation in the older file format keeps its name as its title,
 * which is otherwise its first message.
 */
export function nameOf(row: Row): string | null {
  const text = (column: string): string => String(row[column] ?? '').trim()
  return text('name') || (text('title') !== text('first_user_message') && text('title')) || null
}
