import * as z from 'zod'
import { forkName } from '../../../shared/codex/words/stand-by.ts'
import type { Home } from '../home/home.ts'
import type { Renaming } from '../index/renamings.ts'
import { exists } from '../home/host-files.ts'
import { rolloutExists, rolloutIdOf, rolloutsByConversation } from '../index/rollout-files.ts'
import { type Goal, goalSchema, nameOf, type Thread, type Threads } from '../index/threads.ts'
import { continues, readBases } from './branches.ts'
import { nameChangeOf } from './names.ts'
import { Traces } from './traces.ts'
import { showsWorkOn, type Work } from './work.ts'

export const keptNameSchema = z.object({ name: z.string(), madeUp: z.string() })

/** What the real index has to learn about one conversation. A null leaves what is there. */
export const changeSchema = z.object({
  id: z.string(),
  archived: z.boolean(),
  /** It goes on as a fork, which gets the name, the section and the goal. */
  rewound: z.boolean(),
  name: z.string().nullable(),
  section: z.string().nullable(),
  goal: goalSchema.nullable(),
  /** Its earlier name stays, in place of the one that Codex seems to have made up on the stand-by. */
  keptName: keptNameSchema.optional(),
})

export type Change = z.infer<typeof changeSchema>

export interface Indexes {
  home: Home
  real: Threads
  standBy: Threads
  work: Work
  renamings: Map<string, Renaming[]>
  /** Whether an earlier hand-back has forked the conversation. */
  wasForked(id: string): Promise<boolean>
}

/**
 * Compares the two indexes. Carrying the changes out destroys the evidence, so they are put on record first.
 * `added` are those that the real index lacked until a moment ago.
 */
export async function planChanges(indexes: Indexes, added: Set<string>): Promise<Change[]> {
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
async function isOnUnseenBranch({ home, work, wasForked }: Indexes, ours: Thread, theirs: Thread): Promise<boolean> {
  const [rollout, theirRollout] = [rolloutIdOf(ours.rollout_path), rolloutIdOf(theirs.rollout_path)]
  if (rollout === theirRollout) return false
  const bases = await readBases(home, (await rolloutsByConversation(home)).get(ours.id) ?? [])
  // Any of its files will do: a Codex that is killed right after a rewind has read only the one before it.
  if (![...bases.keys()].some((file) => work.bytesRead.has(file))) return false
  if (continues(bases, rollout, theirRollout) && !(await wasForked(ours.id))) return true
  // An index reads a file to its end before it rewinds from it, and when it is handed a fork of it.
  const seen = (await new Traces(home, home.sqliteHome).bytesRead()).get(rollout)
  return seen === undefined || seen < (work.bytesRead.get(rollout) ?? 0)
}
