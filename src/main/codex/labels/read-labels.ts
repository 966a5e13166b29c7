import type { Home } from '../home/home.ts'
import { readRenamings } from '../index/renamings.ts'
import { PINNED, Threads } from '../index/threads.ts'
import type { Label, LabelSnapshot } from './label-copy.ts'

/** Rejects unless the index is ready and can be read. `indexName` is for the index of another build. */
export async function readLabels(home: Home, indexName?: string): Promise<LabelSnapshot> {
  const threads = await Threads.in(home, home.sqliteHome, indexName)
  const goalsDatabase = await threads.databaseBeside('goals')
  const readGoals = async () => ({
    id: goalsDatabase ? await databaseIdOf(home, goalsDatabase) : null,
    all: await threads.goals(),
  })
  const [index, rows, sections, goals] = await Promise.all([
    databaseIdOf(home, threads.database),
    threads.summaries(),
    threads.sectionNames(),
    readGoals().catch(() => null),
  ])
  const labels: Label[] = [
    ...sections.filter((id) => id !== PINNED).map((id) => ({ kind: 'section' as const, id })),
    ...rows.flatMap(({ id, name }) => (name ? { kind: 'name' as const, id, name } : [])),
    ...rows.flatMap(({ id, section }) => (section ? { kind: 'place' as const, id, section } : [])),
    ...[...(goals?.all ?? [])].map(([id, goal]) => ({ kind: 'goal' as const, id, goal })),
  ]
  return {
    databases: [threads.database, ...(goals && goalsDatabase ? [goalsDatabase] : [])],
    builds: { index, goals: goals?.id ?? null },
    labels,
    archived: new Map(rows.map(({ id, archived }) => [id, archived])),
    hasGoals: goals !== null,
  }
}

/**
 * A text that tells a database from the one that replaces it. Codex notes when its first migration ran and how many
 * nanoseconds it took, which no second database repeats.
 */
export async function databaseIdOf({ reader }: Home, database: string): Promise<string> {
  const sql = 'SELECT installed_on, execution_time FROM _sqlx_migrations ORDER BY version LIMIT 1'
  const [first] = await reader.query(database, sql)
  return `${first?.installed_on} ${first?.execution_time}`
}

/** The latest name of each conversation, from the list to which Codex appends every renaming. It survives a rebuild. */
export async function readNameList(home: Home): Promise<Map<string, string>> {
  return new Map([...(await readRenamings(home))].map(([id, renamings]) => [id, renamings.at(-1)?.name ?? '']))
}
