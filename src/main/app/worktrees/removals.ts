import type { RemovalOutcome, RemovalQuestion, RemovedWorktree } from '../../../shared/removal.ts'
import { hasEnded } from '../../../shared/tasks.ts'
import { CLOSING_COSTS } from '../../../shared/words/panes.ts'
import { RESTORE_WORDS } from '../../../shared/words/removal.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import { stakesOf } from '../../panes/closing-cost.ts'
import { foldersAround } from '../../workspaces/seal.ts'
import { deleteTree } from '../../workspaces/worktrees/files.ts'
import { keptIn, summaryOf, trashOf } from '../../workspaces/worktrees/kept.ts'
import { previewRemoval, type RemovalOptions, removeWorkspace } from '../../workspaces/worktrees/removal.ts'
import { restoreWorktree } from '../../workspaces/worktrees/restore.ts'
import type { Services } from '../services.ts'

type Repository = Pick<RemovedWorktree, 'hostId' | 'repository'>

const beingRestored = new Set<string>()

export async function questionAbout(services: Services, workspace: Workspace): Promise<RemovalQuestion> {
  const { run, workbench, tasks, leftovers } = services
  const found = await previewRemoval(run, workspace, await optionsFor(services, workspace))
  if (found.obstacles.length > 0) await leftovers.look()
  const running = tasks.list(workspace.id).filter((task) => !hasEnded(task))
  const ofTasks = running.map(({ name }) => ({ id: name, name, place: workspace.name, cost: CLOSING_COSTS.task }))
  return {
    ...found,
    stakes: [...(await stakesOf(workbench.panes.filter((pane) => pane.workspace.id === workspace.id))), ...ofTasks],
  }
}

/** Removes a workspace, and with its folder every workspace that lay inside. */
export async function remove(
  services: Services,
  workspace: Workspace,
  choices: Pick<RemovalOptions, 'consent' | 'deleteBranch'>,
): Promise<RemovalOutcome> {
  const { run, workbench, tasks, leftovers, messages } = services
  const options = { ...(await optionsFor(services, workspace)), ...choices }
  const outcome = await workbench.removeWorkspace(workspace.id, () => removeWorkspace(run, workspace, options))
  if (outcome.kind === 'refused') return (await leftovers.look(), outcome)
  const inner = workspace.worktree
    ? workbench.arrangement.workspaces.filter((other) => holds(services, workspace, other.hostId, other.path))
    : []
  for (const { id } of inner) await workbench.dropWorkspace(id)
  for (const { id } of [workspace, ...inner]) await tasks.forgetWorkspace(id)
  const { undo, remarks = [] } = outcome
  if (undo)
    messages.add({
      tone: remarks.length > 0 ? 'warning' : 'info',
      text: [RESTORE_WORDS.removed(undo.branch), ...remarks].join('\n'),
      path: null,
      undo,
    })
  else if (remarks.length > 0) messages.warn(remarks.join('\n'))
  return outcome
}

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

async function optionsFor(services: Services, workspace: Workspace): Promise<RemovalOptions> {
  const { run, workbench, tasks, loginEnvironment } = services
  const hostOf = (id: string): string | undefined =>
    workbench.arrangement.workspaces.find((one) => one.id === id)?.hostId
  const visits = (workspaceId: string, cwd: string): boolean =>
    workspaceId !== workspace.id && holds(services, workspace, hostOf(workspaceId), cwd)
  const visitors = async (): Promise<string[]> => {
    await Promise.all(workbench.panes.map((pane) => pane.noteWorkingFolder()))
    return [
      ...tasks.list().flatMap(({ workspaceId, cwd, childId }) => (childId && visits(workspaceId, cwd) ? childId : [])),
      ...workbench.panes.flatMap(({ workspace: own, saved, process }) =>
        process && visits(own.id, saved.cwd) ? process.child.record.id : [],
      ),
    ]
  }
  return { env: await loginEnvironment(run.hosts.get(workspace.hostId)), visitors }
}

function holds({ run }: Services, workspace: Workspace, hostId: string | undefined, path: string): boolean {
  return hostId === workspace.hostId && foldersAround(run.hosts.get(hostId), path).includes(workspace.path)
}
