import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nextRows } from '../../src/shared/overview.ts'

const pane = (id, state, since = 0, more = {}) => ({
  id,
  spec: { kind: 'agent' },
  agentId: null,
  phase: { kind: 'running' },
  agent: { state, message: null, exact: false },
  since,
  unseen: false,
  ...more,
})
const idsOf = (rows) => rows.map(({ pane }) => pane.id)
const SHELL = { spec: { kind: 'shell' } }

test('agents come by how much they need the user, and a plain shell is not listed', () => {
  const panes = [
    pane('asked first', 'needs-you', 1),
    pane('rang', 'needs-you', 2, SHELL),
    pane('could not start', null, null, { phase: { kind: 'agent', badge: 'failed' } }),
    pane('unread', 'done', 1, { unseen: true }),
    pane('working', 'working'),
    pane('read lately', 'done', 2),
    pane('read long ago', 'done', 1),
    pane('idle', null),
  ]
  const rows = nextRows([], [pane('shell', null, null, SHELL), ...panes.toReversed()], null)
  expect(rows.map((row) => row.pane)).toEqual(panes)
})

test('reading an answer moves no row', () => {
  const rows = nextRows(
    [],
    ['a', 'b', 'c'].map((id, at) => pane(id, 'done', at, { unseen: true })),
    null,
  )
  const read = rows.map((row) => ({ ...row.pane, unseen: row.pane.id === 'c' }))
  expect(idsOf(nextRows(rows, read, 'a'))).toEqual(['a', 'b', 'c'])
})

test('whatever changes, the selected row keeps its place, each agent is listed once, and who needs you is next', () => {
  const state = fc.constantFrom('needs-you', 'working', 'done', 'failed', null)
  const panes = fc
    .uniqueArray(fc.tuple(fc.constantFrom(...'abcdefgh'), state, fc.nat(5)), { selector: ([id]) => id })
    .map((all) => all.map((one) => pane(...one)))
  const holds = (first, then, pick) => {
    const before = nextRows([], first, null)
    const at = pick % before.length
    const after = nextRows(before, then, before[at].pane.id)
    expect(idsOf(after).slice(0, at + 1)).toEqual(idsOf(before).slice(0, at + 1))
    expect(idsOf(after.filter(({ isClosed }) => !isClosed)).sort()).toEqual(then.map(({ id }) => id).sort())
    const waiting = after.slice(at + 1).map((row) => row.pane.agent.state === 'needs-you')
    expect(waiting).toEqual(waiting.toSorted((a, b) => b - a))
  }
  fc.assert(
    fc.property(
      panes.filter(({ length }) => length > 0),
      panes,
      fc.nat(),
      holds,
    ),
    { seed: 1 },
  )
})
