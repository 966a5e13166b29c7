import { isInTurn } from '../../shared/agent-status.ts'
import type { Stake } from '../../shared/panes.ts'
import { CLOSING_COSTS, fullName } from '../../shared/words/panes.ts'
import type { Pane } from './pane.ts'

/** What ending these panes would interrupt. An idle one is left out. */
export async function stakesOf(panes: Pane[]): Promise<Stake[]> {
  const costs = await Promise.all(panes.map((pane) => closingCostOf(pane).catch(() => CLOSING_COSTS.unknown)))
  return panes.flatMap(({ id, view, workspace }, at) => {
    const cost = costs[at]
    return cost ? { id, name: fullName(view), place: workspace.name, cost } : []
  })
}

async function closingCostOf({ process, view, isLive, holdsPrompt, status }: Pane): Promise<string | null> {
  if (holdsPrompt && view.spec.kind === 'agent') return CLOSING_COSTS.prompt
  if (!isLive) return null
  if (['command', 'set-up'].includes(view.spec.kind) && !isInTurn(view.agent.state)) return CLOSING_COSTS.command
  if (!process) return null
  const { state, exact } = view.agent
  const job = await process.foregroundJob()
  // At a shell's prompt, a status that was only guessed is of a job that has ended.
  if (isInTurn(state) && (exact || job || !process.isShell)) return CLOSING_COSTS[state]
  if (process.isShell) return job && CLOSING_COSTS.job(job)
  return status.isCertain ? null : CLOSING_COSTS.unknown
}
