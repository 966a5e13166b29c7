import type { Handlers } from '../../../shared/ipc/contract.ts'
import type { taskCalls } from '../../../shared/ipc/task-calls.ts'
import { removeWorkspace } from '../../workspaces/removal.ts'
import { sendToBackground } from '../../workspaces/send-to-background.ts'
import type { Services } from '../services.ts'

export function taskHandlers({ run, tasks, workbench, loginEnvironment }: Services): Handlers<keyof typeof taskCalls> {
  return {
    'task.start': async ({ workspaceId, ...spec }) => void (await tasks.start(workbench.workspace(workspaceId), spec)),
    'task.stop': async ({ workspaceId, name }) => void (await tasks.stop(workspaceId, name)),
    'task.forget': ({ workspaceId, name }) => tasks.forget(workspaceId, name),
    'task.logs': ({ workspaceId, name }) => tasks.logs(workspaceId, name),
    async 'task.from-pane'({ paneId, name, healthUrl }) {
      const pane = workbench.pane(paneId)
      const spec = pane?.saved.spec
      if (!pane?.process || spec?.kind !== 'command')
        throw new Error('Only a running command can be sent to the background.')
      const { process, output } = pane
      const { child, startedAt, deadline } = process
      const handOver = (sink: (text: string) => void): void => {
        sink(output.textSince())
        process.handOver(sink)
        void workbench.closePane(pane)
      }
      await sendToBackground(
        tasks,
        pane.workspace,
        { child, command: spec.command, startedAt, deadline, handOver },
        name,
        healthUrl,
      )
    },
    async 'workspace.remove'({ workspaceId, discardChanges }) {
      const workspace = workbench.workspace(workspaceId)
      const env = await loginEnvironment(run.hosts.get(workspace.hostId))
      const outcome = await removeWorkspace(run, workspace, { env, discardChanges })
      if (outcome.kind === 'removed')
        await Promise.all([workbench.forgetWorkspace(workspaceId), tasks.forgetWorkspace(workspaceId)])
      return outcome
    },
  }
}
