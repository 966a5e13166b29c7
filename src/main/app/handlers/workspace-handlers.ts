import { resizeSplit } from '../../../shared/arrangement.ts'
import type { workspaceCalls } from '../../../shared/calls/workspace-calls.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import { openInEditor } from '../../workspaces/editor.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'
import { questionAbout, remove } from '../worktrees/removals.ts'

export function workspaceHandlers(services: Services): Handlers<keyof typeof workspaceCalls> {
  const { run, workbench, changes, preferences, loginEnvironment } = services
  const toRemove = ({ workspaceId, keepFolder }: { workspaceId: string; keepFolder: boolean }): Workspace => {
    const listed = workbench.workspace(workspaceId)
    return keepFolder ? { ...listed, worktree: null } : listed
  }
  return {
    'workspace.open': async ({ folder, focus }) => (await workbench.openFolder(folder, focus)).id,
    'workspace.find': ({ workspaceId, cwd }) =>
      (workbench.arrangement.workspaces.find(({ id }) => id === workspaceId) ?? workbench.workspaceHolding(cwd))?.id ??
      null,
    'workspace.activate': ({ workspaceId }) =>
      workbench.arrange((before) => ({ ...before, activeWorkspaceId: workbench.workspace(workspaceId).id })),
    'workspace.ask-to-remove': (input) => questionAbout(services, toRemove(input)),
    'workspace.remove': (input) => remove(services, toRemove(input), input),
    async 'workspace.open-in-editor'({ workspaceId, file }) {
      const { hostId, path } = workbench.workspace(workspaceId)
      const host = run.hosts.get(hostId)
      const isChanged = changes.filesOf(workspaceId).some((changed) => changed.path === file)
      const top = changes.topOf(workspaceId) ?? path
      const shown = file && isChanged ? { path: host.outsidePath(host.path.join(top, file)) } : undefined
      const { local } = run.hosts
      await openInEditor(
        local,
        await loginEnvironment(local),
        preferences.settings.editor,
        host.outsidePath(path),
        shown,
      )
    },
    'changes.files': ({ workspaceId, limit }) => changes.filesOf(workspaceId).slice(0, limit),
    'changes.diff': ({ workspaceId, file }) => changes.diffOf(workspaceId, file),
    'changes.look': async ({ workspaceId }) => void (await changes.summaryOf(workspaceId)),
    'workspace.resize-split': ({ splitId, sizes }) =>
      workbench.arrange((before) => resizeSplit(before, splitId, sizes)),
  }
}
