// The worktrees that have been removed, and can be restored.
import type { RemovedContents, RemovedWorktree, SizedWorktree } from '../../../shared/removal.ts'
import { RESTORE_WORDS } from '../../../shared/words/removal.ts'
import { requireAnswer } from '../../hosts/answering.ts'
import type { Git } from '../../workspaces/git/git.ts'
import type { StoredWorktree } from '../../workspaces/worktrees/removed-record.ts'
import {
  deleteForGood,
  storedContentsOf,
  removedWorktreesIn,
  sizeOf,
  summaryOf,
} from '../../workspaces/worktrees/removed-worktrees.ts'
import { restoreWorktree } from '../../workspaces/worktrees/restore.ts'
import type { Services } from '../services.ts'

type Repository = Pick<RemovedWorktree, 'hostId' | 'repository'>
type Named = Omit<RemovedWorktree, 'removedAt' | 'files'>

interface RemovedWithGit {
  git: Git
  kept: StoredWorktree
}

/** The ids of those that are being restored or deleted. */
const inUse = new Set<string>()

export async function removedIn(services: Services, { hostId, repository }: Repository): Promise<RemovedWithGit[]> {
  // Each file call on a dead mount would hold one of Node's few file threads for good.
  await requireAnswer(services.run.hosts.get(hostId).outsidePath(repository))
  const git = await services.git(hostId)
  return (await removedWorktreesIn(git, repository, services.run.log)).map((kept) => ({ git, kept }))
}

/** What can be restored in the repository of every open workspace, latest first. */
export async function allRemoved(services: Services): Promise<RemovedWithGit[]> {
  const { changes, workbench, run } = services
  const repositories = new Map<string, Repository>()
  for (const { id, hostId, worktree } of workbench.arrangement.workspaces) {
    // A worktree whose removal was killed has no folder to ask.
    const repository = changes.summaries.find((summary) => summary.id === id)?.repository ?? worktree?.repository
    if (repository) repositories.set(`${hostId} ${repository}`, { hostId, repository })
  }
  const lists = [...repositories.values()].map((one) =>
    removedIn(services, one).catch(
      (error: unknown) => (
        run.children.closed || run.log(`Could not list the removed worktrees of ${one.repository}`, error),
        []
      ),
    ),
  )
  return (await Promise.all(lists)).flat().sort((a, b) => b.kept.removedAt - a.kept.removedAt)
}

export async function removedWithSizes(services: Services): Promise<SizedWorktree[]> {
  const sized = async ({ git, kept }: RemovedWithGit): Promise<SizedWorktree> => ({
    ...summaryOf(git, kept),
    bytes: await sizeOf(git.host, kept).catch(() => null),
  })
  return Promise.all((await allRemoved(services)).map(sized))
}

/** The latest removal of the worktree that was known by this branch, or else that had it checked out. */
export async function latestRemoved(services: Services, repository: Repository, typed: string): Promise<Named> {
  const [all, branch] = [await removedIn(services, repository), typed.normalize()]
  const found = all.find(({ kept }) => kept.branch === branch) ?? all.find(({ kept }) => kept.checkedOut === branch)
  if (!found) throw new Error(RESTORE_WORDS.none(typed))
  return summaryOf(found.git, found.kept)
}

/** Restores a worktree and opens it. */
export function restore(
  services: Services,
  removed: Named,
  { focus, signal }: { focus: boolean; signal: AbortSignal },
): Promise<{ path: string; remark: string | null }> {
  const { run, workbench, messages } = services
  const { hostId, branch } = removed
  return withExclusiveUse(services, removed, async ({ git, kept }) => {
    const { path, worktree } = await restoreWorktree(run, git, kept, {
      signal,
      warn: messages.warn,
      onLeft: messages.warn,
      async onWhole(_, [made]) {
        if (made) workbench.addWorktree({ hostId, ...made, name: made.worktree.branch, port: kept.port }, focus)
        await workbench.saveNow()
      },
    })
    await services.reviews.bringBack(kept.id, path)
    dismissUndo(services, kept)
    const remark = worktree.branch === branch ? null : RESTORE_WORDS.otherBranch(branch, worktree.branch)
    if (remark) messages.warn(remark)
    return { path: git.host.outsidePath(path), remark }
  })
}

export function contentsOfRemoved(services: Services, removed: Named): Promise<RemovedContents> {
  return withExclusiveUse(services, removed, ({ git, kept }) => storedContentsOf(git, kept))
}

/**
 * Deletes one for good, and gives null. If a branch has been deleted since `commits` was shown, more of them would be
 * lost, and it gives the contents to show again instead.
 */
export function deleteRemoved(
  services: Services,
  removed: Named & { commits: number },
): Promise<RemovedContents | null> {
  return withExclusiveUse(services, removed, async ({ git, kept }) => {
    const contents = await storedContentsOf(git, kept)
    if (contents.commits > removed.commits) return contents
    await deleteForGood(git, kept)
    dismissUndo(services, kept)
    return null
  })
}

async function withExclusiveUse<T>(
  services: Services,
  removed: Named,
  work: (found: RemovedWithGit) => Promise<T>,
): Promise<T> {
  const { id, branch } = removed
  if (inUse.has(id)) throw new Error(RESTORE_WORDS.underWay(branch))
  inUse.add(id)
  try {
    const found = (await removedIn(services, removed)).find(({ kept }) => kept.id === id)
    if (!found) throw new Error(RESTORE_WORDS.none(branch))
    return await work(found)
  } finally {
    inUse.delete(id)
  }
}

function dismissUndo({ messages }: Services, { id }: StoredWorktree): void {
  for (const message of [...messages.current, ...messages.past])
    if (message.undo?.id === id) messages.dismiss(message.id)
}
