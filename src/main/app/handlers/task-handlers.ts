import type { Handlers } from '../../../shared/calls/contract.ts'
import type { taskCalls } from '../../../shared/calls/task-calls.ts'
import { TASK_ERRORS } from '../../../shared/words/tasks.ts'
import { removeWorkspace } from '../../workspaces/removal.ts'
import { sendToBackground } from '../../workspaces/send-to-background.ts'
import type { Services } from '../services.ts'

/** The window lays the text out anew as it grows, so it gets less than `tender task logs` does. */
const SHOWN_LOG_BYTES = 100_000

export function taskHandlers(services: Services): Handlers<keyof typeof taskCalls> {
  const { run, tasks, workbench, leftovers, loginEnvironment } = services
  return {
    'task.start': ({ workspaceId, ...spec }) => tasks.launch(workbench.workspace(workspaceId), spec),
    'task.stop': async ({ workspaceId, name }) => void (await tasks.stop(workspaceId, name)),
    'task.restart': ({ workspaceId, name }) => tasks.restart(workbench.workspace(workspaceId), name),
    'task.forget': ({ workspaceId, name }) => tasks.forget(workspaceId, name),
    'task.logs': ({ workspaceId, name }) => tasks.logs(workspaceId, name, SHOWN_LOG_BYTES),
    async 'task.from-pane'({ paneId, name, healthUrl }) {
      const pane = workbench.pane(paneId)
      const spec = pane?.saved.spec
      if (!pane?.process || spec?.kind !== 'command') throw new Error(TASK_ERRORS.notRunning)
      const { process, output, workspace } = pane
      const { child, startedAt, deadline } = process
      const handOver = (sink: (text: string) => void): void => {
        sink(output.textSince())
        process.handOver(sink)
        workbench.closePane(pane).catch((error: unknown) => run.log('Could not close a pane', error))
      }
      const command = { child, command: spec.command, startedAt, deadline, handOver }
      await sendToBackground(tasks, workspace, command, name, healthUrl)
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
  }
}
