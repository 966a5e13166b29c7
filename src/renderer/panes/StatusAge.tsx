import type { ReactNode } from 'react'
import type { PaneView } from '../../shared/panes.ts'
import { useAge } from '../ui/use-now.ts'

/** How long a pane has had its status. */
export function StatusAge({ pane: { since } }: { pane: PaneView }): ReactNode {
  return since !== null && <Age since={since} />
}

function Age({ since }: { since: number }): ReactNode {
  const began = new Date(since)
  return (
    <time className="status-age muted" dateTime={began.toISOString()} title={`Since ${began.toLocaleString()}`}>
      {useAge(since)}
    </time>
  )
}
