import type { Tone } from '../../words/tone.ts'
import type { FailureKind } from '../start-failures.ts'

export type NoticeAction = keyof typeof ACTION_LABELS

export type NoticeKind =
  | FailureKind
  | 'waiting'
  | 'indexing'
  | 'stalled'
  | 'foreign-lock'
  | 'suspended-owner'
  | 'checking'
  | 'started-anyway'
  | 'busy'
  | 'unsupported'
  | 'ready'
  | 'gave-up'

/** What happened, whether data is safe, and what to do. */
export interface Notice {
  kind: NoticeKind
  tone: Tone
  headline: string
  advice: string
  /** The first is the one to recommend. */
  actions: NoticeAction[]
}

export const ACTION_LABELS = {
  retry: 'Retry',
  'restart-claimant': 'Restart indexing',
  rebuild: 'Let Codex rebuild',
  'start-anyway': 'Start anyway',
  'release-lock': 'Release the lock',
  'pick-codex': 'Choose Codex…',
  reveal: 'Show in folder',
}

export const SAFE = 'Your conversations are safe.'

/** Joins sentences, leaving out those that do not apply. */
export function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ')
}
