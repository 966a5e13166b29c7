// What a search needs of every conversation, and of every word. Both are kept from one key to the next, for as long as
// the index is unchanged.
import type { HistorySearch } from '../../shared/history/history.ts'
import { isWithin } from '../../shared/paths.ts'
import { type HistoryDatabase, PASSAGE_IDS } from './database.ts'
import { Postings } from './postings.ts'
import { projectOf } from './summaries.ts'

/** Enough for the words of a query, each in both its forms. */
const CACHED_QUERIES = 24

export interface CatalogItem {
  key: number
  /** In `Catalog.items`. */
  place: number
  agent: string
  folder: string | null
  updatedAt: number
  passages: number
}

type Row = [
  key: number,
  parent: number | null,
  agent: string,
  folder: string | null,
  updatedAt: number,
  passages: number,
]

let last: Catalog | undefined

export class Catalog {
  /** The latest first. */
  readonly items: CatalogItem[] = []
  readonly #revision: string
  /** By key. A sub-agent's conversation counts for its parent, and one that went on under another id for that. */
  readonly #owners = new Map<number, CatalogItem>()
  readonly #postings = new Map<string, Postings>()

  static of(database: HistoryDatabase): Catalog {
    const revision = database.revision()
    if (!last || last.#revision !== revision) last = new Catalog(database, revision)
    return last
  }

  private constructor(database: HistoryDatabase, revision: string) {
    this.#revision = revision
    const rows = jsonOf<Row>(
      database,
      `SELECT json_group_array(json_array(c.key, (SELECT key FROM conversations
        WHERE id = coalesce(c.parent_id, c.continued_in) AND account = c.account AND updated_at IS NOT NULL),
        agent, folder, updated_at, passages)) AS json
      FROM conversations c CROSS JOIN accounts a ON a.key = c.account WHERE updated_at IS NOT NULL`,
    )
    const parents = new Map<number, number>()
    for (const [key, parent, agent, folder, updatedAt, passages] of rows) {
      if (parent !== null) parents.set(key, parent)
      else this.#owners.set(key, { key, place: 0, agent, folder, updatedAt, passages })
    }
    this.items = [...this.#owners.values()].sort((a, b) => b.updatedAt - a.updatedAt)
    for (const [place, item] of this.items.entries()) item.place = place
    for (const key of parents.keys()) {
      // A set visits what is added to it, and so ends even if the parents form a circle.
      const line = new Set([key])
      for (const member of line) line.add(parents.get(member) ?? member)
      const owner = this.#owners.get([...line].at(-1) ?? key)
      if (owner) this.#owners.set(key, owner)
    }
  }

  postings(database: HistoryDatabase, match: string): Postings {
    const postings = this.#postings.get(match) ?? this.#lookUp(database, match)
    this.#postings.delete(match)
    this.#postings.set(match, postings)
    for (const oldest of [...this.#postings.keys()].slice(0, -CACHED_QUERIES)) this.#postings.delete(oldest)
    return postings
  }

  #lookUp(database: HistoryDatabase, match: string): Postings {
    const ids = jsonOf<number>(database, 'SELECT json_group_array(rowid) AS json FROM terms(?)', match)
    const owners = new Int32Array(ids.length)
    for (let [at, end, owner] = [0, 0, -1]; at < ids.length; at++) {
      const id = ids[at] ?? 0
      if (id >= end) {
        const key = Math.floor(id / PASSAGE_IDS)
        end = (key + 1) * PASSAGE_IDS
        owner = this.#owners.get(key)?.place ?? -1
      }
      owners[at] = owner
    }
    return new Postings(ids, owners, this.items.length)
  }
}

export function filtered(items: CatalogItem[], { agent, folders, since = -Infinity }: HistorySearch): CatalogItem[] {
  const matching = items.filter((item) => item.updatedAt >= since && (agent === undefined || item.agent === agent))
  if (!folders) return matching
  const isWanted = (path: string | null): boolean =>
    path !== null && folders.some((folder) => isWithin(path, folder) || isWithin(projectOf(path), folder))
  const wanted = new Set([...new Set(matching.map(({ folder }) => folder))].filter(isWanted))
  return matching.filter(({ folder }) => wanted.has(folder))
}

/** One text of JSON leaves SQLite several times as fast as the same values in rows. */
function jsonOf<T>(database: HistoryDatabase, sql: string, ...values: string[]): T[] {
  return JSON.parse(database.get<{ json: string }>(sql, ...values)?.json ?? '[]') as T[]
}
