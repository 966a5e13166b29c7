import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react'
import { messageOf } from '../../shared/errors.ts'
import { hasEnded, type TaskView } from '../../shared/tasks.ts'
import { call } from '../bridge.ts'
import { withLinks } from '../ui/Link.tsx'

/** The log is fetched while it is in view, so a task's output costs the window nothing at other times. */
const POLL_MS = 500

/** The window lays the text out anew as it grows, so it gets less than `tender task logs` does. */
const SHOWN_BYTES = 100_000

/** Scroll positions are fractional when the page is zoomed. */
const AT_END_PX = 4

/** Follows the end of the log, unless the user has scrolled up or is selecting from it. */
export function TaskLog({ task }: { task: TaskView }): ReactNode {
  const { workspaceId, name, startedAt } = task
  const ended = hasEnded(task)
  const [text, setText] = useState('')
  const view = useRef<HTMLPreElement>(null)
  const following = useRef(true)

  useEffect(() => {
    let timer: number | undefined
    let wanted = true
    const load = async (first: boolean): Promise<void> => {
      const latest = await call('task.logs', { workspaceId, name, limitBytes: SHOWN_BYTES }).catch(messageOf)
      if (!wanted) return
      if (first || !holdsSelection(view.current)) setText(latest)
      if (!ended) timer = window.setTimeout(() => void load(false), POLL_MS)
    }
    void load(true)
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [workspaceId, name, startedAt, ended])

  useLayoutEffect(() => {
    if (following.current) view.current?.scrollTo({ top: view.current.scrollHeight })
  }, [text])

  return (
    <pre
      ref={view}
      className="task-log"
      role="region"
      aria-label="Log"
      tabIndex={0}
      data-autofocus
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < AT_END_PX
      }}
    >
      {withLinks(text)}
    </pre>
  )
}

function holdsSelection(element: Element | null): boolean {
  const selection = getSelection()
  return selection?.type === 'Range' && (element?.contains(selection.anchorNode) ?? false)
}
