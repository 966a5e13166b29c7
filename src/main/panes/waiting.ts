import type { WaitState } from '../../shared/panes.ts'
import type { Pane } from './pane.ts'

export interface Reached {
  paneId: string
  state: WaitState
}

/** Waits until the first of the panes is in one of the states. Null once all their programs have ended in none of them. */
export function untilState(panes: Pane[], states: WaitState[], signal: AbortSignal): Promise<Reached | null> {
  return new Promise((resolve, reject) => {
    const stop = (): void => {
      for (const pane of panes) pane.off('change', check)
      signal.removeEventListener('abort', abort)
    }
    const abort = (): void => (stop(), reject(signal.reason))
    // Checks synchronously in each event, since one piece of output can lead through several states.
    const check = (): void => {
      const outcomes = panes.map((pane) => ({ paneId: pane.id, state: outcomeOf(pane, states) }))
      const reached = outcomes.find((outcome): outcome is Reached => Boolean(outcome.state))
      if (!reached && outcomes.some(({ state }) => state === undefined)) return signal.aborted ? abort() : undefined
      stop()
      resolve(reached ?? null)
    }
    for (const pane of panes) pane.on('change', check)
    signal.addEventListener('abort', abort)
    check()
  })
}

/** Undefined while it is too early to say. */
function outcomeOf({ state, isLive, program, status }: Pane, states: WaitState[]): WaitState | null | undefined {
  const isOver = state === 'ended' || state === 'closed' || (state === 'dormant' && !program.startsWhenRestored)
  // Until a new start has got under way, the status is still that of the last program, unless a card asks something.
  const isCurrent = state !== 'starting' || (!isLive && status.current.state === 'needs-you')
  const reached = isCurrent ? states.find((wanted) => wanted === status.current.state) : undefined
  if (reached || !isOver) return reached
  return states.includes('exited') ? 'exited' : null
}
