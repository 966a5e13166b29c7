import { expect, test, vi } from 'vitest'
import { Shutdown } from '../../src/main/process/shutdown.ts'

function recording(stepLimitMs) {
  const events = []
  const shutdown = new Shutdown(
    (message) => events.push(message),
    (code) => events.push(code),
    stepLimitMs,
  )
  const add = (stage, name) => shutdown.add(stage, name, () => new Promise(setImmediate).then(() => events.push(name)))
  return { events, shutdown, add }
}

test('stages run in order, whatever the order of their steps', async () => {
  const { events, shutdown, add } = recording()
  add('release', 'third')
  add('stop-children', 'second')
  add('stop-starting', 'first')
  await shutdown.end(0)
  expect(events).toEqual(['first', 'second', 'third', 0])
})

test.each([
  ['throws', () => JSON.parse('')],
  ['rejects', () => Promise.reject(new Error('no'))],
  ['hangs', () => new Promise(() => {})],
])('a step that %s skips no other step and does not change the outcome', async (_, step) => {
  const { events, shutdown } = recording(1)
  shutdown.add('stop-children', 'do it', step)
  shutdown.add('stop-children', 'go on', () => events.push('beside'))
  shutdown.add('release', 'go on', () => events.push('later'))
  await shutdown.end(0)
  expect(events).toEqual(expect.arrayContaining(['beside', 'Could not do it']))
  expect(events.slice(2)).toEqual(['later', 0])
})

test('a log that fails skips nothing either', async () => {
  const exit = vi.fn()
  const shutdown = new Shutdown(() => JSON.parse(''), exit)
  shutdown.add('release', 'do it', () => JSON.parse(''))
  await shutdown.end(0)
  expect(exit).toHaveBeenCalledWith(0)
})

test('a second end changes nothing, even from inside a step', async () => {
  const { events, shutdown, add } = recording()
  shutdown.add('stop-starting', 'close the window', () => void shutdown.end(2))
  add('release', 'once')
  await Promise.all([shutdown.end(0), shutdown.end(1)])
  expect(events).toEqual(['once', 0])
})

test('a step that is added during the clean-up still runs', async () => {
  const { events, shutdown, add } = recording()
  shutdown.add('release', 'add another', () => add('stop-children', 'late'))
  await shutdown.end(0)
  expect(events).toEqual(['late', 0])
})
