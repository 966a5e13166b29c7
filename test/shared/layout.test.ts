import fc from 'fast-check'
import { expect, it, test } from 'vitest'
import {
  activeTab,
  activeWorkspace,
  addPane,
  addWorkspace,
  dropPane,
  focusPane,
  toggleZoom,
  visiblePaneIds,
} from '../../src/shared/arrangement.ts'
import {
  neighbourOf,
  paneIdsIn,
  withEvenSizes,
  withoutPane,
  withPane,
  withPaneGrown,
  withSizes,
} from '../../src/shared/layout.ts'

const lone = { kind: 'pane', id: 'a' }

function wellFormed(layout) {
  if (layout.kind === 'pane') return layout
  expect(layout.children.map(wellFormed).length).toBeGreaterThan(1)
  expect(layout.sizes.filter((size) => size > 0)).toHaveLength(layout.children.length)
  return layout
}

it('moves the focus to the pane with the longest shared border', () => {
  const layout = withSizes(withPane(withPane(lone, 'a', 'b', 'row', 's1'), 'b', 'c', 'column', 's2'), 's2', [30, 70])
  expect(['left', 'right', 'up', 'down'].map((side) => neighbourOf(layout, 'a', side))).toEqual([null, 'c', null, null])
  expect(['left', 'right', 'up', 'down'].map((side) => neighbourOf(layout, 'b', side))).toEqual(['a', null, null, 'c'])
})

it('halves only the pane that is split, and dissolves a split of one', () => {
  const three = withPane(withPane(lone, 'a', 'b', 'row', 's1'), 'b', 'c', 'row', 's2')
  expect(three.sizes).toEqual([50, 25, 25])
  expect(withoutPane(withoutPane(three, 'c'), 'b')).toEqual(lone)
})

it('keeps every pane in exactly one valid layout, with an active pane in view, through any changes', () => {
  const move = fc.tuple(fc.constantFrom('tab', 'row', 'column', 'drop', 'focus', 'zoom'), fc.nat())
  const property = fc.property(fc.array(move, { maxLength: 40, size: 'max' }), (moves) => {
    let arrangement = addWorkspace({ workspaces: [], activeWorkspaceId: null }, { id: 'w' })
    let open = []
    for (const [at, [kind, pick]] of moves.entries()) {
      const target = open[pick % open.length]
      if (kind === 'focus') arrangement = focusPane(arrangement, target)
      else if (kind === 'zoom') arrangement = toggleZoom(arrangement, target)
      else if (kind === 'drop')
        [arrangement, open] = [dropPane(arrangement, target), open.filter((id) => id !== target)]
      else
        [arrangement, open] = [
          addPane(arrangement, 'w', `p${at}`, kind === 'tab' ? undefined : kind, `s${at}`),
          [...open, `p${at}`],
        ]

      const workspace = activeWorkspace(arrangement)
      expect(workspace.tabs.flatMap(({ layout }) => paneIdsIn(wellFormed(layout))).sort()).toEqual([...open].sort())
      if (open.length > 0) expect(visiblePaneIds(arrangement)).toContain(activeTab(workspace).activePaneId)
    }
  })
  fc.assert(property, { seed: 5, numRuns: 100 })
})

test('evening out gives every column the same width, however the splits are nested', () => {
  let layout = { kind: 'pane', id: '0' }
  for (let at = 1; at < 4; at++) layout = withPane(layout, String(at - 1), String(at), 'row', `row-${at}`)
  layout = withPane(withPane(layout, '0', 'below', 'column', 'column'), 'below', 'beside', 'row', 'inner')
  expect(withEvenSizes(layout).sizes).toEqual([40, 20, 20, 20])
})

test('a pane grows within the nearest split of that direction, and never squeezes another away', () => {
  const layout = withPane(withPane({ kind: 'pane', id: 'a' }, 'a', 'b', 'row', 'row'), 'b', 'c', 'column', 'column')
  expect(withPaneGrown(layout, 'c', 'row', 10).sizes).toEqual([40, 60])
  expect(withPaneGrown(layout, 'c', 'column', -10).children[1].sizes).toEqual([60, 40])
  expect(withPaneGrown(layout, 'a', 'row', 100).sizes).toEqual([97, 3])
  expect(withPaneGrown(layout, 'a', 'column', 10)).toBe(layout)
})
