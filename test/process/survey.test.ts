import fc from 'fast-check'
import { expect, test } from 'vitest'
import { classify } from '../../src/main/process/survey.ts'
import { recordOf } from './fixtures/test-run.ts'

const SEEDED = { seed: 4, numRuns: 2000 }
const ID = 'ours'
const LEADER = { pid: 1, start: 'leader' }

/**
 * Plays forks, exits, new sessions and dropped ids by the kernel's rules, with so few PIDs that they are soon reused.
 * `descends` and `inOurSession` are the truth, which `classify` is not shown.
 */
function play(moves) {
  let processes = [
    { ...LEADER, session: 1, childId: ID, descends: true, inOurSession: true },
    { pid: 2, start: 'stranger', session: 2, childId: 'theirs', descends: false, inOurSession: false },
  ]
  const members = []
  for (const [time, [move, choice]] of moves.entries()) {
    const actor = processes[choice % processes.length]
    if (!actor) break
    const pid = [1, 2, 3, 4, 5, 6].find((n) => processes.every((entry) => entry.pid !== n && entry.session !== n))
    if (move === 'fork' && pid) processes.push({ ...actor, pid, start: String(time) })
    if (move === 'exit') processes = processes.filter((entry) => entry !== actor)
    if (move === 'drop the id') actor.childId = null
    if (move === 'be recorded' && actor.inOurSession) members.push({ pid: actor.pid, start: actor.start })
    if (move === 'detach' && actor.session !== actor.pid)
      Object.assign(actor, { session: actor.pid, inOurSession: false })
  }
  return { processes, record: recordOf(LEADER, { id: ID, members }) }
}

const move = fc.constantFrom('fork', 'fork', 'fork', 'exit', 'exit', 'detach', 'drop the id', 'be recorded')
const worlds = fc.array(fc.tuple(move, fc.nat(5)), { maxLength: 30, size: 'max' }).map(play)

function always(check) {
  fc.assert(
    fc.property(worlds, ({ record, processes }) => void check(classify(record, processes), processes, record)),
    SEEDED,
  )
}

test('a stranger is never owned or detached', () => {
  always(({ owned, detached }) => expect([...owned, ...detached].filter(({ descends }) => !descends)).toEqual([]))
})

test('a member of the session is always owned or unproven', () => {
  always(({ owned, unproven }, processes) => {
    expect([...owned, ...unproven]).toEqual(expect.arrayContaining(processes.filter((entry) => entry.inOurSession)))
  })
})

test('the whole session is owned while its leader, a holder of the id or a recorded member is in it', () => {
  always(({ owned }, processes, { members }) => {
    const session = processes.filter(({ inOurSession }) => inOurSession)
    const isProof = ({ start, childId }) => childId === ID || [LEADER, ...members].some((ref) => ref.start === start)
    if (session.some(isProof)) expect(owned).toEqual(session)
  })
})

test('a holder of the id is always accounted for, and only once', () => {
  always(({ owned, detached, unproven }, processes) => {
    expect([...owned, ...detached]).toEqual(expect.arrayContaining(processes.filter(({ childId }) => childId === ID)))
    expect(new Set([...owned, ...detached, ...unproven]).size).toBe(owned.length + detached.length + unproven.length)
  })
})

test("a stranger on the leader's PID leaves no doubt about the session", () => {
  always(({ unproven }, processes) => {
    if (processes.some(({ pid, start }) => pid === LEADER.pid && start !== LEADER.start)) expect(unproven).toEqual([])
  })
})

test('the order of the listing changes nothing', () => {
  always((survey, processes, record) => {
    const reversed = classify(record, processes.toReversed())
    for (const kind of ['owned', 'detached', 'unproven']) expect(reversed[kind].toReversed()).toEqual(survey[kind])
  })
})

test("a child in Tender's terminal owns only itself and the holders of its id", () => {
  const leader = { ...LEADER, pid: 11, session: 7, childId: null }
  const tool = { pid: 12, start: 'tool', session: 7, childId: ID }
  const shell = { pid: 7, start: 'shell', session: 7, childId: null }
  const record = recordOf(leader, { id: ID, session: 7 })
  expect(classify(record, [shell, leader, tool])).toEqual({ owned: [leader, tool], detached: [], unproven: [] })
})
