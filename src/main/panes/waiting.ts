import type { WaitState } from '../../shared/panes.ts'
import type { Pane } from './pane.ts'

/** Waits until a pane is in one of the states, and gives that one. Null once its program has ended in none of them. */
export function untilState(pane: Pane, states: WaitState[], signal: AbortSignal): Promise<WaitState | null> {
  return new Promise((resolve, reject) => {
    const stop = (): void => {
      pane.off('change', check)
      signal.removeEventListener('abort', abort)
    }
    const abort = (): void => (stop(), reject(signal.reason))
    // Checks synchronously in each event, since one piece of output can lead through several states.
    const check = (): void => {
      const reached = outcomeOf(pane, states)
      if (reached === undefined) return signal.aborted ? abort() : undefined
      stop()
      resolve(reached)
    }
    pane.on('change', check)
    signal.addEventListener('abort', abort)
    check()
  })
}

/** Undefined while it is too early to say. */
function outcomeOf({ state, program, view }: Pane, states: WaitState[]): WaitState | null | undefined {
  const isOver = state === 'ended' || state === 'closed' || (state === 'dormant' && !program.startsWhenRestored)
  // Until a new start has got under way, the status is still that of the last program.
  const reached = state === 'starting' ? undefined : states.find((wanted) => wanted === view.agent.state)
  if (reached || !isOver) return reached
  return states.includes('exited') ? 'exited' : null
}
