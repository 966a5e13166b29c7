import { joinCommandLine } from '../shared/command-line.ts'
import type { TaskView } from '../shared/tasks.ts'
import { addressesText, taskSummary } from '../shared/words/tasks.ts'

/** The contract of `--json`: it may gain fields and never loses one. */
export function taskJson(task: TaskView): object {
  const { name, pid, lifecycle, exitCode, signal, startedAt, endedAt, health, listeners } = task
  return { name, pid, lifecycle, exitCode, signal, startedAt, endedAt, health, listeners, summary: taskSummary(task) }
}

export function taskTable(task: TaskView): string {
  const rows = {
    Task: task.name,
    Command: joinCommandLine(task.command),
    Lifecycle: task.lifecycle,
    PID: task.pid,
    Health: task.health?.state,
    Listens: addressesText(task.listeners),
  }
  const lines = Object.entries(rows).flatMap(([name, value]) => (value ? [`${name.padEnd(12)}${value}`] : []))
  return `${lines.join('\n')}\n\n${taskSummary(task)}`
}

export function taskList(tasks: TaskView[]): string {
  if (tasks.length === 0) return 'This workspace has no tasks.'
  const width = Math.max(...tasks.map(({ name }) => name.length), 'NAME'.length) + 2
  const row = (name: string, lifecycle: string, health: string, pid: string, listens: string): string =>
    `${name.padEnd(width)}${lifecycle.padEnd(11)}${health.padEnd(13)}${pid.padEnd(9)}${listens}`
  return [
    row('NAME', 'LIFECYCLE', 'HEALTH', 'PID', 'LISTENS'),
    ...tasks.map(({ name, lifecycle, health, pid, listeners }) =>
      row(name, lifecycle, health?.state ?? '-', String(pid ?? '-'), addressesText(listeners) || '-'),
    ),
  ].join('\n')
}
