import { CLOSING_COSTS } from '../../shared/words/panes.ts'
import type { Pane } from './pane.ts'

/** What closing a pane would interrupt, or null if nothing. */
export function closingCostOf({ process, view, isLive }: Pane): string | null {
  if (!isLive) return null
  const { state } = view.agent
  if (state === 'working' || state === 'needs-you') return CLOSING_COSTS[state]
  if (view.spec.kind === 'command') return CLOSING_COSTS.command
  return process?.isShell && !process.shellHasTerminal ? CLOSING_COSTS.job(process.pty.foreground()) : null
}
