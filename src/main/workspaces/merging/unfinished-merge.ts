// The record of a commit or a merge that is under way, and how it ends. It is whole once the last branch that it moves
// has an entry with its id in the reflog. Until then it is undone: at once, or after a kill at the next start.
import { rm } from 'node:fs/promises'
import * as z from 'zod'
import { MERGE_WARNINGS } from '../../../shared/words/merging.ts'
import type { Host } from '../../hosts/host.ts'
import { identitySchema } from '../../process/identity.ts'
import { answerOf, fieldsOf, type Git, runOnPaths } from '../git/git.ts'
import { deleteTree, move, outsidePathOf, statOf } from '../worktrees/files.ts'
import { operationInProgress } from '../worktrees/in-progress.ts'
import { branchOf, tipOf } from '../worktrees/repository.ts'
import { recordsIn } from '../worktrees/unfinished.ts'
import { restoreFiles } from './restore-files.ts'
import { requireUnlocked } from './uncommitted.ts'

const checkoutSchema = z.object({ top: z.string(), gitFolder: z.string() })

const schema = z.object({
  id: z.string().regex(/^[0-9a-f]{32}$/),
  owner: identitySchema,
  hostId: z.string(),
  repository: z.string(),
  /** The one that all of the repository's worktrees share. */
  gitFolder: z.string(),
  worktree: checkoutSchema,
  branch: z.string(),
  /** Null for a commit alone. */
  into: z.string().nullable(),
  /** Set once the files of the base's folder have been copied, and before git changes any. */
  base: checkoutSchema
    .extend({ commit: z.string(), merged: z.string(), tree: z.string(), edited: z.array(z.string()) })
    .nullable(),
})

export type UnfinishedMerge = z.infer<typeof schema>

export const unfinishedMerges = recordsIn('unfinished-merges', schema)

/** What a record's merge may leave on the disk. */
export function foldersOf({ path }: Host, { id, gitFolder, worktree }: UnfinishedMerge) {
  const name = `tender-merge-${id}`
  const own = path.join(gitFolder, name)
  return {
    own,
    message: path.join(own, 'message'),
    stagedIndex: path.join(own, 'staged-index'),
    worktreeIndex: path.join(own, 'worktree-index'),
    baseIndex: path.join(own, 'base-index'),
    baseFiles: path.join(own, 'files'),
    /** For a base that is checked out nowhere. */
    checkout: { top: path.join(worktree.top, '..', name), gitFolder: path.join(gitFolder, 'worktrees', name) },
  }
}

/** The commit that the record's merge has put on a branch, if any. */
export async function commitMadeOn(
  git: Git,
  { id, gitFolder }: UnfinishedMerge,
  branch: string,
): Promise<string | null> {
  const inGitFolder = git.with({ env: { GIT_DIR: gitFolder } })
  const search = ['log', '--walk-reflogs', `--grep-reflog=${id}`, '-1', '--format=%H', '--ignore-missing']
  return (await inGitFolder.run(gitFolder, [...search, `refs/heads/${branch}`, '--'])) || null
}

/** Brings a worktree's index up to the commit that was made from another index. */
export async function updateIndex(git: Git, top: string): Promise<void> {
  await git.run(top, ['reset', '--quiet', '--', '.'])
  await answerOf(git, top, ['update-index', '-q', '--refresh'])
}

/** Finishes or undoes a merge, and deletes its folders. `git` must work while Tender quits. Safe to run again after a kill. */
export async function settleMerge(
  git: Git,
  record: UnfinishedMerge,
  isAtOnce: boolean,
): Promise<{ commit: string | null; warnings: string[] }> {
  const { host } = git
  const { branch, into, base } = record
  const folders = foldersOf(host, record)
  const commit = await commitMadeOn(git, record, into ?? branch)
  const warnings: string[] = []
  if (base && into !== null && (await statOf(host, base.top, '.git'))) {
    if (commit === null) warnings.push(...(await undoInBase(git, record, into, base, isAtOnce)))
    // Git forgets a merge only after the post-merge hook.
    else if ((await mergeHeadOf(git, base.top)) === base.merged) await git.run(base.top, ['merge', '--quit'])
  }
  await settleCommit(git, record, commit !== null)
  for (const folder of [folders.checkout.top, folders.checkout.gitFolder, folders.own]) await deleteTree(host, folder)
  return { commit, warnings }
}

async function settleCommit(git: Git, record: UnfinishedMerge, isWhole: boolean): Promise<void> {
  const { host } = git
  const { branch, worktree } = record
  const { stagedIndex, worktreeIndex } = foldersOf(host, record)
  if (!(await statOf(host, worktree.top, '.git')) || (await branchOf(git, worktree.top)) !== branch) return
  const commit = await commitMadeOn(git, record, branch)
  // A commit that the user has built on since stays.
  if (commit === null || commit !== (await tipOf(git, worktree.top, branch))) return
  if (isWhole) return (await statOf(host, stagedIndex)) ? updateIndex(git, worktree.top) : undefined
  if ((await stagedPaths(git, worktree.top)).length === 0) await restoreIndex(host, worktreeIndex, worktree.gitFolder)
  await git.run(worktree.top, [
    'update-ref',
    '-m',
    'reset: undone by Tender',
    `refs/heads/${branch}`,
    `${commit}^`,
    commit,
  ])
}

async function undoInBase(
  git: Git,
  record: UnfinishedMerge,
  into: string,
  base: NonNullable<UnfinishedMerge['base']>,
  isAtOnce: boolean,
): Promise<string[]> {
  const { host } = git
  const { top, gitFolder } = base
  const { baseIndex, baseFiles } = foldersOf(host, record)
  // Its copies are deleted only once all is undone.
  if (!(await statOf(host, baseIndex))) return []
  const isOurs =
    (await operationInProgress(git, top, gitFolder)) === null || (await mergeHeadOf(git, top)) === base.merged
  if (!isOurs || (await branchOf(git, top)) !== into || (await tipOf(git, top, into)) !== base.commit)
    return [MERGE_WARNINGS.movedOn(into, host.outsidePath(top))]

  // Git resets the whole folder when a merge fails, and a hook may put the user's edits aside while it runs.
  const { paths, left } = await restoreFiles(git, { ...base, copies: baseFiles, source: record.worktree.top })
  await git.run(top, ['merge', '--quit'])
  await rm(outsidePathOf(host, gitFolder, 'SQUASH_MSG'), { force: true })
  // After a kill, it may be the user who has staged those edits.
  const known = new Set([...paths, ...(isAtOnce ? base.edited : [])])
  const staged = await stagedPaths(git, top)
  if (staged.every((path) => known.has(path)) && (isAtOnce || staged.length > 0))
    await restoreIndex(host, baseIndex, gitFolder)
  else
    await runOnPaths(
      git,
      top,
      ['reset', '--quiet'],
      staged.filter((path) => known.has(path)),
    )
  await rm(host.outsidePath(baseIndex), { force: true })
  await answerOf(git, top, ['update-index', '-q', '--refresh'])
  return left.length > 0 ? [MERGE_WARNINGS.edited(host.outsidePath(top), left)] : []
}

function mergeHeadOf(git: Git, top: string): Promise<string | null> {
  return answerOf(git, top, ['rev-parse', '--verify', '--quiet', 'MERGE_HEAD'])
}

async function stagedPaths(git: Git, top: string): Promise<string[]> {
  return fieldsOf(
    await git.run(top, ['diff-index', '--cached', '--name-only', '--ita-invisible-in-index', '-z', 'HEAD', '--']),
  )
}

async function restoreIndex(host: Host, copy: string, gitFolder: string): Promise<void> {
  if (!(await statOf(host, copy))) return
  await requireUnlocked(host, gitFolder)
  await move(host, copy, host.path.join(gitFolder, 'index'))
}
