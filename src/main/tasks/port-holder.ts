import type { TaskView } from '../../shared/tasks.ts'
import { PORTS_EACH } from '../../shared/workspace.ts'

/** How programs say that a port is taken. */
const IN_USE =
  /EADDRINUSE|address (is )?already in use|port .{0,30}(in use|already|taken)|only one usage of each socket/i

export function reportsPortInUse(lastOutput: string): boolean {
  return IN_USE.test(lastOutput)
}

/**
 * The task that holds the port on which another has failed. That is a port which the failed one names in its last
 * output, its command or its check, or failing that one of its workspace's ports.
 */
export function holderOfPort(
  failed: TaskView,
  lastOutput: string,
  firstPort: number,
  others: TaskView[],
): { task: TaskView; port: number } | undefined {
  const text = [lastOutput, ...failed.command, failed.healthUrl].join(' ')
  const named = text.match(/\b\d{2,5}\b/g)?.map(Number) ?? []
  const held = others.flatMap((task) => task.listeners.map(({ port }) => ({ task, port })))
  return (
    held.find(({ port }) => named.includes(port)) ??
    held.find(({ port }) => port >= firstPort && port < firstPort + PORTS_EACH)
  )
}
