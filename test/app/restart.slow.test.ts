import { expect, test } from 'vitest'
import { typeInto } from '../../src/main/panes/typing.ts'
import { CANNOT_RESUME } from '../../src/shared/words/stand-by.ts'
import { codexHome } from '../support/codex-home.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { STUB_ANSWER, stubModel } from '../support/stub-model.ts'
import { until } from '../support/until.ts'
import { makeReady, wedge } from '../support/wedge.ts'
import { shows, testApp } from './fixtures/test-app.ts'

async function codexPane(prepare) {
  const model = await stubModel()
  const home = codexHome({ conversations: 4, model })
  await prepare(home)
  const app = await testApp({
    folder: home.project,
    variables: { CODEX_HOME: home.path, TENDER_CODEX: currentCodex.binary },
  })
  return { app, model, open: (prompt) => app.open(app.agents.specOf('codex'), { prompt }) }
}

test('a turn that was cut short stays named while Codex starts, until the user sends another', async () => {
  const { app, model, open } = await codexPane(makeReady)
  model.script(new Promise(() => {}), new Promise(() => {}))
  const first = await open('Long job')
  await until(() => model.requests.length > 0 && first.status.current.state === 'working' && first.saved.resume)

  const { workbench, interruptions } = await app.restart()
  const [pane] = workbench.panes
  await until(() => pane.program.showsWork && pane.status.current.exact && pane.status.current.state === null)
  expect(interruptions.current.turns).toMatchObject([{ paneId: pane.id }])
  await typeInto(pane, 'Go on', true, new AbortController().signal)
  await until(() => interruptions.current.turns.length === 0)
})

test('a restored pane whose work is still on its stand-by says so at once', async () => {
  const { app, open } = await codexPane(wedge)
  const first = await open('Hello')
  await until(() => first.view.phase.kind === 'waiting')
  await first.act({ type: 'start-now' })
  await shows(first, STUB_ANSWER)
  await until(() => first.saved.resume)

  const [pane] = (await app.restart()).workbench.panes
  await until(() => pane.view.phase.kind === 'waiting')
  expect(pane.view.phase).toMatchObject({ resumes: true, refusal: CANNOT_RESUME.held })
})
