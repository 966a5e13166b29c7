import * as icons from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

/** The states of panes and tasks. Shapes tell them apart too, for those who do not see the colours. */
const BADGES = {
  'needs-you': { icon: icons.CircleAlert, tone: 'warning' },
  working: { icon: icons.CircleDot, tone: 'info' },
  done: { icon: icons.CircleCheck, tone: 'good' },
  waiting: { icon: icons.Hourglass, tone: 'quiet' },
  failed: { icon: icons.CircleX, tone: 'error' },
  starting: { icon: icons.CircleDashed, tone: 'quiet' },
  // Not green: a process that merely lives has proven nothing.
  running: { icon: icons.CircleDot, tone: 'quiet' },
  checking: { icon: icons.CircleDashed, tone: 'info' },
  healthy: { icon: icons.CircleCheck, tone: 'good' },
  listening: { icon: icons.CircleAlert, tone: 'warning' },
  unreachable: { icon: icons.CircleAlert, tone: 'warning' },
  stopping: { icon: icons.CircleDashed, tone: 'quiet' },
  exited: { icon: icons.CircleSlash, tone: 'quiet' },
  lost: { icon: icons.CircleHelp, tone: 'warning' },
}

type Props = ComponentProps<'span'> & { state: keyof typeof BADGES; text: string; withText?: boolean }

export function Badge({ state, text, withText, className = '', ...span }: Props): ReactNode {
  const { icon: Icon, tone } = BADGES[state]
  return (
    <span className={`agent-badge toned ${className}`} data-tone={tone} {...span}>
      <span className={withText ? 'agent-badge-text' : 'for-readers'}>{text}</span>
      <Icon size={13} />
    </span>
  )
}
