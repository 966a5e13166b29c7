import fc from 'fast-check'
import { expect, test } from 'vitest'
import { keyOf, ProcessTrees } from '../../../src/main/hosts/windows/process-trees.ts'
import { classify } from '../../../src/main/process/survey.ts'

function row(pid, parent, time, windowed = false) {
  return { pid, parent, start: String(time).padStart(6, '0'), name: `${pid}.exe`, windowed }
}

const tender = row(4, 1, 1, true)
const leader = row(8, 4, 10)
const record = { id: 'ab', leader, session: leader.pid, members: [] }

/** What a stop would make of each listing in turn. Gives the last. */
function survey(...listings) {
  const trees = new ProcessTrees(tender.pid)
  trees.claim(leader, record.id)
  const last = listings.map((listing) => classify(record, trees.place([tender, ...listing]))).at(-1)
  return Object.fromEntries(Object.entries(last).map(([kind, entries]) => [kind, entries.map(({ pid }) => pid)]))
}

test("owns a child's descendants, and not its siblings", () => {
  expect(survey([row(16, 12, 12), leader, row(12, 8, 11), row(20, 4, 13)]).owned).toEqual([16, 8, 12])
})

test("does not take an older process for the child of whoever has its parent's PID now", () => {
  expect(survey([leader, row(12, 8, 9)]).owned).toEqual([8])
})

test('keeps a descendant that it has seen after the parents have ended, and what that starts later', () => {
  const orphan = row(16, 12, 12)
  expect(survey([leader, row(12, 8, 11), orphan], [orphan, row(20, 16, 30)]).owned).toEqual([16, 20])
})

test('has no proof for an orphan that it never saw with its parent', () => {
  expect(survey([leader], [row(12, 8, 11)])).toEqual({ owned: [], detached: [], unproven: [] })
})

test('lists a program with a window, and what it started, as detached', () => {
  expect(survey([leader, row(12, 8, 11, true), row(16, 12, 12)])).toMatchObject({ owned: [8], detached: [12, 16] })
})

test('leaves a program alone that has hidden its window since', () => {
  expect(survey([leader, row(12, 8, 11, true)], [leader, row(12, 8, 11)])).toMatchObject({ owned: [8], detached: [12] })
})

test("owns an orphan in the child's job, unless a detached member may have started it", () => {
  const listing = [leader, row(12, 90, 11), row(16, 8, 12, true), row(20, 91, 13), row(24, 8, 14)]
  const memberOf = (entry) => ({ childId: record.id, leader: leader.pid, hasDetached: entry === leader })
  const members = new Map(listing.map((entry) => [keyOf(entry), memberOf(entry)]))
  const { owned, detached } = classify(record, new ProcessTrees(tender.pid).place(listing, members))
  expect(owned.map(({ pid }) => pid)).toEqual([8, 12, 24])
  expect(detached.map(({ pid }) => pid)).toEqual([16, 20])
})

test('claims no stranger, and no other child, on a reused PID', () => {
  const trees = new ProcessTrees(tender.pid)
  expect(trees.claim(row(8, 99, 10), 'ab')).toBe(false)
  expect([trees.claim(leader, 'ab'), trees.claim(leader, 'cd')]).toEqual([true, false])
})

test('never counts a stranger, however PIDs are reused', () => {
  const step = fc.record({
    ends: fc.boolean(),
    pick: fc.nat(),
    pid: fc.integer({ min: 5, max: 12 }),
    look: fc.boolean(),
  })
  const property = fc.property(fc.array(step, { maxLength: 60, size: 'max' }), (steps) => {
    const trees = new ProcessTrees(tender.pid)
    trees.claim(leader, record.id)
    let living = [{ ...leader, ours: true }]
    for (const [time, { ends, pick, pid, look }] of steps.entries()) {
      const parent = [tender, ...living][pick % (living.length + 1)]
      if (ends) living = living.filter((entry) => entry.pid !== pid)
      else if (!living.some((entry) => entry.pid === pid))
        living.push({ ...row(pid, parent.pid, 20 + time), ours: parent.ours })
      if (!look) continue
      const { owned, detached } = classify(record, trees.place([tender, ...living]))
      for (const found of [...owned, ...detached])
        expect(living.find((entry) => entry.pid === found.pid).ours).toBe(true)
    }
  })
  fc.assert(property, { seed: 7, numRuns: 500 })
})
