// A file among git's own files for a worktree says that Tender made it. One that the user makes at the same path has none.
import * as z from 'zod'
import type { Worktree } from '../../../shared/workspace.ts'
import type { Host } from '../../hosts/host.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import type { Git } from '../git/git.ts'
import { outsidePathOf, statOf } from './files.ts'
import { gitFolderNamedIn, gitFolderOf, mainFolderOf } from './repository.ts'

export const MARK = 'made-by-tender'

export const markSchema = z.object({
  repository: z.string(),
  branch: z.string(),
  base: z.string().optional(),
  attemptGroup: z.string().optional(),
})

const FORMAT = { schema: markSchema }

export async function writeMark(git: Git, path: string, worktree: Worktree): Promise<void> {
  await writeMarkIn(git.host, await gitFolderOf(git, path), worktree)
}

export function writeMarkIn(host: Host, gitFolder: string, worktree: Worktree): Promise<void> {
  return writeStored(outsidePathOf(host, gitFolder, MARK), FORMAT, worktree)
}

/** What a folder's mark says. Null if it has none, or one in the older format, which is an empty file. */
export async function markedWorktree(host: Host, path: string): Promise<Worktree | null> {
  const gitFolder = await gitFolderNamedIn(host, path)
  if (!gitFolder) return null
  const stored = await readStored(outsidePathOf(host, gitFolder, MARK), FORMAT)
  if (stored.kind !== 'found') return null
  if (await statOf(host, stored.value.repository)) return stored.value
  // The repository has moved, and `git worktree repair` has pointed the worktree at it.
  const common = await host.realPath(host.path.resolve(gitFolder, '..', '..'))
  return { ...stored.value, repository: mainFolderOf(host, common) }
}
