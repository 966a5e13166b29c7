// The record of a making or a restoring that is under way, in the data folder. Each step is on it before it is taken.
// It only says where to look: what is found there is Tender's only if it carries the record's id, or a plain lock.
import { join } from 'node:path'
import * as z from 'zod'
import { identitySchema } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { namesIn } from '../../storage/folders.ts'
import { readStored, removeAbandonedDrafts, removeStored, writeStored } from '../../storage/stored-file.ts'
import { markSchema } from './mark.ts'

const plannedSchema = z.object({
  path: z.string(),
  worktree: markSchema,
  commit: z.string(),
  /** The tree that is checked out, if it is not the commit's. */
  tree: z.string().optional(),
  /** Set where git is older than 2.33, and so cannot give the lock a reason. */
  hasPlainLock: z.boolean().optional(),
  /** The folder that files are copied in from. */
  copiesFrom: z.string().optional(),
  /** What is renamed into it, and has to be renamed back. */
  movesFrom: z.object({ folder: z.string(), names: z.array(z.string()) }).optional(),
})

const RECORD = {
  schema: z.object({
    id: z.string().regex(/^[0-9a-f]{32}$/),
    owner: identitySchema,
    hostId: z.string(),
    repository: z.string(),
    /** The one that all of the repository's worktrees share. */
    gitFolder: z.string(),
    branches: z.array(z.object({ name: z.string(), commit: z.string() })),
    worktrees: z.array(plannedSchema),
    /** Once this is set, the work is finished and no longer undone. */
    isWhole: z.boolean(),
    deleteOnceWhole: z.object({ paths: z.array(z.string()), refs: z.array(z.string()) }),
  }),
}

export type PlannedWorktree = z.infer<typeof plannedSchema>
export type Unfinished = z.infer<typeof RECORD.schema>

/** The reason on the lock of the record's worktree at this index. `git worktree list --verbose` shows it. */
export function lockReasonOf({ id }: Unfinished, index: number): string {
  return `Tender is making this worktree (${id}-${index})`
}

/** The first entry in the reflog of each of the record's branches. */
export function reflogEntryOf({ id }: Unfinished): string {
  return `branch: Created by Tender (${id})`
}

export function saveUnfinished(run: Run, record: Unfinished): Promise<void> {
  return writeStored(join(folderOf(run), `${record.id}.json`), RECORD, record)
}

export function forgetUnfinished(run: Run, { id }: Unfinished): Promise<void> {
  return removeStored(join(folderOf(run), `${id}.json`), RECORD)
}

export async function allUnfinished(run: Run): Promise<Unfinished[]> {
  const folder = folderOf(run)
  await removeAbandonedDrafts(folder)
  const names = (await namesIn(folder)).filter((name) => name.endsWith('.json'))
  const all = await Promise.all(names.map((name) => readStored(join(folder, name), RECORD)))
  for (const stored of all) if ('cause' in stored) run.log(stored.cause)
  return all.flatMap((stored) => (stored.kind === 'found' ? stored.value : []))
}

function folderOf({ dataFolder }: Run): string {
  return join(dataFolder, 'unfinished-worktrees')
}
