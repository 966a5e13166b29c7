import fc from 'fast-check'

/** A supervisor gives up, as it should, at its third dead claimant. */
const MAX_STRIKES = 2

const strike = fc.record({
  /** Moments count from a milestone, so that they fall in the same places on a slow machine and on a fast one. */
  after: fc.constantFrom('launch', 'lock', 'claimant', 'lease'),
  delayMs: fc.nat(200),
  victim: fc.constantFrom('supervisor', 'supervisor', 'claimant', 'both'),
  /** For a supervisor. A claimant always gets SIGKILL. */
  signal: fc.constantFrom('SIGKILL', 'SIGKILL', 'SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP'),
})

const plan = fc.record({
  index: fc.constantFrom('new', 'wedged'),
  contenders: fc.integer({ min: 1, max: 3 }),
  strikes: fc.array(strike, { minLength: 1, maxLength: MAX_STRIKES }),
})

export type Plan = typeof plan extends fc.Arbitrary<infer Value> ? Value : never
export type Strike = Plan['strikes'][number]

export function planRound(seed: number): Plan {
  return fc.sample(plan, { seed, numRuns: 1, unbiased: true })[0]!
}
