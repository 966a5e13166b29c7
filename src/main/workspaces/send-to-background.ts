import type { TaskView } from '../../shared/tasks.ts'
import { TASK_ERRORS } from '../../shared/words/tasks.ts'
import type { Workspace } from '../../shared/workspace.ts'
import type { Child } from '../process/child.ts'
import { purposeOf } from '../tasks/spawn-task.ts'
import type { Tasks } from '../tasks/tasks.ts'

/** The command of a pane. Times are in milliseconds since the epoch. */
export interface RunningCommand {
  child: Child
  command: string[]
  startedAt: number
  deadline: number | null
  /**
   * Gives the output so far to the sink, then all later output, and cancels the pane's own timer; the pane then lets
   * go. Synchronous, so call it last, when nothing can fail any more.
   */
  handOver(sink: (text: string) => void): void
}

/** The children on their way to a task, so that two requests cannot give one child two owners. */
const moving = new WeakSet<Child>()

/**
 * Turns a pane's command into a task without restarting it. If this rejects, the pane still has the command. The
 * child keeps its one ledger record throughout, so a removal or a quit stops it whoever owns it at that moment.
 */
export async function sendToBackground(
  tasks: Tasks,
  workspace: Workspace,
  running: RunningCommand,
  name: string,
  healthUrl: string | null = null,
): Promise<TaskView> {
  const { child, command, startedAt, deadline } = running
  if (moving.has(child)) throw new Error(TASK_ERRORS.alreadySent)
  moving.add(child)
  try {
    return await tasks.adopt(workspace, { name, command, healthUrl, startedAt, deadline }, async (taskName) => {
      await child.reassign(purposeOf(taskName))
      return {
        child,
        pipeTo(sink) {
          running.handOver(sink)
          return child.ended
        },
      }
    })
  } catch (error) {
    moving.delete(child)
    throw error
  }
}
