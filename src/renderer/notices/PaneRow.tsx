import type { ReactNode } from 'react'
import { goToPane } from '../terminal/terminals.ts'
import { Button } from '../ui/Button.tsx'
import './pane-rows.css'

interface Props {
  /** Null for what has no pane to go to. */
  paneId: string | null
  name: string
  isProblem: boolean
  children: ReactNode
}

/** One line of a notice's `pane-rows`: a name that leads to its pane, and how things stand there. */
export function PaneRow({ paneId, name, isProblem, children }: Props): ReactNode {
  return (
    <li className="row">
      {paneId === null ? (
        <span className="pane-row-name truncate">{name}</span>
      ) : (
        <Button title={name} onClick={() => goToPane(paneId)}>
          <span className="truncate">{name}</span>
        </Button>
      )}
      <span className={`grow selectable ${isProblem ? '' : 'muted'}`}>{children}</span>
    </li>
  )
}
