import type { ReactNode } from 'react'
import type { TaskView } from '../../shared/tasks.ts'
import { TASK_ERRORS, taskSummary } from '../../shared/words/tasks.ts'
import { useTask } from '../store.ts'
import { Link } from '../ui/Link.tsx'
import { TaskBadge } from './TaskBadge.tsx'
import { TaskButtons } from './TaskButtons.tsx'
import { TaskLog } from './TaskLog.tsx'

export function TaskLogView({ workspaceId, name }: { workspaceId: string; name: string }): ReactNode {
  const task = useTask(workspaceId, name)
  if (!task) return <p className="view-remark">{TASK_ERRORS.unknown(name)}</p>
  const url = urlOf(task)
  return (
    <>
      <div className="view-bar row">
        <TaskBadge task={task} />
        <span className="grow truncate" title={taskSummary(task)}>
          {url ? <Link url={url} /> : taskSummary(task)}
        </span>
        <TaskButtons task={task} />
      </div>
      <TaskLog task={task} />
    </>
  )
}

/** Where a task that listens can be visited. */
function urlOf({ healthUrl, listeners: [first] }: TaskView): string | null {
  if (!first) return null
  return healthUrl ? `${new URL(healthUrl).origin}/` : `http://localhost:${first.port}/`
}
