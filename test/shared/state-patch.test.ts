import fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyPatch, patchMaker } from '../../src/shared/state-patch.ts'

const names = fc.constantFrom('a', 'b', 'c', '__proto__')
const states = fc.record({
  panes: fc.uniqueArray(fc.record({ id: names, unseen: fc.boolean() }), { selector: ({ id }) => id }),
  tasks: fc.uniqueArray(fc.record({ workspaceId: names, name: names, pid: fc.nat(2) }), {
    selector: (task) => task.workspaceId + task.name,
  }),
  activeWorkspaceId: fc.option(names),
})

test('patches that went through JSON rebuild every state, and are numbered without a gap', () => {
  const property = fc.property(fc.array(states, { minLength: 1 }), (all) => {
    const patchTo = patchMaker()
    let [copy, sequence] = [{}, 0]
    for (const state of all) {
      const patch = patchTo(state)
      if (patch) expect(patch.sequence).toBe(sequence++)
      if (patch) copy = applyPatch(copy, JSON.parse(JSON.stringify(patch)))
      expect(copy).toEqual(state)
      expect(patchTo(state)).toBeNull()
    }
  })
  fc.assert(property, { seed: 12 })
})

test('a change to one pane sends that pane alone, and leaves the others the same objects', () => {
  const patchTo = patchMaker()
  const before = applyPatch({}, patchTo({ panes: [{ id: 'a' }, { id: 'b' }], qa: true }))
  const patch = patchTo({ panes: [{ id: 'a' }, { id: 'b', name: 'new' }], qa: true })
  expect(patch).toEqual({
    sequence: 1,
    values: {},
    lists: { panes: { changed: { '["b"]': { id: 'b', name: 'new' } } } },
  })
  expect(applyPatch(before, patch).panes[0]).toBe(before.panes[0])
})
