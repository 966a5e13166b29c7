import fc from 'fast-check'

/** A supervisor gives up, as it should, at its third dead claimant. */
const MAX_STRIKES = 2

const signal = fc.constantFrom('SIGKILL', 'SIGKILL', 'SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP')

const strike = fc.record({
  /** Moments count from a milestone, so that they fall in the same places on a slow machine and on a fast one. */
  after: fc.constantFrom('launch', 'lock', 'claimant', 'lease'),
  delayMs: fc.nat(200),
  victim: fc.constantFrom('supervisor', 'supervisor', 'claimant', 'both'),
  /** For a supervisor. A claimant always gets SIGKILL. */
  signal,
})

/** A strike at a Tender that goes on with a conversation on a stand-by. */
const restart = fc.record({
  after: fc.constantFrom('launch', 'turn'),
  /** From a launch, this reaches past the taking up of the stand-by. */
  delayMs: fc.nat(600),
  signal,
})

const plan = fc.record({
  index: fc.constantFrom('new', 'wedged', 'wedged, with a stand-by'),
  /** Played only with a stand-by. */
  restart,
  contenders: fc.integer({ min: 1, max: 3 }),
  strikes: fc.array(strike, { minLength: 1, maxLength: MAX_STRIKES }),
})

export type Plan = typeof plan extends fc.Arbitrary<infer Value> ? Value : never
export type Restart = Plan['restart']
export type Strike = Plan['strikes'][number]

export function planRound(seed: number): Plan {
  return fc.sample(plan, { seed, numRuns: 1, unbiased: true })[0]!
}
