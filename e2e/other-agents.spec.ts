import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { agentUser } from '../test/support/other-agents.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { launchApp } from './support/app.ts'
import { recordNotifications } from './support/notifications.ts'
import { expect, SLOW, test } from './support/test.ts'

const sidebar = (app) => app.page.getByRole('navigation', { name: 'Workspaces' })

for (const [id, label] of [
  ['claude', 'Claude Code'],
  ['gemini', 'Gemini CLI'],
  ['opencode', 'opencode'],
]) {
  test(
    `${label} works, asks, notifies and ends, and two panes resume after a quit and after SIGKILL`,
    SLOW,
    async () => {
      test.slow()
      const user = await agentUser()
      const { model } = user
      const env = tenderEnv(user)
      const settings = () => user.settingsFiles.map((path) => readFileSync(path))
      const before = settings()
      const listed = async (paneId) =>
        JSON.parse((await tender(['pane', 'list', '--json'], env)).stdout).find((pane) => pane.id === paneId)
      const saved = (name) => JSON.parse(readFileSync(join(env.TENDER_DATA_DIR, name), 'utf8'))
      let app = await launchApp(env, user.project)
      const notifications = await recordNotifications(app)
      const isUp = (paneId) =>
        expect
          .poll(() => app.page.evaluate(async () => (await window.tender.call('app.state')).value.panes))
          .toContainEqual(expect.objectContaining({ id: paneId, agent: expect.objectContaining({ exact: true }) }))
      const turn = async (paneId, prompt) => {
        model.script({ text: `Heard ${prompt}` })
        await isUp(paneId)
        await tender(['pane', 'send', paneId, prompt], env)
        const seen = async () => ({ ...(await listed(paneId)), screen: await app.pane(paneId).text() })
        await expect
          .poll(async () => JSON.stringify(await seen()))
          .toContain(`"status":"done","message":"Heard ${prompt}"`)
      }

      const reply = Promise.withResolvers()
      model.script(reply.promise, { text: 'It is made' })
      const apples = await app.newPane(() => app.page.getByRole('button', { name: `Start ${label}` }).click())
      await isUp(apples.id)
      await tender(['pane', 'send', apples.id, 'About', '--no-enter'], env)
      await apples.shows('About')
      await app.page.keyboard.press('Shift+Enter')
      await tender(['pane', 'send', apples.id, 'apples'], env)
      await expect(sidebar(app)).toContainText('Working')
      await expect.poll(() => model.turns[0]).toContain(String.raw`About\napples`)

      const pears = await app.newPane(() => app.page.getByRole('button', { name: `New ${label}` }).click())
      reply.resolve({ shell: 'touch approved' })
      await expect(sidebar(app)).toContainText('Needs you')
      await expect.poll(notifications).toContainEqual({
        title: expect.stringMatching(`^${label} in .*: Needs you$`),
        body: expect.stringContaining('touch approved'),
      })
      await app.page.getByTestId('needs-you').click()
      await expect(apples.element.locator('textarea')).toBeFocused()
      await apples.shows(/Allow once|proceed/)
      await app.page.screenshot({ path: test.info().outputPath('asking.png') })
      await app.page.keyboard.press('Enter')
      await expect(sidebar(app)).toContainText(/Done.*It is made/)
      expect(existsSync(join(user.project, 'approved'))).toBe(true)
      await turn(pears.id, 'pears')

      for (const ending of ['quit', 'SIGKILL']) {
        await expect.poll(() => saved('workbench.json').panes.filter(({ resume }) => resume)).toHaveLength(2)
        if (ending === 'quit') await app.closeWindow()
        else {
          model.script(new Promise(() => {}))
          await tender(['pane', 'send', pears.id, 'never answered'], env)
          await expect
            .poll(() => [saved('under-way.json').turns.length, model.turns.at(-1).includes('never answered')])
            .toEqual([1, true])
          process.kill(app.pid, 'SIGKILL')
        }
        await app.exited
        app = await launchApp(env)
        await expect(app.page.getByTestId('interrupted').getByText(label)).toHaveCount(ending === 'quit' ? 0 : 1)
        for (const [pane, own, other] of [
          [apples, 'apples', 'pears'],
          [pears, 'pears', 'apples'],
        ]) {
          // Gemini CLI takes input before it has loaded the conversation.
          await isUp(pane.id)
          await expect.poll(() => app.pane(pane.id).text()).toContain(ending === 'quit' ? own : 'Heard after quit')
          await turn(pane.id, `after ${ending}`)
          const heard = (word) => new RegExp(`(About\\\\n|Heard )${word}`).test(model.turns.at(-1))
          expect([heard(own), heard(other)]).toEqual([true, false])
        }
      }
      expect([(await listed(apples.id)).agent, settings()]).toEqual([id, before])
    },
  )
}
