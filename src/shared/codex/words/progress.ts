// How far the recovery of an index has come: its figures, and the lines of its timeline.
import { conversations, count, sizeOutOf } from '../../words/figures.ts'
import type { IndexStatus, Progress } from '../index-status.ts'
import { failureNotice } from './failure-notices.ts'

/** `1,800 of 4,829 conversations · 5.2 of 14.0 GB` */
export function progressText({ filesDone, filesTotal, bytesDone, bytesTotal }: Progress): string {
  return `${count(filesDone)} of ${conversations(filesTotal)} · ${sizeOutOf(bytesDone, bytesTotal)}`
}

/** How far indexing has come, from 0 to 1. By bytes, since that is what indexing time follows. */
export function fractionDone({ bytesDone, bytesTotal }: Progress): number {
  return bytesTotal === 0 ? 0 : bytesDone / bytesTotal
}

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
