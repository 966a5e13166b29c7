import { type ReactNode, useEffect, useRef } from 'react'
import type { PaneView } from '../../shared/panes.ts'
import { ChangesView } from '../changes/ChangesView.tsx'
import { TaskLogView } from '../tasks/TaskLogView.tsx'

interface Props {
  pane: PaneView
  visible: boolean
  active: boolean
  onFocus(): void
}

/** What a pane shows in place of a terminal. Out of sight it fetches nothing. */
export function ViewBody({ pane: { spec, workspaceId }, visible, active, onFocus }: Props): ReactNode {
  const ref = useRef<HTMLDivElement>(null)
  // Otherwise the keys would go on reaching the terminal beside it.
  useEffect(() => {
    if (visible && active && !ref.current?.contains(document.activeElement)) ref.current?.focus()
  }, [visible, active])
  return (
    <div ref={ref} className="pane-body pane-view column" tabIndex={-1} onFocus={onFocus}>
      {spec.kind === 'task-log' ? (
        visible && <TaskLogView workspaceId={workspaceId} name={spec.task} />
      ) : (
        <ChangesView workspaceId={workspaceId} visible={visible} />
      )}
    </div>
  )
}
