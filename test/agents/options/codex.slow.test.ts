import { expect, test } from 'vitest'
import { testApp } from '../../app/fixtures/test-app.ts'
import { codexHome } from '../../support/codex-home.ts'
import { codexVersions } from '../../support/codex-versions.ts'
import { stubModel, userTexts } from '../../support/stub-model.ts'
import { until } from '../../support/until.ts'
import { saveProfiles } from './fixtures.ts'

const lastRules = (request) =>
  JSON.stringify(request.input)
    .match(/`sandbox_mode` is `[a-z-]+`/g)
    .at(-1)

async function turn(app, model, pane, prompt) {
  await until(() => pane.state === 'running')
  expect(await app.tender('pane', 'send', pane.id, prompt)).toMatchObject({ code: 0 })
  return until(() => model.requests.find((request) => userTexts(request).includes(prompt)))
}

test.each(codexVersions)(
  "Codex $version: a profile's home and options, and -- ARGS, hold after a restart, and the prompt is given once",
  async (codex) => {
    const model = await stubModel()
    const [system, work] = [codexHome(), codexHome({ model })]
    const first = await testApp({ folder: work.project, variables: { ...system.env, TENDER_CODEX: codex.executable } })
    const variables = { CODEX_HOME: work.path }
    await saveProfiles(first, [{ id: 'p', name: 'Work', agent: 'codex', arguments: ['-s', 'read-only'], variables }])
    const opened = await first.tender('pane', 'open', '--agent', 'Work', '--', '-c', 'model=chosen', 'quinces')
    const id = opened.stdout.trim()
    await until(
      () =>
        first.workbench.pane(id).view.agent.state === 'done' && first.workbench.pane(id).saved.resume?.length === 36,
    )

    const app = await first.restart()
    const request = await turn(app, model, app.workbench.pane(id), 'figs')
    expect([request.model, lastRules(request)]).toEqual(['chosen', '`sandbox_mode` is `read-only`'])
    expect(userTexts(request).filter((text) => text === 'quinces')).toHaveLength(1)
    const { words } = await app.run.hosts.local.commandOf(app.workbench.pane(id).process.child.record.leader.pid)
    expect(words.join(' ')).toMatch(/resume \S+ -s read-only -c model=chosen/)
  },
)
