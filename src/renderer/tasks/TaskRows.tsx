import { Activity } from 'lucide-react'
import type { ReactNode } from 'react'
import { taskSummary } from '../../shared/words/tasks.ts'
import type { Workspace } from '../../shared/workspace.ts'
import { LeftoverRows } from '../processes/Leftovers.tsx'
import { openDialog, useApp } from '../store.ts'
import { TaskBadge } from './TaskDetails.tsx'
import './tasks.css'

export function TaskRows({ workspace: { id: workspaceId, path } }: { workspace: Workspace }): ReactNode {
  const tasks = useApp((state) => state.tasks).filter((task) => task.workspaceId === workspaceId)
  if (tasks.length === 0) return null
  return (
    <ul aria-label="Tasks">
      {tasks.map((task) => (
        <li key={task.name}>
          <button
            type="button"
            className="sidebar-row row"
            title={taskSummary(task)}
            onClick={() => openDialog({ kind: 'task', workspaceId, name: task.name })}
          >
            <Activity size={14} className="muted" />
            <span className="truncate">{task.name}</span>
            <TaskBadge task={task} />
          </button>
          <LeftoverRows subject={task.name} taskOf={path} />
        </li>
      ))}
    </ul>
  )
}
