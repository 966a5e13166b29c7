import fc from 'fast-check'
import { expect, test } from 'vitest'
import { addPane, addWorkspace, changeLayout, dropPane, resizeSplit } from '../../src/shared/arrangement.ts'
import { putPaneBack } from '../../src/shared/closed-place.ts'
import { paneIdsIn, withPaneGrown } from '../../src/shared/layout.ts'

const text = (part) =>
  part.kind === 'pane'
    ? part.id
    : `${part.direction}(${part.children.map((child, at) => `${text(child)} ${+part.sizes[at].toFixed(3)}`).join(', ')})`
const partIds = (part) => [part.id, ...(part.children?.flatMap(partIds) ?? [])]

function bench() {
  let now = addWorkspace({ workspaces: [], activeWorkspaceId: null }, { id: 'w' })
  let count = 0
  const closed = []
  const tabs = () => now.workspaces[0].tabs
  return {
    tabs,
    closed,
    shown: () => tabs().map(({ layout }) => text(layout)),
    add: (id, besidePaneId, direction) =>
      (now = addPane(now, 'w', id, besidePaneId && direction ? { besidePaneId, direction } : null, `at-${id}`)),
    resize: (splitId, sizes) => (now = resizeSplit(now, splitId, sizes)),
    grow: (id) => (now = changeLayout(now, id, (layout) => withPaneGrown(layout, id, 'row', 5))),
    drop: (id) => (now = dropPane(now, id)),
    close(id) {
      closed.push([{ workspaceId: 'w', tabs: tabs() }, id])
      now = dropPane(now, id)
    },
    reopen: () => (now = putPaneBack(now, ...closed.pop(), `new-${count++}`)),
  }
}

test.each([
  ['split down', (it) => it.add('n', 'b', 'column'), 'row(a 20, column(b 50, n 50) 80)'],
  ['split right', (it) => it.add('n', 'b', 'row'), 'row(a 20, b 40, n 40)'],
  ['replaced', (it) => (it.add('n', 'b', 'column'), it.drop('b')), 'row(a 20, n 80)'],
  ['gone with the tab', (it) => it.drop('b'), 'a'],
])('a pane gets its side and size back when its neighbour has been %s', (_, change, expected) => {
  const it = bench()
  it.add('a')
  it.add('b', 'a', 'row')
  it.resize('at-b', [20, 80])
  it.close('a')
  change(it)
  it.reopen()
  expect(it.shown()).toEqual([expected])
})

test('a pane goes back between its neighbours, who keep the proportion that they were given since', () => {
  const it = bench()
  it.add('a')
  it.add('b', 'a', 'row')
  it.add('c', 'b', 'row')
  it.close('b')
  it.resize('at-b', [20, 80])
  it.add('n', 'c', 'column')
  it.reopen()
  expect(it.shown()).toEqual(['row(a 15, b 25, column(c 50, n 50) 60)'])
})

test('reopening undoes any closings exactly, and after any other change leaves each pane in one valid layout', () => {
  const kinds = ['tab', 'row', 'row', 'column', 'column', 'grow', 'drop', 'close', 'close', 'reopen']
  const moves = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat()), { maxLength: 40, size: 'max' })
  const property = fc.property(moves, fc.array(fc.nat(), { maxLength: 6 }), (steps, picks) => {
    const it = bench()
    const open = () => it.tabs().flatMap(({ layout }) => paneIdsIn(layout))
    const pane = (pick) => open()[pick % open().length]
    for (const [at, [kind, pick]] of steps.entries()) {
      if (['tab', 'row', 'column'].includes(kind)) it.add(`p${at}`, pane(pick), kind !== 'tab' && kind)
      else if (kind !== 'reopen') void (pane(pick) && it[kind](pane(pick)))
      else if (it.closed.length > 0) {
        const expected = [...open(), it.closed.at(-1)[1]].sort()
        it.reopen()
        expect(open().sort()).toEqual(expected)
        const ids = it.tabs().flatMap(({ id, layout }) => [id, ...partIds(layout)])
        expect(new Set(ids).size).toBe(ids.length)
      }
    }
    const before = it.shown()
    const closings = picks.slice(0, open().length)
    for (const pick of closings) it.close(pane(pick))
    for (const _ of closings) it.reopen()
    expect(it.shown()).toEqual(before)
  })
  fc.assert(property, { seed: 5, numRuns: 300 })
})
