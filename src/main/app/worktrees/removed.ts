// The worktrees that have been removed, and can be restored.
import type { RemovedWorktree } from '../../../shared/removal.ts'
import { RESTORE_WORDS } from '../../../shared/words/removal.ts'
import { deleteTree } from '../../workspaces/worktrees/files.ts'
import { keptIn, summaryOf, trashOf } from '../../workspaces/worktrees/kept.ts'
import { restoreWorktree } from '../../workspaces/worktrees/restore.ts'
import type { Services } from '../services.ts'

type Repository = Pick<RemovedWorktree, 'hostId' | 'repository'>

const beingRestored = new Set<string>()

/** What can be restored in one repository. It finishes any deletion that a kill has cut short. */
export async function removedIn(services: Services, { hostId, repository }: Repository): Promise<RemovedWorktree[]> {
  const git = await services.git(hostId)
  const all = await keptIn(git, repository)
  for (const kept of all)
    await deleteTree(git.host, trashOf(git, kept)).catch((error: unknown) =>
      services.run.log('Could not finish a deletion', error),
    )
  return all.map((kept) => summaryOf(git, kept))
}

/** The same for the repository of every open workspace, latest first. */
export async function allRemoved(services: Services): Promise<RemovedWorktree[]> {
  const { changes, workbench, run } = services
  const repositories = new Map<string, Repository>()
  for (const { id, repository } of changes.summaries) {
    const hostId = workbench.arrangement.workspaces.find((workspace) => workspace.id === id)?.hostId
    if (hostId) repositories.set(`${hostId} ${repository}`, { hostId, repository })
  }
  const lists = [...repositories.values()].map((one) =>
    removedIn(services, one).catch(
      (error: unknown) => (
        run.children.closed || run.log(`Could not list the removed worktrees of ${one.repository}`, error),
        []
      ),
    ),
  )
  return (await Promise.all(lists)).flat().sort((a, b) => b.removedAt - a.removedAt)
}

/** Restores a worktree and opens it. */
export async function restore(
  services: Services,
  { id, hostId, repository, branch }: Omit<RemovedWorktree, 'removedAt' | 'files'>,
  focus: boolean,
): Promise<{ path: string; remark: string | null }> {
  const { workbench, messages } = services
  if (beingRestored.has(id)) throw new Error(RESTORE_WORDS.underWay(branch))
  beingRestored.add(id)
  try {
    const git = await services.git(hostId)
    const kept = (await keptIn(git, repository)).find((one) => one.id === id)
    if (!kept) throw new Error(RESTORE_WORDS.none(branch))
    const { path, worktree } = await restoreWorktree(git, kept)
    workbench.addWorktree({ hostId, path, worktree, name: worktree.branch, port: kept.port }, focus)
    for (const message of messages.current) if (message.undo?.id === id) messages.dismiss(message.id)
    const remark = worktree.branch === branch ? null : RESTORE_WORDS.otherBranch(branch, worktree.branch)
    if (remark) messages.warn(remark)
    return { path: git.host.outsidePath(path), remark }
  } finally {
    beingRestored.delete(id)
  }
}
