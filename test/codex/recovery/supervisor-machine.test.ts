import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { decide, initialState, isOpen, TIMING } from '../../../src/main/codex/recovery/supervisor-machine.ts'

const MINUTE = 60_000
const database = '/home/state_5.sqlite'
const ready = { state: 'ready', database }
const unindexed = { state: 'unindexed', database: null, watermark: null }
const running = (leaseExpiresAt, now, watermark = 'a') => ({
  state: now < leaseExpiresAt ? 'leased' : 'stale',
  database,
  watermark,
  leaseExpiresAt,
  rows: 1,
})
const faulty = (state) => ({ state, database, cause: state })
const failed = (kind) => ({ kind: 'failed', failure: { kind, detail: '', paths: [] } })

/** Feeds events to the machine, and notes each effect with its time. */
function machine(verdict, request = {}) {
  const self = {
    now: 0,
    state: initialState(verdict),
    effects: [],
    nextRead: 0,
    send(event) {
      const [state, ...effects] = decide(self.state, event, self.now)
      self.state = state
      for (const effect of effects) {
        if (effect.type === 'inspect') self.nextRead = self.now + effect.inMs
        else self.effects.push({ ...effect, at: self.now })
      }
      return self
    },
    read(next) {
      self.now = Math.max(self.now, self.nextRead)
      return self.send({ type: 'inspected', verdict: typeof next === 'function' ? next(self.now) : next })
    },
    readUntilClaiming(next) {
      for (let reads = 0; self.state.phase.kind !== 'claiming' && reads < 10_000; reads++) self.read(next)
      return self
    },
    end: (outcome, after, claimedFrom = after) =>
      self.send({ type: 'claimant-ended', outcome, verdict: after, claimedFrom }),
    times: (type) => self.effects.filter((effect) => effect.type === type).map(({ at }) => at),
  }
  self.send({ type: 'wanted', verdict, firstStart: false, retry: true, rebuild: false, ...request })
  return self.times('acquire-lock').length > 0 ? self.send({ type: 'lock-won', adopted: false }) : self
}

describe('timing', () => {
  it('starts one claimant, three seconds before a 15-minute lease ends', () => {
    const m = machine(running(15 * MINUTE, 0)).readUntilClaiming((now) => running(15 * MINUTE, now))
    expect(m.times('start-claimant')).toEqual([15 * MINUTE - 3000])
  })

  it('plans anew from the row after the laptop has slept', () => {
    const m = machine(running(15 * MINUTE, 0)).read(running(15 * MINUTE, 0))
    m.now = 600 * MINUTE
    expect(m.read((now) => running(15 * MINUTE, now)).times('start-claimant')).toEqual([600 * MINUTE])
  })

  it('never starts a claimant while another Codex keeps renewing the lease', () => {
    const m = machine(running(15 * MINUTE, 0))
    while (m.now < 60 * MINUTE) m.read((now) => running(now + 14 * MINUTE, now))
    expect(m.read(ready).effects.map(({ type }) => type)).toEqual(['acquire-lock', 'release-lock'])
  })

  it('gives a claimant no deadline, whatever the reads show', () => {
    const m = machine(unindexed).read(unindexed)
    for (const verdict of [faulty('busy'), faulty('unreadable'), faulty('damaged'), running(0, 1)]) {
      m.now += 600 * MINUTE
      m.read(verdict)
    }
    expect(m.state.phase.kind).toBe('claiming')
    expect(m.times('stop-claimant')).toEqual([])
  })

  it('reads again after winning the lock, as the last owner may have finished', () => {
    expect(machine(running(0, 1)).read(ready).times('start-claimant')).toEqual([])
  })
})

describe('failures', () => {
  it.each([
    ['exits', [0, 1000, 3000]],
    ['locked', [0, 1000, 3000, 7000, 15_000]],
    ['migration-race', [0, 1000, 3000, 7000, 15_000]],
    ['checksum', [0]],
    ['disk-full', [0]],
    ['disk-io', [0]],
    ['read-only', [0]],
    ['wrong-home', [0]],
  ])('%s: starts at %j, then gives up and lets the lock go', (kind, starts) => {
    const m = machine(unindexed)
    for (const _ of starts) m.readUntilClaiming(unindexed).end(failed(kind), unindexed)
    expect(m.state.phase).toMatchObject({ kind: 'gave-up', failure: { kind } })
    expect(m.times('start-claimant')).toEqual(starts)
    expect(m.effects.at(-1).type).toBe('release-lock')
  })

  it('counts only deaths at one watermark', () => {
    const m = machine(running(0, 1))
    const die = (from, to) => {
      const before = running(m.now, m.now, from)
      m.readUntilClaiming(before).end(failed('exits'), running(m.now + 15 * MINUTE, m.now, to), before)
      return m.state.phase
    }
    for (const [from, to] of ['ab', 'bc', 'cd', 'dd']) expect(die(from, to).kind).toBe('waiting')
    expect(die('d', 'd').failure.kind).toBe('bad-batch')
  })

  it("takes a lost claim for no failure, since Codex's own transaction decides who indexes", () => {
    const m = machine(running(0, 1))
    for (let round = 0; round < 10; round++) {
      m.readUntilClaiming((now) => running(now, now)).end(failed('backfill'), running(m.now + 15 * MINUTE, m.now))
    }
    expect(m.state).toMatchObject({ phase: { kind: 'waiting' }, failures: 0 })
  })

  it('stays given up for a short call, and starts over for the user', () => {
    const m = machine(unindexed).read(unindexed).end(failed('checksum'), unindexed)
    const wanted = { type: 'wanted', verdict: unindexed, firstStart: false, rebuild: false }
    expect(m.send({ ...wanted, retry: false }).state.phase.kind).toBe('gave-up')
    expect(m.send({ ...wanted, retry: true }).state.phase.kind).toBe('locking')
  })

  it('keeps the gate shut on damage that only quick_check saw', () => {
    const m = machine(ready, { firstStart: true }).read(ready)
    m.end({ ...failed('damaged'), kind: 'found-damage' }, ready).read(ready)
    expect(isOpen(m.state)).toBe(false)
  })
})

describe('the gate', () => {
  it('opens for an index that Tender does not understand', () => {
    expect(isOpen(machine(faulty('unsupported')).state)).toBe(true)
    expect(isOpen(machine(unindexed).read(unindexed).end({ kind: 'answered' }, unindexed).state)).toBe(true)
  })

  it('stays shut for a rebuild until a Codex has answered, however long that takes and whoever has the lock', () => {
    const m = machine(ready, { rebuild: true }).read(ready)
    m.now += 10 * TIMING.firstStartMs
    expect(isOpen(m.read(ready).state)).toBe(false)
    expect(isOpen(m.send({ type: 'suspended' }).send({ type: 'lock-held', stuck: true }).state)).toBe(false)
    m.send({ type: 'lock-won', adopted: false }).read(ready)
    expect(isOpen(m.end({ kind: 'answered' }, ready).state)).toBe(true)
  })

  it('opens on a ready index when the first start hangs', () => {
    const m = machine(ready, { firstStart: true }).read(ready)
    expect(isOpen(m.state)).toBe(false)
    m.now += TIMING.firstStartMs
    expect(isOpen(m.read(ready).state)).toBe(true)
  })
})

it('in any run: one claimant at most, only under the lock, never on unagreed damage, and no open gate on a lease', () => {
  // A number is the time that a lease has left, so that one can be about to end at any moment of the run.
  const verdicts = fc.constantFrom(
    ready,
    unindexed,
    ...[0, TIMING.claimLeadMs, TIMING.claimLeadMs + 1, 15 * MINUTE],
    ...['busy', 'damaged', 'unreadable', 'unsupported'].map(faulty),
  )
  const damage = failed('damaged').failure
  const outcomes = fc.constantFrom(
    { kind: 'answered' },
    { kind: 'found-damage', failure: damage },
    ...['exits', 'locked', 'backfill', 'checksum'].map(failed),
  )
  const types = [
    'wanted',
    'wanted',
    'inspected',
    'inspected',
    'claimant-ended',
    'restart',
    'broke',
    'found-damage',
    'suspended',
  ]
  const move = fc.record({
    type: fc.constantFrom(...types),
    verdict: verdicts,
    claimedFrom: verdicts,
    outcome: outcomes,
    firstStart: fc.boolean(),
    retry: fc.boolean(),
    rebuild: fc.boolean(),
    wins: fc.boolean(),
    adopted: fc.boolean(),
    elapsed: fc.nat(100_000),
  })
  const reached = new Set()
  const property = fc.property(fc.array(move, { maxLength: 60, size: 'max' }), (moves) => {
    let [state, now, locked, claimant, agreed] = [initialState(unindexed), 0, false, false, false]
    const seen = (verdict) => (typeof verdict === 'number' ? running(now + verdict, now) : verdict)
    for (const { wins, adopted, elapsed, ...drawn } of moves) {
      if (drawn.type === 'claimant-ended' && !claimant) continue
      // A suspended supervisor has left its claimant to finish.
      if (drawn.type === 'claimant-ended' || drawn.type === 'suspended') claimant = false
      now += elapsed
      const failure = drawn.type === 'broke' ? failed('unreadable').failure : damage
      const event = { ...drawn, verdict: seen(drawn.verdict), claimedFrom: seen(drawn.claimedFrom), failure }
      const before = state.phase.kind
      // An agreement holds for the attempt that it begins, until a Codex has answered.
      if (event.type === 'wanted' && (before === 'idle' || before === 'gave-up')) agreed = event.rebuild
      if (event.type === 'claimant-ended' && event.outcome.kind === 'answered') agreed = false
      for (const queue = [event]; queue.length > 0;) {
        const [next, ...effects] = decide(state, queue.shift(), now)
        state = next
        for (const { type, checkFirst } of effects) {
          if (type === 'acquire-lock') {
            expect(locked).toBe(false)
            ;[locked, claimant] = [wins, wins && adopted]
            queue.push(wins ? { type: 'lock-won', adopted } : { type: 'lock-held', stuck: adopted })
          } else if (type === 'release-lock') {
            expect([locked, claimant]).toEqual([true, false])
            locked = false
          } else if (type === 'start-claimant') {
            expect([locked, claimant]).toEqual([true, false])
            expect(['ready', 'unindexed', 'stale', 'leased', ...(agreed ? ['damaged', 'unsupported'] : [])]).toContain(
              state.verdict.state,
            )
            expect((state.verdict.leaseExpiresAt ?? now) - now).toBeLessThanOrEqual(TIMING.claimLeadMs)
            expect(checkFirst).toBe(!agreed)
            reached.add(`a claim on ${state.verdict.state}`)
            claimant = true
          }
        }
      }
      if (before !== 'gave-up' && state.phase.kind === 'gave-up') reached.add(`${event.type} ends ${before}`)
      if (event.type === 'found-damage' && before !== 'claiming') expect(isOpen(state)).toBe(false)
      if (event.type === 'suspended') expect(locked).toBe(false)
      expect(locked).toBe(['waiting', 'claiming'].includes(state.phase.kind))
      if (isOpen(state)) expect(['ready', 'unsupported', 'unindexed']).toContain(state.verdict.state)
    }
  })
  fc.assert(property, { seed: 900, numRuns: 500 })
  expect([...reached]).toEqual(
    expect.arrayContaining([
      'a claim on leased',
      'a claim on damaged',
      'broke ends waiting',
      'found-damage ends idle',
      'found-damage ends waiting',
      'claimant-ended ends claiming',
    ]),
  )
})
