import type { Home } from '../home/home.ts'
import type { Run } from '../../process/run.ts'
import { StandByRecords } from './records.ts'

/**
 * The conversations in the indexes of a home's stand-bys, which are for the hand-back to add. One that the real index
 * learnt of sooner could still be rewound, and would then resume with the turn that was undone. Null with no stand-by.
 */
export async function standByConversations(run: Run, home: Home): Promise<Set<string> | null> {
  const { reader } = home
  const records = await new StandByRecords(run, home).list()
  const pending = records.filter(({ stage }) => stage.kind !== 'kept' && stage.kind !== 'verified')
  if (pending.length === 0) return null
  const ids = new Set<string>()
  for (const { folder } of pending) {
    // One that cannot be read is not made yet, or will never be handed back. A file in use is left alone in any case.
    const { database } = await reader.inspect(folder)
    const rows = database ? await reader.query(database, 'SELECT id FROM threads').catch(() => []) : []
    for (const { id } of rows) ids.add(String(id))
  }
  return ids
}
