import { globSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, threadCount, writeIndex } from '../test/support/codex-index.ts'
import { codexVersions, currentCodex } from '../test/support/codex-versions.ts'
import { STUB_ANSWER, stubModel, userTexts } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { launchApp } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test, tierOf } from './support/test.ts'

for (const codex of codexVersions) {
  test(
    `Codex ${codex.version} works on a stand-by at once, and moves over into the same conversation`,
    tierOf(codex),
    async () => {
      const model = await stubModel()
      const home = codexHome({ conversations: 4, model })
      await wedge(home, { codex })
      const lease = backfillRow(home)
      const env = tenderEnv(home, { TENDER_CODEX: codex.executable })
      const app = await launchApp(env, home.project)
      const pane = await app.newCodex()

      await app.page.getByTestId('start-now').click()
      await expect(pane.notice).toContainText('Memories are off')
      await expect(app.page.getByRole('navigation', { name: 'Tabs' })).toContainText('stand-by')
      await pane.prompt('Typed on the stand-by')
      await expect(app.page.locator('[data-agent-state=done]').first()).toBeVisible()
      expect(backfillRow(home)).toEqual(lease)

      ageLease(home, 0)
      await pane.notice.getByRole('button', { name: 'Move over' }).click()
      await expect(pane.notice).toHaveCount(0)
      await tender(['pane', 'send', pane.id, 'Typed on the real index'], env)
      await expect
        .poll(() => model.requests.map(userTexts))
        .toContainEqual(expect.arrayContaining(['Typed on the stand-by', 'Typed on the real index']))
      expect(threadCount(home)).toBe(5)
    },
  )
}

test('the app hands back what tender codex --now did during its recovery', async () => {
  const home = codexHome({ conversations: 4, model: await stubModel() })
  await wedge(home)
  const env = tenderEnv(home)
  const app = await launchApp(env)
  await expect(app.page.getByTestId('home-status')).toHaveAttribute('data-phase', 'waiting')
  expect((await tender(['codex', '--now', '--', 'exec', '--skip-git-repo-check', 'hi'], env, home.project)).code).toBe(
    0,
  )
  const standBys = () => globSync(join(env.TENDER_DATA_DIR, 'stand-bys/*/*'))
  expect(standBys()).not.toEqual([])

  ageLease(home, 0)
  await expect.poll(standBys).toEqual([])
  expect(threadCount(home)).toBe(5)
})

test(
  'a waiting pane goes on with its conversation, and Move over asks before it ends a turn or drops a draft',
  SLOW,
  async () => {
    const model = await stubModel()
    const first = await appOnNewHome({ model })
    const { id } = await first.newCodex()
    await first.pane(id).prompt('Before the wedge')
    await expect(first.page.locator('[data-agent-state=done]').first()).toBeVisible()
    await first.quit()
    writeIndex(first.home, "UPDATE backfill_state SET status = 'running', updated_at = unixepoch()")

    const app = await launchApp(first.env)
    const pane = app.pane(id)
    await expect(pane.notice).toContainText('This pane holds a conversation')
    await checkScreen(app, 'waiting-with-conversation')
    await app.page.getByTestId('resume-now').click()
    await pane.shows(STUB_ANSWER)
    const reply = Promise.withResolvers()
    model.script(reply.promise)
    await pane.prompt('On the stand-by')
    await expect(app.page.locator('[data-agent-state=working]').first()).toBeVisible()

    ageLease(first.home, 0)
    const press = (name) => pane.notice.getByRole('button', { name, exact: true }).click()
    await press('Move over')
    await expect(pane.notice).toContainText('Moving over restarts Codex. Its agent is working.')
    await press('Not now')
    reply.resolve({ text: 'The turn was not ended.' })
    await expect(app.page.locator('[data-agent-state=done]').first()).toBeVisible()
    await app.page.keyboard.insertText('\x1b[200~A draft\x1b[201~')
    await pane.shows('A draft')
    await press('Move over')
    await expect(pane.notice).toContainText('Moving over restarts Codex. What you have typed and not sent')
    await checkScreen(app, 'move-over-asks')
    await press('Move over anyway')
    await expect(pane.notice).toHaveCount(0)
    await tender(['pane', 'send', id, 'Back again'], first.env)
    await expect
      .poll(() => model.requests.map(userTexts))
      .toContainEqual(expect.arrayContaining(['Before the wedge', 'On the stand-by', 'Back again']))
  },
)

test('a typed codex that waits in silence gets the notice, which offers a Codex pane now', SLOW, async () => {
  const home = codexHome({ conversations: 4, model: await stubModel() })
  await wedge(home)
  const app = await launchApp(tenderEnv(home), home.project)
  await expect(app.page.getByTestId('home-status')).toHaveAttribute('data-phase', 'waiting')
  const shell = await app.newShell()
  await shell.run(`'${currentCodex.binary}' exec --skip-git-repo-check hi >/dev/null 2>&1`)
  await expect(shell.notice).toHaveAttribute('data-kind', 'waiting')
  await checkScreen(app, 'typed-codex')
  const pane = await app.newPane(() => shell.notice.getByRole('button', { name: 'Open a Codex pane now' }).click())
  await expect(pane.notice).toHaveAttribute('data-kind', 'stand-by')
  await pane.prompt('At once')
  await pane.shows(STUB_ANSWER)
})
