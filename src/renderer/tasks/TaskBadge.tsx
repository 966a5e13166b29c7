import type { ReactNode } from 'react'
import type { TaskView } from '../../shared/tasks.ts'
import { Badge } from '../ui/Badge.tsx'

/** Shows a task's health if it has one, which implies that it runs, and otherwise its lifecycle. */
export function TaskBadge({ task }: { task: TaskView }): ReactNode {
  const state = task.health?.state ?? task.lifecycle
  return <Badge state={state} text={state} withText className="task-badge" />
}
