import type { Home } from '../home/home.ts'
import { readSessionMeta } from '../index/rollout-files.ts'
import { call, refusalIn, type ServedIndex, setArchived } from '../app-server/thread-calls.ts'
import type { Traces } from './traces.ts'

/**
 * Has an index read the turns that a conversation had before a rewind or a fork, and gives whether it now has them.
 * They are in earlier files, which the model hears but which a resume does not add to the transcript. Codex reads them
 * to look for the turn at which to fork, so it is asked to fork at a turn that does not exist. An archived
 * conversation is unarchived for that.
 */
export async function fillTranscript(home: Home, side: ServedIndex, traces: Traces, id: string): Promise<boolean> {
  const base = (await readSessionMeta(home, (await side.threads.get(id)).rollout_path))?.history_base
  if (!base) return true
  await setArchived(side, id, false)
  await call(side.server, 'fork', id, { lastTurnId: 'no-such-turn', excludeTurns: true, ephemeral: true }).catch(
    refusalIn,
  )
  return ((await traces.bytesRead()).get(base.thread_id) ?? 0) >= base.end_byte_offset
}
