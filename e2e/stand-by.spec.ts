import { globSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, readRows, threadCount, writeIndex } from '../test/support/codex-index.ts'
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
      await test.step('its banner leaves a small pane nearly whole, and says the rest on request', async () => {
        const size = await app.page.evaluate(() => ({ width: innerWidth, height: innerHeight }))
        await app.page.setViewportSize({ width: 640, height: 420 })
        await expect.poll(async () => (await pane.notice.boundingBox()).height).toBeLessThan(45)
        if (codex !== currentCodex) await checkScreen(app, 'stand-by-folded')
        await pane.notice.getByRole('button', { name: 'Show more' }).click()
        await expect(pane.notice.getByText('Memories are off')).toBeVisible()
        await app.page.setViewportSize(size)
      })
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

test('after a kill, a pane goes on on its stand-by at once, and no turn or name is lost', async () => {
  const model = await stubModel()
  const first = await appOnNewHome({ model })
  const { home, env } = first
  const { id } = await first.newCodex()
  const turn = async (app, text) => {
    model.script({ text: `Answer to: ${text}` })
    await app.pane(id).prompt(text)
    await app.pane(id).shows(`Answer to: ${text}`)
    await expect(app.page.locator('[data-agent-state=done]').first()).toBeVisible()
  }
  const tabs = (app) => app.page.getByRole('navigation', { name: 'Tabs' })
  await turn(first, 'Before the wedge')
  await first.pane(id).prompt('/rename My own name')
  await expect(tabs(first)).toContainText('My own name')
  await first.quit()
  writeIndex(home, "UPDATE backfill_state SET status = 'running', updated_at = unixepoch()")
  const lease = backfillRow(home)

  const second = await launchApp(env)
  await second.page.getByTestId('resume-now').click()
  await second.pane(id).shows('Answer to: Before the wedge')
  await turn(second, 'On the stand-by')
  process.kill(second.pid, 'SIGKILL')
  await second.exited

  const third = await launchApp(env)
  const pane = third.pane(id)
  await expect(pane.notice).toHaveAttribute('data-kind', 'stand-by')
  await pane.shows('Answer to: On the stand-by')
  await turn(third, 'After the kill')
  await expect(tabs(third)).toContainText('My own name')
  await checkScreen(third, 'stand-by-taken-up')
  expect(backfillRow(home)).toEqual(lease)

  ageLease(home, 0)
  await pane.notice.getByRole('button', { name: 'Move over' }).click()
  await expect.poll(() => globSync(join(env.TENDER_DATA_DIR, 'stand-bys/*/*'))).toEqual([])
  await expect(pane.notice).toHaveCount(0)
  await tender(['pane', 'send', id, 'On the real index'], env)
  await expect
    .poll(() => userTexts(model.requests.at(-1)).filter((text) => !text.startsWith('<')))
    .toEqual(['Before the wedge', 'On the stand-by', 'After the kill', 'On the real index'])
  expect(readRows(home, 'SELECT name FROM threads WHERE name IS NOT NULL')).toEqual([{ name: 'My own name' }])
})

test('a stand-by says where the earlier conversations are, and a new pane picks one of them', SLOW, async () => {
  const model = await stubModel()
  const home = codexHome({ conversations: 60, model })
  await wedge(home)
  const app = await launchApp(tenderEnv(home), home.project)
  const first = await app.newCodex()
  await app.page.getByTestId('start-now').click()
  await first.prompt('Born on the stand-by')
  await first.shows(STUB_ANSWER)
  await first.prompt('/resume')
  await first.shows('Resume a previous session')
  await first.shows('1 / 1 ')
  await expect(first.notice).toContainText("The others are safe in the home's sessions folder")

  const earlier = first.notice.getByRole('button', { name: 'Earlier conversations' })
  const second = await app.newPane(() => earlier.dblclick())
  await second.shows('Conversation 59')
  expect(await app.paneIds()).toHaveLength(2)
  await checkScreen(app, 'stand-by-picker')
  await second.element.locator('.xterm-helper-textarea').focus()
  await app.page.keyboard.type('Conversation 0')
  await second.shows(/ago\s+Conversation 0/)

  await app.command('New Pane from Profile')
  const third = await app.newPane(() => app.page.getByRole('option', { name: 'Codex: resume a conversation' }).click())
  await third.notice.getByRole('button', { name: 'Pick a conversation now' }).click()
  await third.shows('Conversation 59')
  await app.page.setViewportSize({ width: 640, height: 420 })
  await checkScreen(app, 'stand-by-small')
})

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
