import { isWithin } from '../../../shared/paths.ts'
import type { Obstacle, RemovalOutcome, RemovalQuestion } from '../../../shared/removal.ts'
import { RESTORE_WORDS } from '../../../shared/words/removal.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import type { CallingCommand } from '../../panes/pane-work.ts'
import { previewRemoval, type RemovalOptions, removeWorkspace } from '../../workspaces/worktrees/removal.ts'
import type { Services } from '../services.ts'
import { isAgreedTo, type Scope, workAtStake } from '../work-at-stake.ts'

interface Choices extends Pick<RemovalOptions, 'consent' | 'deleteBranch' | 'branch'> {
  /** The ids of the work at stake that may be ended. */
  agreed: string[]
  caller?: CallingCommand
}

export async function questionAbout(
  services: Services,
  workspace: Workspace,
  branch?: string,
): Promise<RemovalQuestion> {
  const { run, leftovers } = services
  const found = await previewRemoval(run, workspace, { ...(await optionsFor(services, workspace)), branch })
  if (found.obstacles.length > 0) await leftovers.refresh()
  return { ...found, atStake: await workAtStake(services, scopeOf(services, workspace)) }
}

/** Removes a workspace, and with its folder every workspace that lay inside. */
export async function remove(
  services: Services,
  workspace: Workspace,
  { agreed, caller, ...choices }: Choices,
): Promise<RemovalOutcome> {
  const { run, workbench, tasks, leftovers, messages } = services
  const unagreedWork = async (): Promise<Obstacle[]> => {
    const atStake = await workAtStake(services, scopeOf(services, workspace, caller))
    return isAgreedTo(atStake, agreed) ? [] : [{ kind: 'at-stake', atStake, isNewer: agreed.length > 0 }]
  }
  const options = { ...(await optionsFor(services, workspace)), ...choices, unagreedWork }
  const outcome = await workbench.removeWorkspace(workspace.id, () => removeWorkspace(run, workspace, options))
  if (outcome.kind === 'refused') return (await leftovers.refresh(), outcome)
  const inner = innerWorkspaces(services, workspace)
  for (const { id } of inner) await workbench.dropWorkspace(id)
  for (const { id } of [workspace, ...inner]) await tasks.forgetWorkspace(id)
  const { undo, remarks = [] } = outcome
  if (workspace.worktree) await services.reviews.setAside(workspace, undo?.id ?? workspace.id)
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

function scopeOf(services: Services, workspace: Workspace, caller?: CallingCommand): Scope {
  const workspaceIds = [workspace, ...innerWorkspaces(services, workspace)].map(({ id }) => id)
  return { kind: 'workspaces', workspaceIds, caller }
}

/** Those whose folders go with a worktree's. */
function innerWorkspaces(services: Services, workspace: Workspace): Workspace[] {
  if (!workspace.worktree) return []
  const { workspaces } = services.workbench.arrangement
  return workspaces.filter(({ id, hostId, path }) => id !== workspace.id && holds(workspace, hostId, path))
}

async function optionsFor(services: Services, workspace: Workspace): Promise<RemovalOptions> {
  const { run, workbench, tasks, loginEnvironment } = services
  const hostOf = (id: string): string | undefined =>
    workbench.arrangement.workspaces.find((one) => one.id === id)?.hostId
  const visits = (workspaceId: string, cwd: string): boolean =>
    workspaceId !== workspace.id && holds(workspace, hostOf(workspaceId), cwd)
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

function holds(workspace: Workspace, hostId: string | undefined, path: string): boolean {
  return hostId === workspace.hostId && isWithin(path, workspace.path)
}
