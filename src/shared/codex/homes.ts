import type { Finding, RepairProgress } from './findings.ts'
import type { IndexStatus } from './index-status.ts'
import type { RateLimits, UsageLimit } from './rate-limits.ts'
import type { Failure } from './start-failures.ts'

/** The home that the environment implies, on whichever host a pane runs. */
export const SYSTEM_HOME_ID = 'system'

/** The home that new panes use: the one that the user has chosen, for as long as that is listed. */
export function defaultHomeAmong(homes: { id: string }[], { defaultHome }: { defaultHome: string }): string {
  return homes.some(({ id }) => id === defaultHome) ? defaultHome : SYSTEM_HOME_ID
}

/** A short call to Codex. `deferred` waits for the index, and is no failure. */
export type CallState<T> =
  | { kind: 'running' }
  | { kind: 'deferred' }
  | { kind: 'done'; value: T }
  | { kind: 'failed'; cause: string }

export type Account =
  /** `method` is Codex's word, such as `chatgpt` or `apiKey`. */
  | { kind: 'signed-in'; method: string; email: string | null; plan: string | null }
  | { kind: 'signed-out' }
  /** Signed in with ChatGPT, which did not answer. */
  | { kind: 'unreachable' }
  /** The home's model provider does not use Codex's sign-in. */
  | { kind: 'not-needed' }

export interface HomeView {
  id: string
  name: string
  kind: 'system' | 'added' | 'managed'
  /** Null until it has been located, and when it cannot be. */
  index: IndexStatus | null
  failure: Failure | null
  history: { files: number; bytes: number } | null
  account: CallState<Account> | null
  limits: CallState<RateLimits> | null
  /** The limit that a pane's turn has met. */
  usageLimit: UsageLimit | null
  trust: (CallState<void> & { folder: string }) | null
}

export interface RemovedHome {
  id: string
  name: string
  path: string
}

/** `unused` is a folder that Codex has never used, which was not added. */
export type AddOutcome = { kind: 'added' } | { kind: 'unused'; path: string }

/** What the last check of a home found. */
export interface CheckView {
  /** That of the home's index. */
  key: string
  /** Null until a check has ended. */
  findings: Finding[] | null
  checkedAt: number | null
  activity: RepairProgress | null
}

export interface FindingName {
  key: string
  findingId: string
}
