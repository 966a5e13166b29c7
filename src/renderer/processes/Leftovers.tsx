import { CornerDownRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Leftover } from '../../shared/processes.ts'
import { leftoverText } from '../../shared/words/removal.ts'
import { act } from '../bridge.ts'
import { openDialog, useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import './processes.css'

export function LeftoverList({ leftovers }: { leftovers: Leftover[] }): ReactNode {
  return (
    <ul className="stack close" aria-label="Detached processes">
      {leftovers.map((leftover) => {
        const { childId, pid, kind } = leftover
        return (
          <li key={`${childId} ${pid}`} className="row">
            <span className="dot" data-tone={kind === 'detached' ? 'quiet' : 'warning'} />
            <span className="grow selectable">{leftoverText(leftover)}</span>
            {pid !== null && kind !== 'unproven' ? (
              <Button onClick={() => act('leftover.stop', { childId, pid })}>Stop</Button>
            ) : (
              <Button
                title="Drops Tender's record, and signals nothing."
                onClick={() => act('leftover.forget', { childId })}
              >
                Forget
              </Button>
            )}
          </li>
        )
      })}
    </ul>
  )
}

/**
 * Lists the detached processes of a pane or a task, below its row in the sidebar. They are not shown in the pane,
 * which each tool call of an agent would then resize.
 */
export function LeftoverRows({ subject, taskOf }: Pick<Leftover, 'subject' | 'taskOf'>): ReactNode {
  const leftovers = useApp((state) => state.leftovers).filter((one) => one.subject === subject && one.taskOf === taskOf)
  return leftovers.map((leftover) => {
    const { childId, pid, kind, listeners, known } = leftover
    const name = known?.name ?? leftover.name
    const ports = [...new Set(listeners.map(({ port }) => `:${port}`))].join(' ')
    return (
      <div key={`${childId} ${pid}`} className="pane-leftover row muted" title={leftoverText(leftover)}>
        <CornerDownRight size={12} />
        <span className="truncate">{name}</span>
        <span className="grow truncate">{ports}</span>
        {pid !== null && kind !== 'unproven' && (
          <Button
            variant="quiet"
            aria-label={`Stop ${name}, process ${pid}`}
            onClick={() => (known ? openDialog({ kind: 'leftovers' }) : act('leftover.stop', { childId, pid }))}
          >
            {known ? 'Stop…' : 'Stop'}
          </Button>
        )}
      </div>
    )
  })
}

export function LeftoversDialog(): ReactNode {
  const leftovers = useApp((state) => state.leftovers)
  return (
    <Dialog title="Detached processes" wide>
      <p className="muted">
        A process that starts a session of its own, such as tmux or a server that an agent started, outlives its pane.
        Tender never stops one unasked.
      </p>
      {leftovers.length > 0 ? <LeftoverList leftovers={leftovers} /> : <p>There are none.</p>}
    </Dialog>
  )
}
