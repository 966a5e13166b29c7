import { statSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Saves } from '../../src/main/storage/saves.ts'
import { LOG_BYTES, TaskLog } from '../../src/main/tasks/task-log.ts'
import { OUTPUT_DROPPED } from '../../src/shared/words/tasks.ts'
import { tempFolder } from '../support/temp-folder.ts'

test('a log is the whole output or says that it is its end, in memory and on disk, however it was written', async () => {
  const sizes = fc.array(fc.constantFrom(0, 1, 100_000, LOG_BYTES / 2, LOG_BYTES / 2 + 1, LOG_BYTES), { maxLength: 6 })
  const path = join(tempFolder(), 'log')
  await fc.assert(
    fc.asyncProperty(sizes, async (counts) => {
      const log = new TaskLog(path, { log: expect.fail, saves: new Saves() })
      const chunks = counts.map((count, index) => 'αβγδεζ'[index]!.repeat(count))
      log.open()
      for (const chunk of chunks) log.write(chunk)
      const all = chunks.join('')
      const expected = all.length * 2 <= LOG_BYTES ? all : `${OUTPUT_DROPPED}\n${all.slice(-LOG_BYTES / 2)}`
      expect((await log.read()) === expected).toBe(true)
      await log.close()
      expect((await new TaskLog(path, {}).read()) === expected).toBe(true)
      expect(statSync(path).size).toBeLessThanOrEqual(2 * LOG_BYTES)
    }),
    { seed: 1, numRuns: 30 },
  )
})
