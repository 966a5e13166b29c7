import { EventEmitter } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Retries } from '../../src/main/agents/codex/retries.ts'
import { codexCardIn } from '../../src/shared/codex/panes.ts'
import { testApp } from '../app/fixtures/test-app.ts'
import { host } from '../process/fixtures/real-processes.ts'
import { codexHome } from '../support/codex-home.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { watchedCodex } from '../support/recovery.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

test('a pane says what it waits for while Codex is slow to show its index, and then starts', async () => {
  const go = join(tempFolder(), 'go')
  const hold = `while (!fs.existsSync(${JSON.stringify(go)})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100)`
  const { executable } = watchedCodex(currentCodex, hold, { onEmptyHome: true })
  const home = codexHome()
  const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: executable } })
  const pane = await app.open(app.agents.specOf('codex'))
  await until(() => codexCardIn(pane.view.phase)?.kind === 'checking-index')
  writeFileSync(go, '')
  await until(() => pane.state === 'running')
  expect(codexCardIn(pane.view.phase)).toBeNull()
})

test('a pane tries again if its home came back just after it was found missing', async () => {
  const card = { kind: 'failed', failure: { kind: 'home-missing', paths: [tempFolder()] }, retryAt: null }
  expect(await new Retries(host, { homes: new EventEmitter() }).until(card, AbortSignal.timeout(3000))).toBe(true)
})
