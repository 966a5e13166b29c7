import { expect, test } from 'vitest'
import { receiver } from '../../src/main/tasks/health-rules.ts'

const on = (addresses: string[]) => addresses.map((address) => ({ pid: 1, address, port: 80 }))

test.each([
  ['127.0.0.1', ['0.0.0.0'], [], 'task'],
  ['127.0.0.1', ['0.0.0.0'], ['127.0.0.1'], 'stranger'],
  ['127.0.0.1', ['127.0.0.1'], ['0.0.0.0', '::'], 'task'],
  ['127.0.0.1', ['127.0.0.1'], ['127.0.0.1'], 'stranger'],
  ['127.0.0.1', ['::'], ['0.0.0.0'], 'stranger'],
  ['127.0.0.1', ['::1'], [], 'nobody'],
  ['::1', ['0.0.0.0'], [], 'nobody'],
  ['::1', ['::'], ['127.0.0.1'], 'task'],
])('a connection to %s, with the task on %j and others on %j, goes to: %s', (address, own, foreign, expected) => {
  expect(receiver(address, 80, { own: on(own), foreign: on(foreign) })).toBe(expected)
  expect(receiver(address, 81, { own: on(own), foreign: on(foreign) })).toBe('nobody')
})
