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
