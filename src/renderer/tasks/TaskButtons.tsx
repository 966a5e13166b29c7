import type { ReactNode } from 'react'
import { hasEnded, type TaskView } from '../../shared/tasks.ts'
import { act } from '../bridge.ts'
import { Button } from '../ui/Button.tsx'

/** Both keep their places whatever the task does, so that a second click never lands on something else. */
export function TaskButtons({ task }: { task: TaskView }): ReactNode {
  const named = { workspaceId: task.workspaceId, name: task.name }
  const ended = hasEnded(task)
  return (
    <>
      <Button onClick={() => act('task.restart', named)}>{ended ? 'Start again' : 'Restart'}</Button>
      <Button variant={ended ? undefined : 'danger'} aria-disabled={ended} onClick={() => act('task.stop', named)}>
        Stop
      </Button>
    </>
  )
}
