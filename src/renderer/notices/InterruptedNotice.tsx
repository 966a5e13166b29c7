import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Continuation } from '../../shared/continuations.ts'
import { continuationText } from '../../shared/words/continuations.ts'
import { act } from '../bridge.ts'
import { paneIn, useApp } from '../store.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { PaneRow } from './PaneRow.tsx'

/** Names the turns and tasks that the last quit or crash cut short, and takes them up again. */
export function InterruptedNotice(): ReactNode {
  const { turns, tasks } = useApp((state) => state.interrupted)
  const continuations = useApp((state) => state.continuations)
  if (turns.length + tasks.length === 0) return null
  const continuationOf = (paneId: string): Continuation | undefined =>
    continuations.find((one) => one.paneId === paneId)
  const workspaceOf = (paneId: string): string | undefined => {
    const state = useApp.getState()
    return state.workspaces.find(({ id }) => id === paneIn(state, paneId)?.workspaceId)?.name
  }
  const unsent = turns.filter(({ paneId }) => (continuationOf(paneId)?.step.kind ?? 'failed') === 'failed')
  const hasTried = turns.some(({ paneId }) => continuationOf(paneId))
  return (
    <div className="message row" data-tone="warning" data-testid="interrupted">
      <span className="dot" />
      <div className="interrupted stack close grow">
        <div className="row">
          <p className="grow">Tender's last run ended in the middle of some work.</p>
          {unsent.length > 0 && (
            <Button onClick={() => act('interrupted.continue-turns', undefined)}>
              {hasTried ? 'Try again' : turns.length === 1 ? 'Continue the turn' : `Continue all ${turns.length}`}
            </Button>
          )}
        </div>
        {turns.length > 0 && (
          <ul className="pane-rows" aria-label="Turns cut short">
            {turns.map(({ paneId, name }) => {
              const continuation = continuationOf(paneId)
              return (
                <PaneRow key={paneId} paneId={paneId} name={name} isProblem={continuation?.step.kind === 'failed'}>
                  In {workspaceOf(paneId)}.{' '}
                  {continuation ? continuationText(continuation, 'its agent') : 'Its turn was cut short.'}
                </PaneRow>
              )
            })}
          </ul>
        )}
        {tasks.length > 0 && (
          <div className="row wrap">
            <span className="muted selectable">Stopped: {tasks.map(({ name }) => name).join(', ')}</span>
            <Button onClick={() => act('interrupted.restart-tasks', undefined)}>
              {tasks.length === 1 ? 'Start the task again' : 'Start the tasks again'}
            </Button>
          </div>
        )}
      </div>
      <IconButton icon={X} label="Dismiss" onClick={() => act('interrupted.dismiss', undefined)} />
    </div>
  )
}
