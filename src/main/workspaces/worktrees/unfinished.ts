// The record of a making or a restoring that is under way, in the data folder. Each step is on it before it is taken.
// It only says where to look: what is found there is Tender's only if it carries the record's id, or a plain lock.
import { join } from 'node:path'
import * as z from 'zod'
import { isAnswering } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'
import { identitySchema, isSameIdentity, livenessOf } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { readAllStored, removeAbandonedDrafts, removeStored, writeStored } from '../../storage/stored-file.ts'
import { statOf } from './files.ts'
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

/** Ends the first entry in the reflog for a branch with no work of its own, whatever an earlier one of its name had. */
export const BEGAN_EMPTY = ', empty'

/** In a worktree's own reflog, says that its branch was there before it, and had nothing that the base lacked. */
export const BEGAN_IN_BASE = 'Tender: the base has all of this branch'

/** The first entry in the reflog of each of the record's branches. */
export function reflogEntryOf({ id }: Unfinished): string {
  return `branch: Created by Tender (${id})`
}

export const {
  save: saveUnfinished,
  forget: forgetUnfinished,
  all: allUnfinished,
  leftIn: unfinishedLeftIn,
} = recordsIn('unfinished-worktrees', RECORD.schema)

/** The records of one kind of work in repositories, in a folder of the data folder. */
export function recordsIn<T extends Pick<Unfinished, 'id' | 'owner' | 'hostId' | 'repository' | 'gitFolder'>>(
  folderName: string,
  schema: z.ZodType<T>,
) {
  const format = { schema }
  const fileOf = ({ dataFolder }: Run, { id }: T): string => join(dataFolder, folderName, `${id}.json`)

  async function all(run: Run): Promise<T[]> {
    const folder = join(run.dataFolder, folderName)
    await removeAbandonedDrafts(folder)
    const read = await readAllStored(folder, format)
    for (const stored of read) if ('cause' in stored) run.log(stored.cause)
    return read.flatMap((stored) => (stored.kind === 'found' ? [stored.value] : []))
  }

  /** Those that nobody works on. The caller has the repository's turn, so one of this run's own is left from an undo that failed. */
  async function* leftIn(run: Run, host: Host, repository: string): AsyncGenerator<T> {
    for (const record of await all(run)) {
      if (record.hostId !== host.id || record.repository !== repository) continue
      const isOwn = isSameIdentity(record.owner, run.children.self)
      if (!isOwn && (await livenessOf(record.owner, run.hosts.local)).kind !== 'dead') continue
      // The repository may be on a disk that will be back.
      if (!(await isAnswering(host.outsidePath(record.gitFolder)))) continue
      if (!(await statOf(host, record.gitFolder))) continue
      // The git of a Tender that was killed goes on until it is swept.
      await run.sweep()
      yield record
    }
  }

  return {
    all,
    leftIn,
    save: (run: Run, record: T): Promise<void> => writeStored(fileOf(run, record), format, record),
    forget: (run: Run, record: T): Promise<void> => removeStored(fileOf(run, record), format),
  }
}
