import { globSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { keyOnHost } from '../../src/main/codex/home/home.ts'
import { typeInto } from '../../src/main/panes/typing.ts'
import { codexAction, codexBannerIn, codexCardIn } from '../../src/shared/codex/panes.ts'
import { CANNOT_RESUME } from '../../src/shared/codex/words/stand-by.ts'
import { codexHome } from '../support/codex-home.ts'
import { ageLease } from '../support/codex-index.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { stubModel, userTexts } from '../support/stub-model.ts'
import { until } from '../support/until.ts'
import { makeReady, wedge } from '../support/wedge.ts'
import { testApp } from './fixtures/test-app.ts'

async function codexPane(prepare) {
  const model = await stubModel()
  const home = codexHome({ conversations: 4, model })
  await prepare(home)
  const app = await testApp({
    folder: home.project,
    variables: { CODEX_HOME: home.path, TENDER_CODEX: currentCodex.binary },
  })
  return { app, home, model, open: (prompt, args) => app.open(app.agents.specOf('codex', args), { prompt }) }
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

/** A pane that has had a turn on a stand-by. */
async function onStandBy(open, prompt, args?) {
  const pane = await open(prompt, args)
  await until(() => codexCardIn(pane.view.phase)?.kind === 'waiting')
  await pane.act(codexAction({ type: 'start-now' }))
  await until(() => pane.status.current.state === 'done' && pane.saved.resume?.length === 36)
  return pane
}

/** Gives what the model heard from the user. */
async function goOn(pane, model, text) {
  await until(() => pane.process && pane.program.showsWork && pane.status.current.exact)
  expect(pane.program.banners.map(codexBannerIn)).toMatchObject([{ kind: 'stand-by', canMove: false }])
  await typeInto(pane, text, true, new AbortController().signal)
  const request = await until(() => model.requests.find((sent) => userTexts(sent).includes(text)))
  await until(() => pane.status.current.state === 'done')
  return userTexts(request).filter((heard) => !heard.startsWith('<'))
}

test('each pane takes its own stand-by up again, with its options, after a quit, and after a restart of the pane', async () => {
  const { app, model, open } = await codexPane(wedge)
  const ids = [
    (await onStandBy(open, 'Left', ['-m', 'chosen', '-s', 'read-only'])).id,
    (await onStandBy(open, 'Right')).id,
  ]

  const { workbench, run } = await app.restart()
  const [left, right] = ids.map((id) => workbench.panes.find((pane) => pane.id === id))
  expect(await goOn(left, model, 'Left again')).toEqual(['Left', 'Left again'])
  expect(await goOn(right, model, 'Right again')).toEqual(['Right', 'Right again'])
  left.start()
  expect(await goOn(left, model, 'Restarted')).toEqual(['Left', 'Left again', 'Restarted'])
  for (const text of ['Left', 'Restarted']) {
    const request = model.requests.find((sent) => userTexts(sent).includes(text))
    const rules = JSON.stringify(request.input).match(/`sandbox_mode` is `[a-z-]+`/g)
    expect([request.model, rules.at(-1)]).toEqual(['chosen', '`sandbox_mode` is `read-only`'])
  }
  expect(globSync(join(run.dataFolder, 'stand-bys/*/*.json'))).toHaveLength(2)
})

test('a second pane of a conversation says who has it, and goes on once the first is closed', async () => {
  const { app, model, open } = await codexPane(wedge)
  const first = await onStandBy(open, 'Hello')
  const { spec, resume } = first.saved
  const second = await app.open({ ...spec, options: { ...spec.options, resumeArguments: ['resume', resume] } })
  await until(() => codexCardIn(second.view.phase)?.kind === 'waiting')
  expect(codexCardIn(second.view.phase)).toMatchObject({ resumes: true, refusal: CANNOT_RESUME.held })

  await first.close()
  await second.act(codexAction({ type: 'start-now' }))
  expect(await goOn(second, model, 'Again')).toEqual(['Hello', 'Again'])
})

test('a command that a card or a notice advises names the home, which may not be that of the shell', async () => {
  const { app, home, open } = await codexPane(wedge)
  const pane = await onStandBy(open, 'Hello')
  const lock = join(app.run.dataFolder, 'locks', `hand-back-${keyOnHost('local', home.path)}`)
  mkdirSync(lock, { recursive: true })
  writeFileSync(join(lock, '1'), JSON.stringify({ version: 1, owner: { ...app.run.children.self, host: 'another' } }))

  pane.start()
  const refusal = await until(() => codexCardIn(pane.view.phase)?.refusal)
  expect(refusal).toContain(`"tender recover --release-lock --home ${home.path}"`)
  ageLease(home, 0)
  const notice = await until(() => app.messages.current.find(({ text }) => text.includes('could not all be brought')))
  expect(notice.text).toContain(`"tender recover --home ${home.path}" tries again`)
})
