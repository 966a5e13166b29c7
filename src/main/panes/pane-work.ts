// Works out what ending one pane would interrupt. A pane counts as busy unless there is evidence that it is idle.

import { setTimeout as sleep } from 'node:timers/promises'
import { isInTurn } from '../../shared/agent-status.ts'
import { holdsAgent } from '../../shared/panes.ts'
import type { WorkWithOutlook } from '../../shared/quit.ts'
import { ENDING_COSTS } from '../../shared/words/ending.ts'
import type { Pane } from './pane.ts'
import type { Job } from './shell-jobs.ts'

/** How long after Enter a shell may need to start the job, or an agent to report the turn. */
const AFTER_ENTER_MS = { shell: 250, agent: 2000 }

const POLL_MS = 25

/** The `tender` command that asks for the ending. It does not count as work that would be interrupted. */
export interface CallingCommand {
  childId: string
  pid: number
}

/** What takes time to find out about a pane. It holds while the pane's `workNumber` is the same. */
export interface Evidence {
  workNumber: number
  jobs: Job[]
  /** The calling command runs in this pane. */
  isCaller: boolean
}

/** Null if the pane's processes cannot be listed. */
export async function gatherEvidence(pane: Pane, caller?: CallingCommand): Promise<Evidence | null> {
  await untilEnterIsAnswered(pane)
  const { process } = pane
  const { workNumber } = pane.status
  const isCaller = caller !== undefined && process?.child.record.id === caller.childId
  try {
    return { workNumber, isCaller, jobs: (await process?.jobs(isCaller ? caller.pid : undefined)) ?? [] }
  } catch {
    return null
  }
}

/** Says what would be interrupted, or gives null for an idle pane. A restart keeps a first prompt that is not used yet. */
export function costOfEnding(pane: Pane, evidence: Evidence | null, isRestart: boolean): string | null {
  const work = backgroundWorkOf(pane)
  const costs = [costOfProgram(pane, evidence, isRestart), work.length > 0 && ENDING_COSTS.background(work)]
  return costs.filter(Boolean).join(' ') || null
}

/** How a pane's work would end by itself, for a quit that waits for it. */
export function outlookOf(pane: Pane, evidence: Evidence | null): Pick<WorkWithOutlook, 'outlook' | 'betweenTurns'> {
  const { process, view, status } = pane
  const jobs = evidence?.jobs ?? []
  // An agent that was killed in a shell has left its status behind.
  const isAgent = holdsAgent(view) && (!process?.isShell || jobs.length > 0)
  const hasPromptAhead = view.spec.kind === 'agent' && pane.hasFirstPrompt && !status.hasHadTurn
  const isTurn = isInTurn(view.agent.state) && (!process?.isShell || jobs.length > 0)
  const isIdle =
    isAgent && status.isCertain && evidence?.workNumber === status.workNumber && !process?.isSilentSinceEnter
  const betweenTurns = isTurn || isIdle ? [...jobs.map(({ name }) => name), ...backgroundWorkOf(pane)] : null
  if (isTurn || hasPromptAhead || view.spec.kind === 'set-up') return { outlook: 'ends', betweenTurns }
  if (view.spec.kind === 'command') return { outlook: 'may-end', betweenTurns: null }
  const mayEnd = !isAgent && jobs.some(({ isSuspended }) => !isSuspended)
  return { outlook: mayEnd ? 'may-end' : 'stays', betweenTurns }
}

function backgroundWorkOf({ process, watchers }: Pane): string[] {
  return process ? watchers.flatMap(({ backgroundWork = [] }) => backgroundWork) : []
}

function costOfProgram(pane: Pane, evidence: Evidence | null, isRestart: boolean): string | null {
  const { process, view, status } = pane
  const { state, exact } = view.agent
  const isCommand = view.spec.kind === 'command' || view.spec.kind === 'set-up'
  if (!process) {
    if (pane.hasFirstPrompt && view.spec.kind === 'agent' && !isRestart) return ENDING_COSTS.prompt
    return isCommand && pane.isLive ? ENDING_COSTS.command : null
  }
  if (!process.isShell && isInTurn(state)) return ENDING_COSTS[state]
  if (isCommand) return evidence?.isCaller ? null : ENDING_COSTS.command
  const isKnown = evidence?.workNumber === status.workNumber && !process.isSilentSinceEnter
  if (!process.isShell) {
    if (!isKnown || !status.isCertain) return ENDING_COSTS.unknownAgent
    return pane.hasFirstPrompt && !status.hasHadTurn ? ENDING_COSTS.firstTurn : null
  }
  const jobs = evidence?.jobs ?? []
  // At a shell's prompt, a status that was only guessed is of a job that has ended.
  if (isInTurn(state) && (exact || jobs.length > 0)) {
    return [ENDING_COSTS[state], ...(jobs.length > 1 ? [ENDING_COSTS.jobs(jobs)] : [])].join(' ')
  }
  if (jobs.length > 0) return ENDING_COSTS.jobs(jobs)
  return isKnown ? null : ENDING_COSTS.unknownShell
}

/**
 * Waits briefly for a pane to react to Enter. Until then it looks idle, as to a `pane close` that follows `pane send`.
 */
async function untilEnterIsAnswered(pane: Pane): Promise<void> {
  for (;;) {
    const { process, status } = pane
    if (!process || isInTurn(status.current.state) || status.hasSignalledSinceEnter) return
    const isAgent = pane.saved.spec.kind === 'agent'
    if (process.sinceEnterMs > AFTER_ENTER_MS[isAgent ? 'agent' : 'shell'] || (!isAgent && !process.isShell)) return
    const { workNumber } = status
    await sleep(POLL_MS)
    // After another Enter the pane counts as unknown, since waiting for each one might never end.
    if (status.workNumber !== workNumber) return
  }
}
