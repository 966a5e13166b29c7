import { expect, test } from 'vitest'
import { watchForAlerts } from '../../src/main/app/alerts.ts'
import { enter, PROMPT, shows, testApp } from '../app/fixtures/test-app.ts'
import { typed } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { tender } from '../support/tender.ts'
import { until } from '../support/until.ts'

test("tender notify sets the calling pane's status and message, and each new message alerts", async () => {
  const app = await testApp()
  const alerts = []
  watchForAlerts(app, ({ title, body }) => alerts.push([title.replace(/ in .*:/, ':'), body]))
  const [other, pane] = [await app.shell(), await app.shell()]
  pane.rename('Hook')
  enter(
    pane,
    typed(String.raw`tender('notify', 'Pick <b>one</b>\x1b[2J\nnow'); readLine()
      tender('notify', '--status', 'failed', ''); readLine()`),
  )
  await until(() => alerts.length === 1)
  expect(JSON.parse((await app.tender('pane', 'list', '--json')).stdout)).toMatchObject([
    { id: other.id, status: null, message: null },
    { id: pane.id, status: 'needs-you', message: 'Pick <b>one</b> [2J now' },
  ])
  await tender(['notify', 'Again'], { ...app.env, TENDER_PANE: pane.id })
  await until(() => alerts.length === 2)
  enter(pane, '')
  await until(() => alerts.length === 3)
  expect(alerts).toEqual([
    ['Hook: Needs you', 'Pick <b>one</b> [2J now'],
    ['Hook: Needs you', 'Again'],
    ['Hook: Failed', 'It has stopped with an error.'],
  ])
})

test('tender notify names what is wrong with a call', async () => {
  const app = await testApp()
  const notify = (TENDER_PANE, ...args) => tender(['notify', ...args], { ...app.env, TENDER_PANE })
  expect(await notify('', 'x')).toMatchObject({ code: 2, stderr: expect.stringContaining('TENDER_PANE is not set') })
  expect(await notify('a', '--status', 'idle', 'x')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs-you'),
  })
  expect(await notify('a', 'x')).toMatchObject({ code: 1, stderr: expect.stringContaining('no pane a') })
})

test.runIf(isPosix)(
  'a beep at a key is no alarm, at a prompt or in a program, but a bell at the end of a command is',
  async () => {
    const app = await testApp()
    const pane = await app.shell()
    let bells = 0
    pane.screen.on('signal', ({ type }) => (bells += Number(type === 'bell')))
    pane.write('\x7f', true)
    await until(() => bells === 1)
    expect(pane.view.agent.state).toBe(null)

    enter(pane, String.raw`bash -c 'echo go$((1)); read -sn 1; printf "\a"; read -s'; printf '\a'; echo over$((1))`)
    await shows(pane, 'go1')
    pane.write('x', true)
    await until(() => bells === 2)
    expect(pane.view.agent.state).toBe(null)
    enter(pane, '')
    await shows(pane, `over1\n${PROMPT}`)
    await until(() => pane.view.agent.state === 'needs-you')
  },
)
