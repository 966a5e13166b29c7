import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { WorkerThread } from '../../src/main/process/worker-thread.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

const MODULE = new URL('../../src/main/process/worker-thread.ts', import.meta.url)

test('a thread is not ended in the middle of a step that must not be interrupted, and is once that is over', async () => {
  const folder = tempFolder()
  const [script, begun, go, finished] = ['worker.mjs', 'begun', 'go', 'finished'].map((name) => join(folder, name))
  writeFileSync(
    script,
    `import { existsSync, writeFileSync } from 'node:fs'
    import { serveInThread, uninterrupted } from '${MODULE}'
    serveInThread({ work(begun, go, finished) {
      uninterrupted(() => {
        writeFileSync(begun, '')
        while (!existsSync(go));
        writeFileSync(finished, '')
      })
      for (;;);
    } })`,
  )
  const thread = new WorkerThread(script)
  const refused = expect(thread.call('work', begun, go, finished)).rejects.toThrow('closed')
  await until(() => existsSync(begun))
  const closing = thread.close()
  await refused
  writeFileSync(go, '')
  await closing
  expect(existsSync(finished)).toBe(true)
})
