// A file among git's own files for a worktree says that Tender made it. One that the user makes at the same path has none.
import { readFile } from 'node:fs/promises'
import * as z from 'zod'
import type { Worktree } from '../../../shared/workspace.ts'
import type { Host } from '../../hosts/host.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import type { Git } from '../git.ts'

export const MARK = 'made-by-tender'

const FORMAT = { schema: z.object({ repository: z.string(), branch: z.string(), base: z.string().optional() }) }

export async function gitFolderOf(git: Git, path: string): Promise<string> {
  return git.host.path.normalize(await git.output(path, ['rev-parse', '--absolute-git-dir']))
}

export async function writeMark(git: Git, path: string, worktree: Worktree): Promise<void> {
  await writeStored(git.host.outsidePath(git.host.path.join(await gitFolderOf(git, path), MARK)), FORMAT, worktree)
}

/** What a folder's mark says. Null if it has none, or the empty one that the first version of Tender made. */
export async function markedWorktree(host: Host, path: string): Promise<Worktree | null> {
  const pointer = await readFile(host.outsidePath(host.path.join(path, '.git')), 'utf8').catch(() => '')
  const gitFolder = /^gitdir: (.+)/.exec(pointer)?.[1]
  if (!gitFolder) return null
  const stored = await readStored(host.outsidePath(host.path.resolve(path, gitFolder, MARK)), FORMAT)
  return stored.kind === 'found' ? stored.value : null
}
