import * as z from 'zod'
import { messageOf } from '../../../shared/errors.ts'
import type { HandBackReport } from '../../../shared/stand-by.ts'
import type { Home } from '../../codex/home.ts'
import type { Recovery } from '../recovery.ts'
import { shortCall } from '../short-call.ts'
import { type StandByRecord, StandByRecords } from './records.ts'

/** Adds a stand-by's conversations to the real index. It is kept if that index knows one under another file. */
export async function handBackOne(recovery: Recovery, home: Home, record: StandByRecord): Promise<HandBackReport> {
  const report = { standBy: record.id, home: home.path, conversations: 0, forks: [], kept: null }
  try {
    const { database } = await home.reader.inspect(record.folder)
    const rows = database ? await home.reader.query(database, 'SELECT id, rollout_path FROM threads') : []
    await shortCall(recovery, home, { label: 'Handing back' }, async (server) => {
      for (const row of rows) {
        const schema = z.object({ thread: z.object({ path: z.string() }) })
        const { thread } = await server.request('thread/read', { threadId: row.id }, schema)
        if (thread.path !== row.rollout_path) throw new Error(`The index has another file for ${row.id}.`)
      }
    })
    await new StandByRecords(recovery.run, home).remove(record)
    return { ...report, conversations: rows.length }
  } catch (error) {
    return { ...report, kept: { folder: record.folder, reason: { kind: 'failed', cause: messageOf(error) } } }
  }
}
