import { appendFileSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { stampsOf } from '../../../src/main/codex/index/file-stamp.ts'
import { host } from '../../process/fixtures/real-processes.ts'
import { tempFolder } from '../../support/temp-folder.ts'

test('a line that Codex adds to its log is no edit by hand, but emptying the log is', async () => {
  const log = join(tempFolder(), 'codex-tui.log')
  const stamp = () => stampsOf(host, [log], 'manualEdit')
  writeFileSync(log, 'x'.repeat(1500))
  const before = await stamp()
  appendFileSync(log, 'A line\n')
  expect(await stamp()).toBe(before)
  truncateSync(log)
  expect(await stamp()).not.toBe(before)
})
