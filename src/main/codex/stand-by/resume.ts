// Going on with an earlier conversation on a stand-by. A new one has no row for it, and finds it by its files.
import { CANNOT_RESUME } from '../../../shared/codex/words/stand-by.ts'
import type { Run } from '../../process/run.ts'
import { call } from '../app-server/thread-calls.ts'
import type { Home } from '../home/home.ts'
import { inspectIndex } from '../index/databases.ts'
import { readRenamings } from '../index/renamings.ts'
import { rolloutIdOf, rolloutsByConversation } from '../index/rollout-files.ts'
import { nameOf, Threads } from '../index/threads.ts'
import type { Gate } from '../recovery/start-gate.ts'
import { withStandByServer } from './own-server.ts'
import type { StandByRecord } from './records.ts'
import { type Bases, continues, followRedirects, readBases, wasForked } from './rewinds.ts'
import { fillTranscript } from './traces.ts'
import { giveName } from './work.ts'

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
  const id = await followRedirects(run, home, asked)
  return { asked, id, files: files.get(id) ?? [] }
}

/** Checks that a stand-by takes the right branch of a conversation, and gives it the name and the earlier turns. */
export async function readyToResume(run: Run, gate: Gate, own: StandByRecord, resumed: Conversation): Promise<void> {
  const { id, files } = resumed
  const { home } = gate
  const [bases, real, threads] = await Promise.all([
    readBases(home, files),
    realRowOf(home, id),
    Threads.in(home, own.folder),
  ])
  const known = await threads.find(id)
  // An index that is being rebuilt has lost its names.
  const name = known && nameOf(known) ? null : (real?.name ?? (await readRenamings(home)).get(id)?.at(-1)?.name)
  const hasBranches = bases.size > 1 || [...bases.values()].some(Boolean)
  if (!hasBranches && !name) return
  await withStandByServer(run, gate, own, async (server) => {
    const index = { server, threads }
    if (!known) await call(index.server, 'read', id)
    const { rollout_path, archived } = await threads.get(id)
    const taken = rolloutIdOf(rollout_path)
    const isForked = await wasForked(run, home, id)
    // A stand-by that is taken up again knows its own rewinds. It is wrong only if there has been one elsewhere since.
    const isRight = known
      ? !real || real.rollout === taken || !continues(bases, real.rollout, taken)
      : isCurrentBranch(taken, real?.rollout ?? null, bases, isForked)
    if (!isRight) throw new CannotResume(CANNOT_RESUME.otherBranch)
    // Codex itself answers the resume of an archived one.
    if (archived) return
    if (name) await giveName(home, index, own.folder, id, name)
    await fillTranscript(home, index, own.folder, id)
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

/** A conversation's file and name in the real index, ready or not. Null if that has no such row, or is damaged. */
async function realRowOf(home: Home, id: string): Promise<{ rollout: string; name: string | null } | null> {
  const { database } = await inspectIndex(home)
  const sql = 'SELECT * FROM threads WHERE id = ?'
  const [row] = database ? await home.reader.query(database, sql, id).catch(() => []) : []
  return row ? { rollout: rolloutIdOf(String(row.rollout_path ?? '')), name: nameOf(row) } : null
}
