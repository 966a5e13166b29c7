import * as z from 'zod'
import { forkName } from '../../../shared/words/stand-by.ts'
import type { Home } from '../../codex/home.ts'
import { isSameRollout, modifiedAt, rolloutExists } from '../../codex/rollout-files.ts'
import { type Goal, goalSchema, isTouched, nameOf, type Thread, type Threads } from '../../codex/threads.ts'

/** What the real index has to learn about one conversation. A null leaves what is there. */
export const changeSchema = z.object({
  id: z.string(),
  archived: z.boolean(),
  /** It goes on as a fork, which gets the name, the section and the goal. */
  rewound: z.boolean(),
  name: z.string().nullable(),
  section: z.string().nullable(),
  goal: goalSchema.nullable(),
})

export type Change = z.infer<typeof changeSchema>

export interface Indexes {
  home: Home
  real: Threads
  standBy: Threads
  /** When the stand-by was made. */
  since: number
}

/** Compares the two indexes. Carrying the changes out destroys the evidence, so they are put on record first. */
export async function planChanges(indexes: Indexes): Promise<Change[]> {
  const goals = await indexes.standBy.goals()
  const changes: Change[] = []
  for (const thread of await indexes.standBy.all()) {
    const change = await changeOf(indexes, thread, goals.get(thread.id) ?? null)
    if (change) changes.push(change)
  }
  return changes
}

async function changeOf(
  { home, real, standBy, since }: Indexes,
  ours: Thread,
  goal: Goal | null,
): Promise<Change | null> {
  const { id, rollout_path: path } = ours
  const [theirs, section, isHere] = await Promise.all([
    real.find(id),
    standBy.sectionOf(ours),
    rolloutExists(home, path),
  ])
  const touched = isTouched(ours, since)
  const change = { id, archived: ours.archived, rewound: false, name: nameOf(ours), section, goal }
  if (theirs === null) {
    // Without a file it has been deleted since, or was never saved, unless its whole folder is out of reach.
    const outOfReach = ours.first_user_message && (await modifiedAt(home, home.host.path.dirname(path))) === null
    return touched && (isHere || outOfReach) ? change : null
  }
  const isThere = await rolloutExists(home, theirs.rollout_path)
  // The file is where the later of the two indexes has put it.
  const archived = isThere ? theirs.archived : ours.archived
  if (touched && !isSameRollout(home, path, theirs.rollout_path)) {
    return { ...change, archived, rewound: true, name: forkName(change.name ?? nameOf(theirs) ?? ours.title) }
  }
  // Another stand-by has deleted or moved it, and its own hand-back sees to that.
  if (!isHere && !isThere) return null
  const name = change.name === nameOf(theirs) ? null : change.name
  return touched || archived !== theirs.archived || name || section || goal ? { ...change, archived, name } : null
}
