// The one rule for ending work. Closing, restarting, removing, merging and quitting all ask what is at stake, show that,
// and ask again just before they act. Consent covers what was shown, and nothing newer.

import type { WorkAtStake } from '../../shared/panes.ts'
import type { PromptWait } from '../../shared/prompts.ts'
import type { WorkWithOutlook } from '../../shared/quit.ts'
import { hasEnded } from '../../shared/tasks.ts'
import { ENDING_COSTS } from '../../shared/words/ending.ts'
import { fullName } from '../../shared/words/panes.ts'
import { type CallingCommand, costOfEnding, gatherEvidence, outlookOf } from '../panes/pane-work.ts'
import type { Pane } from '../panes/pane.ts'
import type { Tasks } from '../tasks/tasks.ts'
import type { Workbench } from '../workspaces/layout/workbench.ts'
import type { Continuations } from './continuing/continuations.ts'
import type { Prompts } from './prompts.ts'

export type WorkServices = { workbench: Workbench; tasks: Tasks; prompts: Prompts; continuations: Continuations }

export type Scope =
  | { kind: 'close' | 'restart' | 'merge'; paneIds: string[] }
  /** Their panes and their tasks. */
  | { kind: 'workspaces'; workspaceIds: string[]; caller?: CallingCommand }
  | { kind: 'app' }

/**
 * What ending a scope would interrupt. All of it is read in the step in which this resolves, so a caller that acts
 * before its next `await` acts on current facts.
 */
export async function workAtStake(services: WorkServices, scope: Scope): Promise<WorkWithOutlook[]> {
  const { workbench, tasks } = services
  const caller = scope.kind === 'workspaces' ? scope.caller : undefined
  const holdsWorkspace = (id: string): boolean =>
    scope.kind === 'app' || (scope.kind === 'workspaces' && scope.workspaceIds.includes(id))
  const holdsPane = ({ id, workspace }: Pane): boolean =>
    'paneIds' in scope ? scope.paneIds.includes(id) : holdsWorkspace(workspace.id)

  const gathering = workbench.panes
    .filter(holdsPane)
    .map(async (pane) => [pane, await gatherEvidence(pane, caller)] as const)
  const evidence = new Map(await Promise.all(gathering))

  const ofPanes = workbench.panes.filter(holdsPane).flatMap((pane): WorkWithOutlook[] => {
    const found = evidence.get(pane) ?? null
    const ahead = promptAhead(services, pane, scope)
    const cost = [costOfEnding(pane, found, scope.kind === 'restart'), ahead].filter(Boolean).join(' ')
    if (!cost) return []
    const { outlook, betweenTurns } = outlookOf(pane, found)
    const names = { subject: pane.id, paneId: pane.id, name: fullName(pane.view), workspaceName: pane.workspace.name }
    const id = workIdOf(pane) + (ahead ? ' prompt' : '')
    return [{ id, ...names, cost, outlook: ahead ? 'ends' : outlook, betweenTurns }]
  })
  const ofTasks = workbench.arrangement.workspaces
    .filter(({ id }) => holdsWorkspace(id))
    .flatMap(({ id, name: workspaceName }) =>
      tasks
        .list(id)
        .filter((task) => !hasEnded(task) && task.childId !== caller?.childId)
        .map(({ name, startedAt, healthUrl, listeners }): WorkWithOutlook => ({
          id: `${id} ${name} ${startedAt}`,
          subject: `${id} ${name}`,
          paneId: null,
          name,
          workspaceName,
          cost: ENDING_COSTS.task,
          outlook: healthUrl !== null || listeners.length > 0 ? 'stays' : 'may-end',
          betweenTurns: null,
        })),
    )
  return [...ofPanes, ...ofTasks]
}

export function workIdOf({ id, status }: Pane): string {
  return `${id} ${status.workNumber}`
}

/** Says what Tender has yet to type into a pane. That outlasts a restart of the pane, and a merge. */
function promptAhead(services: WorkServices, { id }: Pane, scope: Scope): string | null {
  if (scope.kind === 'restart' || scope.kind === 'merge') return null
  const step = services.continuations.current.find(({ paneId }) => paneId === id)?.step
  if (step?.kind === 'reset') return ENDING_COSTS.atReset(step.at)
  return promptWaitsIn(services, id).length > 0 ? ENDING_COSTS.pendingPrompt : null
}

/** What each prompt that is on its way to a pane waits for. Null for one that is being typed. */
export function promptWaitsIn({ prompts, continuations }: WorkServices, paneId: string): (PromptWait | null)[] {
  const continuing = continuations.current.flatMap(({ paneId, step }) =>
    step.kind === 'sending' ? { paneId, wait: step.wait } : [],
  )
  return [...continuing, ...prompts.pending].filter((prompt) => prompt.paneId === paneId).map(({ wait }) => wait)
}

/** Whether the user has agreed to all of it. `agreed` holds the ids of what they were shown. */
export function isAgreedTo(atStake: WorkAtStake[], agreed: string[]): boolean {
  return atStake.every(({ id }) => agreed.includes(id))
}
