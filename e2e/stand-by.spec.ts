import { globSync } from 'node:fs'
import { join } from 'node:path'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, threadCount } from '../test/support/codex-index.ts'
import { codexVersions } from '../test/support/codex-versions.ts'
import { stubModel, userTexts } from '../test/support/stub-model.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { wedge } from '../test/support/wedge.ts'
import { launchApp } from './support/app.ts'
import { expect, test } from './support/test.ts'

for (const codex of codexVersions) {
  test(`Codex ${codex.version} works on a stand-by at once, and moves over into the same conversation`, async () => {
    const model = await stubModel()
    const home = codexHome({ conversations: 4, model })
    await wedge(home, { codex })
    const lease = backfillRow(home)
    const app = await launchApp(tenderEnv(home, { TENDER_CODEX: codex.executable }), home.project)
    const pane = await app.newCodex()

    await app.page.getByTestId('start-now').click()
    await expect(pane.notice).toContainText('Memories are off')
    await expect(app.page.getByRole('navigation', { name: 'Tabs' })).toContainText('stand-by')
    await pane.prompt('Typed on the stand-by')
    await expect(app.page.locator('[data-agent-state=done]').first()).toBeVisible()
    expect(backfillRow(home)).toEqual(lease)

    ageLease(home, 0)
    await pane.notice.getByRole('button', { name: 'Move over' }).click()
    await expect(pane.element).not.toHaveAttribute('data-phase', 'running')
    await app.command('Clear Scrollback')
    await expect(pane.element).toHaveAttribute('data-phase', 'running')
    await expect(pane.notice).toHaveCount(0)
    await pane.prompt('Typed on the real index')
    await expect
      .poll(() => model.requests.map(userTexts))
      .toContainEqual(expect.arrayContaining(['Typed on the stand-by', 'Typed on the real index']))
    expect(threadCount(home)).toBe(5)
  })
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
