import { resizeSplit } from '../../../shared/arrangement.ts'
import type { workspaceCalls } from '../../../shared/calls/workspace-calls.ts'
import { removeWorkspace } from '../../workspaces/removal.ts'
import { makeWorktree } from '../../workspaces/worktree.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'

export function workspaceHandlers(services: Services): Handlers<keyof typeof workspaceCalls> {
  const { run, workbench, tasks, leftovers, messages, loginEnvironment } = services
  return {
    'workspace.open': async ({ folder, focus }) => (await workbench.openFolder(folder, focus)).id,
    'workspace.find': ({ workspaceId, cwd }) =>
      (workbench.arrangement.workspaces.find(({ id }) => id === workspaceId) ?? workbench.workspaceHolding(cwd))?.id ??
      null,
    'workspace.activate': ({ workspaceId }) =>
      workbench.arrange((before) => ({ ...before, activeWorkspaceId: workbench.workspace(workspaceId).id })),
    async 'workspace.make-worktree'({ workspaceId, branch }) {
      const workspace = workbench.workspace(workspaceId)
      const { hostId } = workspace
      const made = await makeWorktree(run, {
        workspace,
        branch,
        warn: messages.warn,
        env: await loginEnvironment(run.hosts.get(hostId)),
      })
      workbench.addWorkspace({ ...made, hostId, name: made.worktree?.branch ?? branch })
    },
    async 'workspace.remove'({ workspaceId, discardChanges, keepFolder }) {
      const listed = workbench.workspace(workspaceId)
      const workspace = keepFolder ? { ...listed, worktree: null } : listed
      const env = await loginEnvironment(run.hosts.get(workspace.hostId))
      const outcome = await workbench.removeWorkspace(workspaceId, () =>
        removeWorkspace(run, workspace, { env, discardChanges }),
      )
      if (outcome.kind === 'refused') await leftovers.look()
      else await tasks.forgetWorkspace(workspaceId)
      return outcome
    },
    'workspace.resize-split': ({ splitId, sizes }) =>
      workbench.arrange((before) => resizeSplit(before, splitId, sizes)),
  }
}
