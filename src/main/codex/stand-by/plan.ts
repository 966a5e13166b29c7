import { forkName } from '../../../shared/codex/words/stand-by.ts'
import type { Run } from '../../process/run.ts'
import { AppServer } from '../app-server/app-server.ts'
import { call, refusalIn } from '../app-server/thread-calls.ts'
import type { Home } from '../home/home.ts'
import { exists } from '../home/host-files.ts'
import type { Renaming } from '../index/renamings.ts'
import { rolloutExists, rolloutIdOf, rolloutsByConversation } from '../index/rollout-files.ts'
import { type Goal, nameOf, type Thread, type Threads } from '../index/threads.ts'
import { nameChangeOf } from './names.ts'
import type { Change } from './records.ts'
import { continues, readBases, wasForked } from './rewinds.ts'
import { transcriptOffsets } from './traces.ts'
import { showsWorkOn, type Work } from './work.ts'

/** The two indexes of a hand-back, and the evidence of what was done on the stand-by. */
export interface Indexes {
  run: Run
  home: Home
  real: Threads
  standBy: Threads
  work: Work
  renamings: Map<string, Renaming[]>
}

/**
 * Compares the two indexes. `server` runs on the real one, and first adds the conversations that it lacks, since only
 * then does it show which file it takes for them.
 */
export async function planChanges(indexes: Indexes, server: AppServer): Promise<Change[]> {
  const added = new Set<string>()
  for (const { id, path } of await indexes.standBy.paths()) {
    if ((await indexes.real.find(id)) || !(await rolloutExists(indexes.home, path))) continue
    added.add(id)
    // A refusal comes up again with the conversation's change.
    await call(server, 'read', id).catch(refusalIn)
  }
  const goals = await indexes.standBy.goals()
  const changes: Change[] = []
  for (const thread of await indexes.standBy.all()) {
    const touched = added.has(thread.id) || showsWorkOn(indexes.work, thread)
    const change = await changeOf(indexes, thread, goals.get(thread.id) ?? null, touched)
    if (change) changes.push(change)
  }
  return changes
}

async function changeOf(indexes: Indexes, ours: Thread, goal: Goal | null, touched: boolean): Promise<Change | null> {
  const { home, real, standBy, work, renamings } = indexes
  const { id, rollout_path: path } = ours
  const [theirs, section, isHere] = await Promise.all([
    real.find(id),
    standBy.sectionOf(ours),
    rolloutExists(home, path),
  ])
  const { name, keptName } = await nameChangeOf(work, ours, theirs && nameOf(theirs), renamings.get(id) ?? [])
  const change = { id, archived: ours.archived, rewound: false, name, keptName, section, goal }
  // Without a file it has been deleted since, or was never saved, unless its whole folder is gone, as in a moved home.
  const isOutOfReach = !isHere && !(await exists(home, home.host.path.dirname(path)))
  if (theirs === null) return isHere || (isOutOfReach && ours.first_user_message) ? change : null
  const isThere = await rolloutExists(home, theirs.rollout_path)
  // The file is where the later of the two indexes has put it.
  const archived = isThere ? theirs.archived : ours.archived
  if (await isOnUnseenBranch(indexes, ours, theirs)) {
    return {
      id,
      archived,
      rewound: true,
      name: forkName(name ?? nameOf(theirs) ?? ours.title),
      keptName,
      section: section ?? (await real.sectionOf(theirs)),
      goal: goal ?? (await real.goals(id)).get(id) ?? null,
    }
  }
  // Another stand-by has deleted or moved it, and its own hand-back sees to that.
  if (!isHere && !isThere && !isOutOfReach) return null
  return touched || archived !== theirs.archived || name || section || goal ? { ...change, archived } : null
}

/** Whether the stand-by went on in another file than the real index takes, and the real index has yet to learn that. */
async function isOnUnseenBranch({ run, home, work }: Indexes, ours: Thread, theirs: Thread): Promise<boolean> {
  const [rollout, theirRollout] = [rolloutIdOf(ours.rollout_path), rolloutIdOf(theirs.rollout_path)]
  if (rollout === theirRollout) return false
  const bases = await readBases(home, (await rolloutsByConversation(home)).get(ours.id) ?? [])
  // Any of its files will do: a Codex that is killed right after a rewind has read only the one before it.
  if (![...bases.keys()].some((file) => work.bytesRead.has(file))) return false
  if (continues(bases, rollout, theirRollout) && !(await wasForked(run, home, ours.id))) return true
  // An index reads a file to its end before it rewinds from it, and when it is handed a fork of it.
  const seen = (await transcriptOffsets(home, home.sqliteHome)).get(rollout)
  return seen === undefined || seen < (work.bytesRead.get(rollout) ?? 0)
}
