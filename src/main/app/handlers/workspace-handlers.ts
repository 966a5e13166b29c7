import type { BrowserWindow } from 'electron'
import { resizeSplit } from '../../../shared/arrangement.ts'
import type { Handlers } from '../../../shared/calls/contract.ts'
import type { workspaceCalls } from '../../../shared/calls/workspace-calls.ts'
import { makeWorktree } from '../../workspaces/worktree.ts'
import type { Services } from '../services.ts'
import { choose } from './app-handlers.ts'

export function workspaceHandlers(
  window: BrowserWindow,
  { run, workbench, messages, loginEnvironment }: Services,
): Handlers<keyof typeof workspaceCalls> {
  return {
    async 'workspace.choose-folder'() {
      const folder = await choose(window, 'openDirectory')
      if (folder) await workbench.openFolder(folder)
    },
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
    'workspace.resize-split': ({ splitId, sizes }) =>
      workbench.arrange((before) => resizeSplit(before, splitId, sizes)),
  }
}
