// A removed worktree is a folder under `.git/tender/removed/`: git's own files for it, a record, and its files in `files`.
// Those never become git objects, so no push can send them. A ref holds its commits and its staged work against `git gc`.
import * as z from 'zod'
import type { Host } from '../../hosts/host.ts'
import type { Format } from '../../storage/format.ts'
import { answerOf, type Git } from '../git/git.ts'

export const RECORD_NAME = 'record.json'
export const FILES_NAME = 'files'

/** With an id after it, the name of a removed worktree's folder while it lies beside where it was. */
export const ASIDE_PREFIX = '.removed-'

/** With an id after it, the name of a cache while it is being deleted. Half of one must never come back. */
export const CACHE_PREFIX = '.deleting-'

const schema = z.object({
  path: z.string(),
  /** The branch that the worktree is known by, and the commit that this was at. */
  branch: z.string(),
  tip: z.string().nullable(),
  /** The keys and values of the branch's settings, such as its upstream. Git deletes them with the branch. */
  branchSettings: z.array(z.tuple([z.string(), z.string()])),
  base: z.string().optional(),
  attemptGroup: z.string().optional(),
  /** The branch that was checked out. Null if HEAD was detached. */
  checkedOut: z.string().nullable(),
  head: z.string(),
  port: z.number().optional(),
  removedAt: z.number(),
  /** Tracked paths at which there was no file. Any other that is not among the kept files is checked out again. */
  missing: z.array(z.string()),
  uncommitted: z.number(),
  /** False for a record of version 1, whose files were copied, and which has no `files` if there were none. */
  wasMoved: z.boolean(),
  /** Those of the files that are checked out again. Without it, they follow the user's settings. */
  lineEnds: z.enum(['lf', 'crlf']).optional(),
  /** The folder of each submodule in the worktree, and that of its repository among git's files for the worktree. */
  submodules: z.array(z.object({ path: z.string(), gitFolder: z.string() })),
})

export type RemovedRecord = z.infer<typeof schema>

export const RECORD: Format<RemovedRecord> = {
  schema,
  migrations: [(first) => ({ ...first, branchSettings: [], wasMoved: false, submodules: [] })],
}

export interface StoredWorktree extends RemovedRecord {
  id: string
  repository: string
  /** Holds the record and the index. */
  folder: string
  /** Holds the worktree's files. */
  filesFolder: string
  /** Why the removal is unfinished. `folder` is then still git's own, and git still lists the worktree. */
  unfinished?: string
}

export function refOf(id: string): string {
  return `refs/tender/removed/${id}`
}

/** The commit whose tree is what was staged. Someone may have deleted the ref, as a fetch into a mirror does. */
export async function stagedCommitOf(git: Git, { id, repository, head }: StoredWorktree): Promise<string> {
  return (await answerOf(git, repository, ['rev-parse', '--verify', '--quiet', refOf(id)])) ?? head
}

export function asideOf(host: Host, path: string, id: string): string {
  return host.path.join(host.path.dirname(path), `${ASIDE_PREFIX}${id}`)
}

export function storeIn(host: Host, commonFolder: string): string {
  return host.path.join(commonFolder, 'tender', 'removed')
}
