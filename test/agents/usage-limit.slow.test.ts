import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { codexBannerIn } from '../../src/shared/codex/panes.ts'
import { shows, testApp } from '../app/fixtures/test-app.ts'
import { codexHome } from '../support/codex-home.ts'
import { codexVersions, currentCodex } from '../support/codex-versions.ts'
import { stubModel } from '../support/stub-model.ts'
import { until } from '../support/until.ts'

const resetsAt = Math.floor(Date.now() / 60_000 + 3 * 1440) * 60_000

async function limitedPane(codex) {
  const model = await stubModel()
  const home = codexHome({ model })
  const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: codex.executable } })
  const start = (prompt) => app.open(app.agents.specOf('codex'), { prompt })
  model.script({ limitedUntil: resetsAt / 1000 })
  const pane = await start('Hello')
  await until(() => pane.view.agent.state === 'failed' && pane.saved.resume?.length === 36)
  return { app, pane, start }
}

test.each(codexVersions)('Codex $version: the replay of a limit that has been lifted is no limit', async (codex) => {
  const { app: first, pane, start } = await limitedPane(codex)
  const other = await start('Again')
  await until(() => other.view.agent.state === 'done')
  await first.workbench.closePane(other)

  const app = await first.restart()
  const restored = app.workbench.pane(pane.id)
  await shows(restored, /hit your usage limit[^]*stub default/)
  // The spinner of a start that takes a while, as with MCP servers. Without them it may be too short to be drawn.
  const title = await until(() => restored.status.terminalTitle?.replace(/^[\u2801-\u28ff] /, ''))
  for (const text of [`\u280b ${title}`, title]) restored.status.update({ type: 'title', text })
  await until(() => restored.view.topic && restored.status.isCertain)
  expect([app.homes.views[0].usageLimit, restored.view.banners]).toEqual([null, []])
  // The pane still says how its own last turn ended.
  expect(restored.view).toMatchObject({ agent: { state: 'failed' }, since: pane.saved.status.since })
})

test('a limit in force outlasts its pane and a restart, and is dropped once its time has passed', async () => {
  const { app: first, pane } = await limitedPane(currentCodex)
  await until(() => {
    pane.write('\x04', false)
    return pane.state === 'ended'
  })
  expect([pane.view.phase.exit.code, first.homes.views[0].usageLimit]).toEqual([0, { resetsAt }])
  await first.workbench.closePane(pane)

  const second = await first.restart()
  expect(second.homes.views[0].usageLimit).toEqual({ resetsAt })
  await second.end()
  const path = join(second.run.dataFolder, 'homes.json')
  writeFileSync(path, readFileSync(path, 'utf8').replace(resetsAt, Date.now() - 120_000))
  expect((await second.restart()).homes.views[0].usageLimit).toBeNull()
})

test.each(codexVersions)('Codex $version: a restored pane shows the limit that is still in force', async (codex) => {
  const { app: first, pane } = await limitedPane(codex)
  const restored = (await first.restart()).workbench.pane(pane.id)
  await shows(restored, 'hit your usage limit')
  expect(restored.view.banners.map(codexBannerIn)).toEqual([{ kind: 'usage-limit', resetsAt }])
})
