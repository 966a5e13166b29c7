import type { Row } from '../../sqlite/read-only-database.ts'
import type { Home } from '../home/home.ts'
import { databaseOf } from './databases.ts'

/** Marks a goal that Tender set only to give a conversation a preview. No person picks this budget. */
export const PLACEHOLDER_TOKEN_BUDGET = 836_337

const GOALS_QUERY = `SELECT thread_id AS id,
  status = 'paused' AND token_budget = ${PLACEHOLDER_TOKEN_BUDGET} AND tokens_used = 0 AS isPlaceholder FROM thread_goals`

/** The conversations that have a goal. Null if the goals cannot be read. */
export async function goalsIn(home: Home): Promise<{ all: Set<string>; placeholders: string[] } | null> {
  const goals = await databaseOf(home, 'goals')
  const rows = goals ? await home.reader.query(goals, GOALS_QUERY).catch(() => null) : null
  const idsOf = (some: Row[]): string[] => some.map(({ id }) => String(id))
  return rows && { all: new Set(idsOf(rows)), placeholders: idsOf(rows.filter(({ isPlaceholder }) => isPlaceholder)) }
}
