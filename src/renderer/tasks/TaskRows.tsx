import type { ReactNode } from 'react'
import { openDialog, useApp } from '../store.ts'

export function TaskRows({ workspaceId }: { workspaceId: string }): ReactNode {
  const tasks = useApp((state) => state.tasks).filter((task) => task.workspaceId === workspaceId)
  return (
    <ul>
      {tasks.map(({ name, lifecycle, health }) => (
        <li key={name}>
          <button
            type="button"
            className="sidebar-row row"
            onClick={() => openDialog({ kind: 'task', workspaceId, name })}
          >
            <span className="grow truncate">{name}</span>
            <span className="muted">{health?.state ?? lifecycle}</span>
          </button>
        </li>
      ))}
    </ul>
  )
}
