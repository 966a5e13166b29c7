import type { IndexStatus } from '../index-status.ts'
import { failureNotice } from './failure-notices.ts'

/** The line for a home's timeline when its supervisor enters a phase. */
export function timelineText({ phase, verdict, supervisor, failure }: IndexStatus): string | null {
  switch (phase) {
    case 'locking':
      return null
    case 'following':
      return `Following another Tender, process ${supervisor?.pid ?? 'unknown'}.`
    case 'waiting':
      return verdict.state === 'ready' ? null : `Supervising. The index is ${stateText(verdict.state)}.`
    case 'claiming':
      return verdict.state === 'ready' ? 'Started this Codex once by itself.' : 'Started Codex to finish the index.'
    case 'gave-up':
      return failure && failureNotice(failure).headline
    case 'idle':
      return `The index is ${stateText(verdict.state)}.`
  }
}

/** A state as the window names it. `tender status` keeps the names that scripts read. */
export function stateText(state: IndexStatus['verdict']['state']): string {
  return state === 'leased' ? 'reserved by a Codex' : state
}
