import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { LOG_BYTES } from '../../src/main/tasks/task-log.ts'
import { run } from '../support/child.ts'

test('a task that prints 1 GB keeps memory flat and its log bounded', async () => {
  const flood = fileURLToPath(new URL('fixtures/flood.ts', import.meta.url))
  const { growth, onDisk, log } = JSON.parse((await run(process.execPath, [flood])).stdout)
  expect(growth).toBeLessThan(200_000_000)
  expect(onDisk).toBeLessThan(2.01 * LOG_BYTES)
  expect(log.length).toBeLessThan(1.01 * LOG_BYTES)
  expect(log.slice(0, 400)).toMatch(/Started: .*\n.*Earlier output is left out\.\nx{99}\n/)
  expect(log.slice(-100)).toMatch(/\nlast words\n.*Exited with code 0\.\n$/)
})
