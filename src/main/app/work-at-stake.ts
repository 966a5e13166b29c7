// The one rule for ending work. Closing, restarting, removing, merging and quitting all ask what is at stake, show that,
// and ask again just before they act. Consent covers what was shown, and nothing newer.
import type { WorkAtStake } from '../../shared/panes.ts'
import { hasEnded } from '../../shared/tasks.ts'
import { ENDING_COSTS } from '../../shared/words/ending.ts'
import { fullName } from '../../shared/words/panes.ts'
import { type CallingCommand, costOfEnding, gatherEvidence } from '../panes/pane-work.ts'
import type { Pane } from '../panes/pane.ts'
import type { Tasks } from '../tasks/tasks.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'

export type Scope =
  | { kind: 'close' | 'restart' | 'merge'; paneIds: string[] }
  /** Their panes and their tasks. */
  | { kind: 'workspaces'; workspaceIds: string[]; caller?: CallingCommand }
  | { kind: 'app' }

/**
 * What ending a scope would interrupt. All of it is read in the step in which this resolves, so a caller that acts
 * before its next `await` acts on current facts.
 */
export async function workAtStake(
  { workbench, tasks }: { workbench: Workbench; tasks: Tasks },
  scope: Scope,
): Promise<WorkAtStake[]> {
  const caller = scope.kind === 'workspaces' ? scope.caller : undefined
  const holdsWorkspace = (id: string): boolean =>
    scope.kind === 'app' || (scope.kind === 'workspaces' && scope.workspaceIds.includes(id))
  const holdsPane = ({ id, workspace }: Pane): boolean =>
    'paneIds' in scope ? scope.paneIds.includes(id) : holdsWorkspace(workspace.id)

  const gathering = workbench.panes
    .filter(holdsPane)
    .map(async (pane) => [pane, await gatherEvidence(pane, caller)] as const)
  const evidence = new Map(await Promise.all(gathering))

  const ofPanes = workbench.panes.filter(holdsPane).flatMap((pane) => {
    const cost = costOfEnding(pane, evidence.get(pane) ?? null, scope.kind === 'restart')
    const id = `${pane.id} ${pane.status.workNumber}`
    return cost ? { id, name: fullName(pane.view), workspaceName: pane.workspace.name, cost } : []
  })
  const ofTasks = workbench.arrangement.workspaces
    .filter(({ id }) => holdsWorkspace(id))
    .flatMap(({ id, name: workspaceName }) =>
      tasks
        .list(id)
        .filter((task) => !hasEnded(task) && task.childId !== caller?.childId)
        .map(({ name, startedAt }) => ({
          id: `${id} ${name} ${startedAt}`,
          name,
          workspaceName,
          cost: ENDING_COSTS.task,
        })),
    )
  return [...ofPanes, ...ofTasks]
}

/** Whether the user has agreed to all of it. `agreed` holds the ids of what they were shown. */
export function isAgreedTo(atStake: WorkAtStake[], agreed: string[]): boolean {
  return atStake.every(({ id }) => agreed.includes(id))
}
