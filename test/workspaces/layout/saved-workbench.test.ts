import fc from 'fast-check'
import { expect, test } from 'vitest'
import { systemHosts } from '../../../src/main/hosts/hosts.ts'
import { migrate } from '../../../src/main/storage/format.ts'
import { problemsIn } from '../../../src/main/storage/problems.ts'
import { salvage, withUnknownKeys } from '../../../src/main/storage/salvage.ts'
import { workbenchFormat } from '../../../src/main/workspaces/layout/saved-workbench.ts'
import { paneIdsIn } from '../../../src/shared/layout.ts'

const { schema } = workbenchFormat(systemHosts())

const pane = (id, cwd) => ({
  id,
  spec: { kind: 'shell' },
  name: id,
  cwd,
  size: { cols: 99, rows: 9 },
  resume: null,
})
const leaf = (id) => ({ kind: 'pane', id })

function workspace(id, layout) {
  const tabs = [{ id: `tab-${id}`, layout, activePaneId: paneIdsIn(layout)[0], zoomed: false }]
  return {
    id,
    name: id,
    hostId: 'local',
    port: id === 'one' ? 21_000 : 21_010,
    path: `/${id}`,
    worktree: null,
    tabs,
    activeTabId: `tab-${id}`,
  }
}

const saved = () => ({
  workspaces: [
    workspace('one', leaf('a')),
    workspace('two', {
      kind: 'split',
      id: 's',
      direction: 'column',
      children: [leaf('b'), leaf('c')],
      sizes: [30, 70],
    }),
  ],
  activeWorkspaceId: 'two',
  panes: [pane('a', '/one'), pane('b', '/two'), pane('c', '/two/sub')],
})

function changed(path, value) {
  const json = saved()
  path.slice(0, -1).reduce((inner, key) => inner[key], json)[path.at(-1)] = value
  return json
}

const tabsIn = ({ workspaces }) => workspaces.map(({ tabs }) => tabs.map(({ layout }) => paneIdsIn(layout).join('')))

const salvaged = (json) => salvage(json, schema, problemsIn(JSON.stringify(json, null, 2)))

test('a sound workbench is read as it is', () => {
  expect(salvaged(saved())).toMatchObject({ value: saved(), problems: [] })
})

test('a pane with no columns loses only its size', () => {
  const { value, problems } = salvaged(changed(['panes', 1, 'size', 'cols'], 0))
  expect(value).toEqual(changed(['panes', 1, 'size'], { cols: 80, rows: 24 }))
  expect(problems).toEqual([expect.stringMatching(/^Line \d+: panes\[1\]\.size\.cols is not valid/)])
})

test.each([
  ['a pane of an unknown kind leaves its split', ['panes', 1, 'spec', 'kind'], [['a'], ['c']]],
  ['a bad share evens the split out', ['workspaces', 1, 'tabs', 0, 'layout', 'sizes', 0], [['a'], ['bc']]],
  ['the panes of a lost tab get tabs of their own', ['workspaces', 1, 'tabs', 0, 'layout'], [['a'], ['b', 'c']]],
  ['the panes of a workspace that is out of reach move to another', ['workspaces', 0, 'hostId'], [['bc', 'a']]],
])('%s', (_, path, tabs) => {
  expect(tabsIn(salvaged(changed(path, 'bad')).value)).toEqual(tabs)
})

test('whatever one value is replaced with, at most one pane is lost, and each is in one tab', () => {
  const pathsIn = (json) =>
    typeof json === 'object' && json !== null
      ? Object.entries(json).flatMap(([key, inner]) => [[key], ...pathsIn(inner).map((rest) => [key, ...rest])])
      : []
  const inner = pathsIn(saved()).filter((path) => path.length > 1)
  const property = fc.property(fc.constantFrom(...inner), fc.jsonValue(), (path, junk) => {
    const { value } = salvaged(changed(path, junk))
    expect(value.panes.length).toBeGreaterThanOrEqual(2)
    const placed = value.workspaces.flatMap(({ tabs }) => tabs.flatMap(({ layout }) => paneIdsIn(layout)))
    expect(placed.sort()).toEqual(value.panes.map(({ id }) => id).sort())
    expect(schema.parse(value)).toEqual(value)
  })
  fc.assert(property, { seed: 0, numRuns: 1000 })
})

test('unknown keys stay with their pane and their workspace', () => {
  const json = { ...changed(['panes', 2, 'colour'], 'red'), window: { width: 5 } }
  const { value } = salvaged(json)
  const written = withUnknownKeys({ ...value, panes: value.panes.slice(1) }, json, value)
  expect(written).toEqual({ ...json, panes: json.panes.slice(1) })
})

test("version 1's panes become panes of adapters, and keep their conversations", () => {
  const specs = [
    { kind: 'codex', homeId: 'system', start: 'pick' },
    { kind: 'agent', name: 'Mine', command: ['mine', '-x'] },
    { kind: 'shell' },
  ]
  const panes = saved().panes.map(({ resume: _absent, ...rest }, at) => ({
    ...rest,
    spec: specs[at],
    conversation: at ? null : 'ab12',
  }))
  const { value, problems } = salvage(
    migrate({ ...saved(), version: 1, panes }, workbenchFormat(systemHosts())),
    schema,
  )
  expect(problems).toEqual([])
  expect(value.panes.map(({ spec, resume }) => [spec, resume])).toEqual([
    [{ kind: 'agent', agent: 'codex', options: { homeId: 'system', start: 'pick' } }, 'ab12'],
    [{ kind: 'agent', agent: 'program', options: { name: 'Mine', command: ['mine', '-x'] } }, null],
    [{ kind: 'shell' }, null],
  ])
})
