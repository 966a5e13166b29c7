import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleSlash,
  CircleX,
  type LucideIcon,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { Health, TaskView } from '../../shared/tasks.ts'

type State = TaskView['lifecycle'] | Health['state']

/** Green is for `healthy` alone: a process that merely lives has proven nothing. */
const BADGES: Record<State, { icon: LucideIcon; tone: string }> = {
  starting: { icon: CircleDashed, tone: 'quiet' },
  running: { icon: CircleDot, tone: 'quiet' },
  checking: { icon: CircleDashed, tone: 'info' },
  healthy: { icon: CircleCheck, tone: 'good' },
  listening: { icon: CircleAlert, tone: 'warning' },
  unreachable: { icon: CircleAlert, tone: 'warning' },
  stopping: { icon: CircleDashed, tone: 'quiet' },
  exited: { icon: CircleSlash, tone: 'quiet' },
  failed: { icon: CircleX, tone: 'error' },
  lost: { icon: CircleHelp, tone: 'warning' },
}

/** Shows a task's health if it has one, which implies that it runs, and otherwise its lifecycle. */
export function TaskBadge({ task }: { task: TaskView }): ReactNode {
  const state = task.health?.state ?? task.lifecycle
  const { icon: Icon, tone } = BADGES[state]
  return (
    <span className="agent-badge task-badge toned" data-tone={tone}>
      <span className="agent-badge-text">{state}</span>
      <Icon size={13} />
    </span>
  )
}
