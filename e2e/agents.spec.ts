import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexVersions, currentCodex, oldCodex } from '../test/support/codex-versions.ts'
import { STUB_ANSWER, stubModel, userTexts } from '../test/support/stub-model.ts'
import { launchApp } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { recordNotifications } from './support/notifications.ts'
import { expect, test, tierOf } from './support/test.ts'

const sidebar = (app) => app.page.getByRole('navigation', { name: 'Workspaces' })

for (const [ending, codex] of [
  ['a quit', oldCodex],
  ['SIGKILL', currentCodex],
]) {
  test(
    `after ${ending}, two Codex ${codex.version} panes each resume their own conversation`,
    tierOf(codex),
    async () => {
      const model = await stubModel()
      const app = await appOnNewHome({ model }, { TENDER_CODEX: codex.executable })
      const ids = {}
      for (const fruit of ['apples', 'pears']) {
        const pane = await app.newCodex()
        await pane.prompt(`About ${fruit}`)
        await pane.shows(STUB_ANSWER)
        ids[fruit] = pane.id
      }
      await expect(sidebar(app).getByText('Done')).toHaveCount(2)
      const saved = () => JSON.parse(readFileSync(join(app.env.TENDER_DATA_DIR, 'workbench.json'), 'utf8')).panes
      await expect.poll(() => saved().filter(({ resume }) => resume)).toHaveLength(2)
      if (ending === 'SIGKILL') process.kill(app.pid, 'SIGKILL')
      else await app.closeWindow()
      await app.exited

      const again = await launchApp(app.env)
      for (const [at, [fruit, id]] of Object.entries(ids).entries()) {
        await sidebar(again)
          .getByRole('button', { name: /^Codex/ })
          .nth(at)
          .click()
        await again.pane(id).shows(STUB_ANSWER)
        await again.pane(id).prompt(`More ${fruit}`)
        const turns = () =>
          model.requests.map((request) => userTexts(request).filter((text) => /^(About|More) /.test(text)))
        await expect.poll(turns).toContainEqual([`About ${fruit}`, `More ${fruit}`])
      }
    },
  )
}

for (const codex of codexVersions) {
  test(
    `Codex ${codex.version} shows as working, then needs you for a real approval, and notifies only out of view`,
    tierOf(codex),
    async () => {
      const model = await stubModel()
      const app = await appOnNewHome(
        { model, config: 'approval_policy = "on-request"\n' },
        { TENDER_CODEX: codex.executable },
      )
      const notifications = await recordNotifications(app)
      await app.electron.evaluate(({ app: electronApp }) => {
        globalThis.badges = []
        electronApp.setBadgeCount = (count) => globalThis.badges.push(count)
      })
      const told = async () => ({
        notifications: await notifications(),
        badges: await app.electron.evaluate(() => globalThis.badges),
      })
      const asked = { title: 'Codex in project: Needs you', body: expect.stringContaining('mkdir approved') }
      const reply = Promise.withResolvers()
      model.script(reply.promise)

      const pane = await app.newCodex()
      await pane.prompt('First line')
      await expect(sidebar(app)).toContainText('Working')
      await app.newShell()
      reply.resolve({ shell: 'mkdir approved', needsApproval: true })
      await expect(sidebar(app)).toContainText('Needs you')
      await expect(app.page.getByRole('navigation', { name: 'Tabs' })).toContainText('Needs you')
      await expect.poll(told).toEqual({ notifications: [asked], badges: [1] })

      await app.press('next-attention')
      await expect(pane.element.locator('textarea')).toBeFocused()
      await pane.shows('Yes, proceed')
      await app.page.keyboard.press('y')
      await expect(sidebar(app)).toContainText('Done')
      expect(existsSync(join(app.home.project, 'approved'))).toBe(true)
      expect(await told()).toEqual({ notifications: [asked], badges: [1, 0] })

      await app.page.keyboard.insertText('\x1b[200~above\x1b[201~')
      await app.page.keyboard.press('Shift+Enter')
      await pane.prompt('below')
      await expect.poll(() => model.requests.flatMap(userTexts)).toContain('above\nbelow')
    },
  )
}
