// Going on with an earlier conversation on a fresh stand-by, which has no row for it and finds it by its files.
import { CANNOT_RESUME } from '../../../shared/words/stand-by.ts'
import type { Home } from '../../codex/home.ts'
import { rolloutIdOf, rolloutsByConversation } from '../../codex/rollout-files.ts'
import { call } from '../../codex/thread-calls.ts'
import { Threads } from '../../codex/threads.ts'
import type { Run } from '../../process/run.ts'
import type { Gate } from '../start-gate.ts'
import { type Bases, continues, readBases } from './branches.ts'
import { hasWorkedOn } from './in-use.ts'
import { withStandByServer } from './own-server.ts'
import { type StandByRecord, StandByRecords } from './records.ts'
import { followRedirects, wasForked } from './redirects.ts'
import { Traces } from './traces.ts'
import { fillTranscript } from './transcript.ts'

/** The conversation cannot go on yet. The message says why, and what to do. */
export class CannotResume extends Error {}

export interface Conversation {
  /** The id that was asked for, in full. */
  asked: string
  /** The id under which it goes on: its fork's, after a rewind on an earlier stand-by. */
  id: string
  files: string[]
}

/** Null if nothing has been saved under that id or start of an id, as before the first turn. */
export async function findConversation(run: Run, home: Home, prefix: string): Promise<Conversation | null> {
  const files = await rolloutsByConversation(home)
  const [asked, another] = [...files.keys()].filter((id) => id.startsWith(prefix))
  if (another) throw new CannotResume(CANNOT_RESUME.ambiguous(prefix))
  if (!asked) return null
  const id = await followRedirects(new StandByRecords(run, home).folder, home, asked)
  return { asked, id, files: files.get(id) ?? [] }
}

/** Whether a stand-by, other than `ownId`, has the conversation open or holds work on it. */
export async function isHeld(run: Run, home: Home, { asked, id }: Conversation, ownId?: string): Promise<boolean> {
  for (const other of await new StandByRecords(run, home).list()) {
    if (other.id === ownId) continue
    for (const held of new Set([asked, id])) if (await hasWorkedOn(home, other, held)) return true
  }
  return false
}

/**
 * Checks that a conversation can go on on a stand-by. `own` is on record as resuming the conversation already, so of
 * two that start at once at least one sees the other.
 */
export async function readyToResume(
  run: Run,
  gate: Gate,
  own: StandByRecord,
  conversation: Conversation,
): Promise<void> {
  const { home } = gate
  const { id, files } = conversation
  const records = new StandByRecords(run, home)
  if (await isHeld(run, home, conversation, own.id)) throw new CannotResume(CANNOT_RESUME.held)

  const bases = await readBases(home, files)
  if (bases.size <= 1 && ![...bases.values()].some(Boolean)) return
  const threads = await Threads.in(home, own.folder)
  await withStandByServer(run, gate, own, async (server) => {
    await call({ server, threads }, 'read', id)
    const { rollout_path, archived } = await threads.get(id)
    const taken = rolloutIdOf(rollout_path)
    const isRight = isCurrentBranch(taken, await realRolloutOf(home, id), bases, await wasForked(records.folder, id))
    if (!isRight) throw new CannotResume(CANNOT_RESUME.otherBranch)
    // Codex itself answers the resume of an archived one.
    if (!archived) await fillTranscript(home, { server, threads }, new Traces(home, own.folder), id)
  })
}

/**
 * Codex takes the file with the latest time in its name, and accepts no other. That is wrong after a clock stepped
 * back, and where the user has gone on with a conversation as it was before a rewind that was forked.
 */
function isCurrentBranch(taken: string, real: string | null, bases: Bases, isForked: boolean): boolean {
  if (taken === real) return true
  if (isForked || [...bases.values()].includes(taken)) return false
  // An unfinished index may not have come to the later file yet.
  return real === null || continues(bases, taken, real)
}

/**
 * The file that the real index has for a conversation. An index that is not ready can still be read. Null if it has no
 * such row, or is damaged.
 */
async function realRolloutOf({ reader, sqliteHome }: Home, id: string): Promise<string | null> {
  const { database } = await reader.inspect(sqliteHome)
  const sql = 'SELECT rollout_path FROM threads WHERE id = ?'
  const [row] = database ? await reader.query(database, sql, id).catch(() => []) : []
  return row ? rolloutIdOf(String(row.rollout_path)) : null
}
