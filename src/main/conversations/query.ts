import type * as z from 'zod'
import type { Host } from '../hosts/host.ts'
import { type DistroSqlite, findSqlite } from '../sqlite/distro-sqlite.ts'
import { queryDatabase } from '../sqlite/read-only-database.ts'
import type { OpenAccount } from './reader.ts'

const sqliteOfDistro = new WeakMap<Host, DistroSqlite>()

/** Runs one statement on an agent's database, read-only, and gives the rows that fit the schema. */
export async function query<T>(
  { host, sqliteBinding }: OpenAccount,
  database: string,
  sql: string,
  values: (string | number)[],
  schema: z.ZodType<T>,
): Promise<T[]> {
  const rows =
    host.id === 'local'
      ? queryDatabase(host.outsidePath(database), sqliteBinding, sql, values)
      : await (
          await sqliteIn(host)
        )(database, sql, values)
  return rows.flatMap((row) => schema.safeParse(row).data ?? [])
}

async function sqliteIn(host: Host): Promise<DistroSqlite> {
  const sqlite = sqliteOfDistro.get(host) ?? (await findSqlite(host))
  if (!sqlite) throw new Error('To read this database, install python3 or sqlite3 in its distro.')
  sqliteOfDistro.set(host, sqlite)
  return sqlite
}
