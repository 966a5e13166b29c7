import { shellCommandLine } from '../shared/shell-quoting.ts'
import type { TaskView } from '../shared/tasks.ts'
import { addressesText, taskSummary } from '../shared/words/tasks.ts'
import { columns, labelledLines } from './text.ts'

/** The contract of `--json`: it may gain fields and never loses one. */
export function taskJson(task: TaskView): object {
  const { name, pid, lifecycle, exitCode, signal, startedAt, endedAt, health, listeners, detached } = task
  const summary = taskSummary(task)
  return { name, pid, lifecycle, exitCode, signal, startedAt, endedAt, health, listeners, detached, summary }
}

export function taskTable(task: TaskView): string {
  const rows = {
    Task: task.name,
    Command: shellCommandLine(task.command),
    Lifecycle: task.lifecycle,
    PID: task.pid,
    Health: task.health?.state,
    Listens: addressesText(task.listeners),
  }
  return `${labelledLines(rows)}\n\n${taskSummary(task)}`
}

export function taskList(tasks: TaskView[]): string {
  if (tasks.length === 0) return 'This workspace has no tasks.'
  return columns([
    ['NAME', 'LIFECYCLE', 'HEALTH', 'PID', 'LISTENS'],
    ...tasks.map(({ name, lifecycle, health, pid, listeners }) => [
      name,
      lifecycle,
      health?.state ?? '-',
      String(pid ?? '-'),
      addressesText(listeners) || '-',
    ]),
  ])
}
