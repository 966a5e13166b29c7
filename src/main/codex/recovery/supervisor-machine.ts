// Every decision of the supervisor, as a pure function of state, event and time. `supervisor.ts` does the I/O.
import { failureOfVerdict, isInterrupted, type Verdict, watermarkOf } from '../../../shared/codex/index-status.ts'
import { type Failure, isTransient } from '../../../shared/codex/start-failures.ts'

export const TIMING = {
  /** A claimant tries once a second for 30 s, so one that starts this early takes the lease as it expires. */
  claimLeadMs: 3000,
  /** Plans are remade from the row this often, so sleep or a changed clock costs no more than this. */
  watchMs: 1000,
  /** While a claimant runs, a waiting pane is at most this far behind it. */
  followMs: 250,
  /** Doubles with each failure. */
  retryMs: 1000,
  /** A database that has been locked for this long will not come free by itself. */
  busyLimitMs: 60_000,
  /** On a ready index, a first start that hangs holds the other starts up for no longer than this. */
  firstStartMs: 30_000,
  /** After giving up, the index is still read, in case something else mends it. */
  gaveUpWatchMs: 5000,
}

export type Timing = typeof TIMING

const MAX_FAILURES = 3
const MAX_TRANSIENT_FAILURES = 5

export type Phase =
  | { kind: 'idle' }
  /** `following` has found the lock held, and asks again at every read. */
  | { kind: 'locking' | 'following' }
  /** Holds the lock, from here on. */
  | { kind: 'waiting'; notBefore: number }
  | { kind: 'claiming'; restarting: boolean }
  /** `hidden` damage is the kind that only quick_check sees, so a good read does not clear it. */
  | { kind: 'gave-up'; failure: Failure; hidden: boolean }

export interface State {
  phase: Phase
  verdict: Verdict
  /** Until then, a ready index still needs one start that runs alone. */
  firstStartUntil: number | null
  /** The user has agreed to lose a damaged database. The gate is shut until one Codex has dealt with it alone. */
  rebuild: boolean
  /** A claimant has answered for an index that Tender cannot read, so Codex is started as it is. */
  hasCodexAnswered: boolean
  busySince: number | null
  /** In a row, at one watermark. */
  failures: number
}

export type ClaimantOutcome =
  | { kind: 'answered' }
  /** Codex has been replaced meanwhile by a build with another index, of which this claimant's end says nothing. */
  | { kind: 'superseded' }
  | { kind: 'failed'; failure: Failure }
  | { kind: 'found-damage'; failure: Failure }

export type Event =
  | { type: 'wanted'; verdict: Verdict; firstStart: boolean; retry: boolean; rebuild: boolean }
  | { type: 'inspected'; verdict: Verdict }
  | { type: 'lock-won'; adopted: boolean }
  /** A `stuck` owner cannot be checked or is suspended, so a first start is not worth waiting for. */
  | { type: 'lock-held'; stuck: boolean }
  | { type: 'claimant-ended'; outcome: ClaimantOutcome; verdict: Verdict; claimedFrom: Verdict }
  | { type: 'restart' }
  /** This process is about to stop, and has left any claimant to finish by itself. */
  | { type: 'suspended' }
  | { type: 'broke'; failure: Failure }
  | { type: 'found-damage'; failure: Failure; verdict: Verdict }

export type Effect =
  | { type: 'inspect'; inMs: number }
  | { type: 'acquire-lock' }
  | { type: 'release-lock' }
  | { type: 'start-claimant'; checkFirst: boolean }
  | { type: 'stop-claimant' }

export type Step = [State, ...Effect[]]

export function initialState(verdict: Verdict): State {
  return {
    phase: { kind: 'idle' },
    verdict,
    firstStartUntil: null,
    rebuild: false,
    hasCodexAnswered: false,
    busySince: null,
    failures: 0,
  }
}

/** Whether Codex can start without becoming the claimant. */
export function isOpen({ phase, verdict, firstStartUntil, rebuild, hasCodexAnswered }: State): boolean {
  if (phase.kind === 'gave-up' || firstStartUntil !== null || rebuild) return false
  return verdict.state === 'ready' || verdict.state === 'unsupported' || (hasCodexAnswered && isOpaque(verdict))
}

/** Whether the gate could open on this read, in which case the databases have to be checked first. */
export function needsCheck({ phase, rebuild }: State, { state }: Verdict): boolean {
  if (phase.kind === 'idle' || phase.kind === 'claiming' || rebuild) return false
  if (phase.kind === 'gave-up') return state === 'ready' && !phase.hidden
  return state === 'ready' || state === 'unsupported' || state === 'damaged'
}

export function needsRecovery(verdict: Verdict): boolean {
  return isInterrupted(verdict) || verdict.state === 'unindexed' || verdict.state === 'damaged'
}

export function decide(state: State, event: Event, now: number, timing: Timing = TIMING): Step {
  const { phase } = state
  switch (event.type) {
    case 'wanted': {
      const begins = phase.kind === 'idle' || (phase.kind === 'gave-up' && event.retry)
      const base: State = begins
        ? { ...initialState(event.verdict), phase: { kind: 'locking' }, rebuild: event.rebuild }
        : state
      // An index that is not ready gets a claimant anyway. A ready one needs a start that runs alone if this Codex is
      // new to it, or if a damaged database has to be made again.
      const hadHiddenDamage = phase.kind === 'gave-up' && phase.hidden
      const asksFirstStart = begins && (event.firstStart || hadHiddenDamage) && event.verdict.state === 'ready'
      const firstStartUntil = asksFirstStart ? now + timing.firstStartMs : base.firstStartUntil
      return plan(withVerdict({ ...base, firstStartUntil }, event.verdict, now), now, timing)
    }
    case 'inspected':
      return plan(withVerdict(state, event.verdict, now), now, timing)
    case 'lock-won': {
      const next: Phase = event.adopted ? { kind: 'claiming', restarting: false } : { kind: 'waiting', notBefore: 0 }
      // The last owner may have finished since the last read, so nothing is decided before another.
      return [{ ...state, phase: next }, inspect(0)]
    }
    case 'lock-held': {
      const firstStartUntil = event.stuck ? null : state.firstStartUntil
      return [{ ...state, phase: { kind: 'following' }, firstStartUntil }, inspect(timing.watchMs)]
    }
    case 'claimant-ended':
      if (phase.kind !== 'claiming') return [state]
      return afterClaimant(withVerdict(state, event.verdict, now), phase.restarting, event, now, timing)
    case 'restart':
      if (phase.kind !== 'claiming') return [state]
      return [{ ...state, phase: { ...phase, restarting: true } }, { type: 'stop-claimant' }]
    case 'suspended':
      if (release(phase).length === 0) return [state]
      return [{ ...state, phase: { kind: 'locking' } }, ...release(phase), inspect(0)]
    case 'broke':
      return afterError(state, event.failure, now, timing)
    case 'found-damage':
      if (phase.kind === 'claiming') return [state]
      return giveUp(withVerdict(state, event.verdict, now), event.failure, timing, event.verdict.state !== 'damaged')
  }
}

function afterError(state: State, failure: Failure, now: number, timing: Timing): Step {
  const { phase } = state
  if (phase.kind === 'claiming') return [state, inspect(timing.followMs)]
  if (phase.kind === 'gave-up' && phase.failure.kind === failure.kind) return [state, inspect(timing.gaveUpWatchMs)]
  // A first start is only a precaution, so trouble with Tender's own folder does not keep Codex from a healthy home.
  const withoutFirstStart = { ...state, firstStartUntil: null }
  if (failure.kind === 'data-folder' && isOpen(withoutFirstStart)) return plan(withoutFirstStart, now, timing)
  return giveUp(state, failure, timing, phase.kind === 'gave-up' && phase.hidden)
}

function withVerdict(state: State, verdict: Verdict, now: number): State {
  const expired = now >= (state.firstStartUntil ?? 0) || verdict.state === 'unsupported'
  return {
    ...state,
    verdict,
    busySince: verdict.state === 'busy' ? (state.busySince ?? now) : null,
    firstStartUntil: expired ? null : state.firstStartUntil,
  }
}

function plan(state: State, now: number, timing: Timing): Step {
  const { phase, verdict } = state
  if (phase.kind === 'idle') return [state]
  // A running claimant is never stopped for what a read shows.
  if (phase.kind === 'claiming') return [state, inspect(timing.followMs)]
  if (phase.kind === 'gave-up') {
    const mended =
      verdict.state === 'ready' && !phase.hidden && !['home-missing', 'index-moved'].includes(phase.failure.kind)
    return mended ? [initialState(verdict)] : [state, inspect(timing.gaveUpWatchMs)]
  }
  if (isOpen(state)) return [{ ...state, phase: { kind: 'idle' } }, ...release(phase)]

  const failure = failureOfVerdict(verdict)
  if (failure && verdict.state !== 'busy' && !(verdict.state === 'damaged' && state.rebuild)) {
    return giveUp(state, failure, timing)
  }
  if (failure && verdict.state === 'busy') {
    const busyMs = now - (state.busySince ?? now)
    if (busyMs >= timing.busyLimitMs) return giveUp(state, failure, timing)
    return [state, inspect(Math.min(Math.max(busyMs, 50), timing.gaveUpWatchMs))]
  }
  if (phase.kind !== 'waiting') return [state, { type: 'acquire-lock' }]

  const earliestByLease = verdict.state === 'leased' ? verdict.leaseExpiresAt - timing.claimLeadMs : 0
  const claimAt = Math.max(phase.notBefore, earliestByLease)
  if (now < claimAt) return [state, inspect(Math.min(claimAt - now, timing.watchMs))]
  return [
    { ...state, phase: { kind: 'claiming', restarting: false } },
    { type: 'start-claimant', checkFirst: !state.rebuild },
    inspect(timing.followMs),
  ]
}

function afterClaimant(
  seen: State,
  restarting: boolean,
  { outcome, verdict, claimedFrom }: Event & { type: 'claimant-ended' },
  now: number,
  timing: Timing,
): Step {
  if (outcome.kind === 'found-damage') return giveUp(seen, outcome.failure, timing, true)
  const answered = outcome.kind === 'answered'
  const state = {
    ...seen,
    firstStartUntil: null,
    rebuild: seen.rebuild && !answered,
    hasCodexAnswered: answered && isOpaque(verdict),
  }
  const again = (next: State, notBefore: number): Step =>
    plan({ ...next, phase: { kind: 'waiting', notBefore } }, now, timing)
  if (isOpen(state) || restarting || outcome.kind === 'superseded') return again(state, now)

  const failure: Failure =
    outcome.kind === 'failed'
      ? outcome.failure
      : { kind: 'exits', detail: `Codex answered, but its index is ${verdict.state}.`, paths: [] }
  // Codex's own claim went to someone else, who renewed the lease. That is no fault, and the wait starts over.
  if (failure.kind === 'backfill' && (verdict.state === 'leased' || verdict.state === 'uninspectable')) {
    return again(state, now + timing.retryMs)
  }

  const advanced = isInterrupted(verdict) && watermarkOf(verdict) !== watermarkOf(claimedFrom)
  const failures = advanced ? 1 : state.failures + 1
  if (failures < allowedFailures(failure))
    return again({ ...state, failures }, now + timing.retryMs * 2 ** (failures - 1))
  const diedIndexing = failure.kind === 'exits' && isInterrupted(verdict) && leaseOf(verdict) !== leaseOf(claimedFrom)
  return giveUp(state, diedIndexing ? { ...failure, kind: 'bad-batch' } : failure, timing)
}

function allowedFailures({ kind }: Failure): number {
  if (isTransient(kind)) return MAX_TRANSIENT_FAILURES
  return kind === 'exits' || kind === 'backfill' ? MAX_FAILURES : 1
}

function giveUp(state: State, failure: Failure, timing: Timing, hidden = false): Step {
  return [
    { ...state, firstStartUntil: null, rebuild: false, phase: { kind: 'gave-up', failure, hidden } },
    ...release(state.phase),
    inspect(timing.gaveUpWatchMs),
  ]
}

function release(phase: Phase): Effect[] {
  return phase.kind === 'waiting' || phase.kind === 'claiming' ? [{ type: 'release-lock' }] : []
}

function inspect(inMs: number): Effect {
  return { type: 'inspect', inMs }
}

/** The index shows nothing of what a claimant did: there is no table, or no way to read one. */
function isOpaque({ state }: Verdict): boolean {
  return state === 'unindexed' || state === 'uninspectable'
}

function leaseOf(verdict: Verdict): number | null {
  return isInterrupted(verdict) ? verdict.leaseExpiresAt : null
}
