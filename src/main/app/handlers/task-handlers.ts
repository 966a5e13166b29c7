import type { taskCalls } from '../../../shared/calls/task-calls.ts'
import { TASK_ERRORS } from '../../../shared/words/tasks.ts'
import { withoutCallingTerminal } from '../../hosts/launching-terminal.ts'
import { commandOf, sendToBackground } from '../../workspaces/layout/send-to-background.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'

export function taskHandlers({ run, tasks, workbench }: Services): Handlers<keyof typeof taskCalls> {
  return {
    'task.launch': ({ workspaceId, ...spec }) => tasks.launch(workbench.workspace(workspaceId), spec),
    'task.start'({ workspaceId, cwd, env, ...spec }) {
      const workspace = workbench.workspace(workspaceId)
      return tasks.start(workspace, {
        ...spec,
        ...(workspace.hostId === run.hosts.local.id && { cwd, env: env && withoutCallingTerminal(env) }),
      })
    },
    'task.list': ({ workspaceId }) => tasks.refresh(workspaceId),
    'task.status': ({ workspaceId, name }) => tasks.status(workspaceId, name),
    'task.stop': ({ workspaceId, name }) => tasks.stop(workspaceId, name),
    'task.restart': ({ workspaceId, name }) => tasks.restart(workbench.workspace(workspaceId), name),
    'task.forget': ({ workspaceId, name }) => tasks.forget(workspaceId, name),
    'task.logs': ({ workspaceId, name, limitBytes }) => tasks.logs(workspaceId, name, limitBytes),
    async 'task.from-pane'({ paneId, name, healthUrl }) {
      const pane = workbench.pane(paneId)
      const close = (): void =>
        void (pane && workbench.closePane(pane).catch((error: unknown) => run.log('Could not close a pane', error)))
      const command = pane && commandOf(pane, close)
      if (!command) throw new Error(TASK_ERRORS.notRunning)
      await sendToBackground(tasks, pane.workspace, command, name, healthUrl)
    },
  }
}
