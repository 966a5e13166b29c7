import type { TaskView } from '../../../shared/tasks.ts'
import { TASK_ERRORS } from '../../../shared/words/tasks.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import type { Pane } from '../../panes/pane.ts'
import type { Child } from '../../process/child.ts'
import { taskPurpose } from '../../tasks/spawn-task.ts'
import type { Tasks } from '../../tasks/tasks.ts'

/** The command of a pane. Times are in milliseconds since the epoch. */
export interface RunningCommand {
  child: Child
  command: string[]
  /** The workspace's folder if it is not given. */
  cwd?: string
  startedAt: number
  deadline: number | null
  /**
   * Gives the output so far to the sink, then all later output, and cancels the pane's own timer; the pane then lets
   * go at once, so call it last, when nothing can fail any more. Resolves once the output so far has been given.
   */
  handOver(sink: (text: string) => void): Promise<void>
}

/** The command that a pane runs. Null for any other pane. `onHandOver` is called once the pane has let go of it. */
export function commandOf(pane: Pane, onHandOver: () => void): RunningCommand | null {
  const { process, saved, screen } = pane
  if (!process || saved.spec.kind !== 'command') return null
  const { child, startedAt, deadline } = process
  async function handOver(sink: (text: string) => void): Promise<void> {
    let later: string[] | null = []
    const soFar = screen.readAndLetGo().catch(() => '')
    process?.handOver((text) => (later ? later.push(text) : sink(text)))
    onHandOver()
    sink((await soFar) + later.join(''))
    later = null
  }
  return { child, command: saved.spec.command, cwd: saved.cwd || undefined, startedAt, deadline, handOver }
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
  const { child, command, cwd, startedAt, deadline } = running
  if (moving.has(child)) throw new Error(TASK_ERRORS.alreadySent)
  moving.add(child)
  try {
    return await tasks.adopt(workspace, { name, command, cwd, healthUrl, startedAt, deadline }, async (taskName) => {
      await child.reassign(taskPurpose(taskName))
      return { child, pipeTo: (sink) => Promise.all([running.handOver(sink), child.ended]) }
    })
  } catch (error) {
    moving.delete(child)
    throw error
  }
}
