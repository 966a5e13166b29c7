export interface RateLimitWindow {
  usedPercent: number
  /** The window's length. */
  minutes: number | null
  /** Milliseconds since the epoch. */
  resetsAt: number | null
}

export type RateLimits =
  /** The shortest window comes first. */
  | { kind: 'limits'; plan: string | null; windows: RateLimitWindow[] }
  | { kind: 'signed-out' }
  /** Signed in with something that has no such limits, such as an API key. */
  | { kind: 'no-plan' }

/** An account has used up its allowance. */
export interface UsageLimit {
  /** Milliseconds since the epoch, to the minute. Null if Codex did not say. */
  resetsAt: number | null
}
