import { once } from 'node:events'
import type { WaitState } from '../../shared/panes.ts'
import type { Pane } from './pane.ts'

/** Waits until a pane is in one of the states, and gives that one. Null once its program has ended in none of them. */
export async function untilState(pane: Pane, states: WaitState[], signal: AbortSignal): Promise<WaitState | null> {
  for (;;) {
    const isOver =
      pane.state === 'ended' ||
      pane.state === 'closed' ||
      (pane.state === 'dormant' && !pane.program.startsWhenRestored)
    // Until a new start has got under way, the status is still that of the last program.
    const status = pane.state === 'starting' ? null : pane.view.agent.state
    const reached = states.find((state) => state === status) ?? (isOver && states.includes('exited') ? 'exited' : null)
    if (reached || isOver) return reached
    await once(pane, 'change', { signal })
  }
}
