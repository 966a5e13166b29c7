import type { ReactNode } from 'react'
import { joinCommandLine } from '../../shared/command-line.ts'
import { hasEnded, type TaskView } from '../../shared/tasks.ts'
import { addressesText, taskSummary } from '../../shared/words/tasks.ts'
import { call } from '../bridge.ts'
import { LeftoverList } from '../processes/Leftovers.tsx'
import { closeDialog, useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { useAttempt } from '../ui/Dialog.tsx'
import { TaskBadge } from './TaskBadge.tsx'
import { TaskLog } from './TaskLog.tsx'

export function TaskDetails({ task }: { task: TaskView }): ReactNode {
  const { attempt, problem } = useAttempt()
  const leftovers = useApp((state) => state.leftovers).filter(({ childId }) => childId === task.childId)
  const named = { workspaceId: task.workspaceId, name: task.name }
  const ended = hasEnded(task)
  return (
    <>
      <div className="task-summary row" role="status">
        <p className="grow selectable">{taskSummary(task)}</p>
        <TaskBadge task={task} />
      </div>
      <dl className="task-facts">
        {Object.entries(factsOf(task)).map(
          ([term, value]) =>
            value && (
              <div key={term}>
                <dt className="muted">{term}</dt>
                <dd className="selectable">{value}</dd>
              </div>
            ),
        )}
      </dl>
      {leftovers.length > 0 && <LeftoverList leftovers={leftovers} />}
      <TaskLog task={task} />
      {problem}
      <div className="dialog-actions row">
        {ended && (
          <Button look="quiet" onClick={() => attempt(() => call('task.forget', named).then(closeDialog))}>
            Dismiss
          </Button>
        )}
        <Button onClick={() => attempt(() => call('task.restart', named))}>{ended ? 'Start again' : 'Restart'}</Button>
        {ended ? (
          <Button onClick={closeDialog}>Close</Button>
        ) : (
          <Button look="danger" onClick={() => attempt(() => call('task.stop', named))}>
            Stop
          </Button>
        )}
      </div>
    </>
  )
}

function factsOf(task: TaskView): Record<string, string | null> {
  const { command, cwd, pid, lifecycle, startedAt, deadline, listeners, health } = task
  return {
    Command: joinCommandLine(command),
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
