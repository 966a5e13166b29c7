import { Activity } from 'lucide-react'
import type { ReactNode } from 'react'
import { taskSummary } from '../../shared/words/tasks.ts'
import { openDialog, useApp } from '../store.ts'
import { TaskBadge } from './TaskBadge.tsx'
import './tasks.css'

export function TaskRows({ workspaceId }: { workspaceId: string }): ReactNode {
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
        </li>
      ))}
    </ul>
  )
}
