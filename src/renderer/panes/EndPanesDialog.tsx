import type { ReactNode } from 'react'
import type { WorkAtStake } from '../../shared/panes.ts'
import { closeDialog, type OpenDialog } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { endPanes } from './end-panes.ts'

export function EndPanesDialog({ how, paneIds, atStake }: OpenDialog & { kind: 'end-panes' }): ReactNode {
  const verb = how === 'close' ? 'Close' : 'Restart'
  const agree = (): void => {
    closeDialog()
    const agreed = atStake.map(({ id }) => id)
    endPanes(how, paneIds, agreed)
  }
  return (
    <Dialog title={`${verb} ${paneIds.length > 1 ? 'these panes' : 'this pane'}?`}>
      <WorkAtStakeList atStake={atStake} />
      <div className="dialog-actions row">
        <Button data-autofocus onClick={closeDialog}>
          Cancel
        </Button>
        <Button variant="primary" onClick={agree}>
          {verb} anyway
        </Button>
      </div>
    </Dialog>
  )
}

interface ListProps {
  atStake: WorkAtStake[]
  label?: string
  /** Gives what stands at the end of a row. */
  beside?(work: WorkAtStake): ReactNode
}

export function WorkAtStakeList({ atStake, label = 'What would be ended', beside }: ListProps): ReactNode {
  return (
    <ul className="stack close" aria-label={label}>
      {atStake.map((work) => (
        <li key={work.id} className="row">
          <div className="grow">
            <p className="truncate" title={work.name}>
              <strong>{work.name}</strong>
            </p>
            <p className="muted selectable">
              In {work.workspaceName}. {work.cost}
            </p>
          </div>
          {beside?.(work)}
        </li>
      ))}
    </ul>
  )
}
