// How a task is shown: in its dialog, in a pane, and as a badge.
import type { ReactNode } from 'react'
import { shellCommandLine } from '../../shared/shell-quoting.ts'
import { hasEnded, type TaskView } from '../../shared/tasks.ts'
import { addressesText, DROPPED_VARIABLES, TASK_ERRORS, taskSummary } from '../../shared/words/tasks.ts'
import { act, call } from '../bridge.ts'
import { showView } from '../panes/open-pane.ts'
import { LeftoverList } from '../processes/Leftovers.tsx'
import { closeDialog, useApp, useTask } from '../store.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button } from '../ui/Button.tsx'
import { useAttempt } from '../ui/Dialog.tsx'
import { Facts } from '../ui/Facts.tsx'
import { Link } from '../ui/Link.tsx'
import { TaskLog } from './TaskLog.tsx'

/** `closed` comes from the dialog, since this component is unmounted as soon as its task is dismissed. */
export function TaskDetails({ task, closed }: { task: TaskView; closed: AbortSignal }): ReactNode {
  const { attempt, problem } = useAttempt()
  const path = useApp(({ workspaces }) => workspaces.find(({ id }) => id === task.workspaceId)?.path)
  const leftovers = useApp((state) => state.leftovers).filter(
    ({ taskOf, subject }) => taskOf === path && subject === task.name,
  )
  const watch = (): void => {
    closeDialog()
    showView(task.workspaceId, { kind: 'task-log', task: task.name })
  }
  const named = { workspaceId: task.workspaceId, name: task.name }
  const ended = hasEnded(task)
  return (
    <>
      <div className="task-summary row" role="status">
        <p className="grow selectable">{taskSummary(task)}</p>
        <TaskBadge task={task} />
      </div>
      <Facts facts={detailsOf(task)} />
      {leftovers.length > 0 && <LeftoverList leftovers={leftovers} />}
      <TaskLog task={task} />
      {ended && task.variables === 'callers' && task.childId === null && (
        <p className="muted">{DROPPED_VARIABLES.before}</p>
      )}
      {problem}
      <div className="dialog-actions row">
        {ended && (
          <Button
            variant="quiet"
            onClick={() => attempt(() => call('task.forget', named).then(() => closed.aborted || closeDialog()))}
          >
            Dismiss
          </Button>
        )}
        <Button onClick={watch}>Watch in a pane</Button>
        <TaskButtons task={task} />
      </div>
    </>
  )
}

function detailsOf(task: TaskView): Record<string, string | null> {
  const { command, cwd, pid, lifecycle, startedAt, deadline, listeners, health } = task
  return {
    Command: shellCommandLine(command),
    Folder: cwd,
    Process: pid === null ? null : `${pid}, ${lifecycle}`,
    'Listens on': addressesText(listeners),
    Started: timeText(startedAt),
    'Time limit': hasEnded(task) ? null : timeText(deadline),
    Checked: timeText(health?.checkedAt ?? null),
  }
}

function timeText(time: string | null): string | null {
  return time && new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' })
}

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

/** Shows a task's health if it has one, which implies that it runs, and otherwise its lifecycle. */
export function TaskBadge({ task }: { task: TaskView }): ReactNode {
  const state = task.health?.state ?? task.lifecycle
  return <Badge state={state} text={state} withText className="task-badge" />
}
