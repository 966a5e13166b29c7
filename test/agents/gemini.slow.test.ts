import { expect, test } from 'vitest'
import { shows, testApp } from '../app/fixtures/test-app.ts'
import { agentUser } from '../support/other-agents.ts'
import { until } from '../support/until.ts'
import { testFailedStarts, turn } from './fixtures/real-agents.ts'

testFailedStarts('gemini')

test('Gemini CLI is followed through /resume with no turn, and is not Done after a refused approval', async () => {
  const user = await agentUser()
  const first = await testApp({ folder: user.project, variables: user.env })
  const pane = await first.open(first.agents.specOf('gemini', ['-i', 'apples']))
  const on = (...args) => first.tender('pane', args[0], pane.id, ...args.slice(1))
  // What is sent straight after the start must not overtake the first prompt, which Tender types.
  await on('send', 'figs')
  await until(() => user.model.turns.length === 2 && pane.view.agent.state === 'done')
  expect(user.model.turns.map((turn) => turn.includes('"figs"'))).toEqual([false, true])
  const apples = await until(() => pane.saved.resume)
  await on('send', '/clear')
  await until(() => pane.saved.resume === null)
  await turn(first, user, pane, 'pears')
  // On a busy machine, its titles can come after the conversation has told of the whole turn.
  pane.screen.write('\x1b]0;✦ Working\x07')
  await until(() => pane.view.agent.state === 'working')
  pane.screen.write('\x1b]0;◇ Ready\x07')
  await until(() => pane.view.agent.state === 'done')
  expect(pane.view.agent.message).toBe('Heard pears')

  user.model.script({ shell: 'touch never' })
  await on('send', 'Make it')
  await until(() => pane.view.agent.message === 'Allow this command: touch never')
  await shows(pane, 'Allow once')
  const states = new Set()
  pane.on('change', () => states.add(pane.view.agent.state))
  await on('key', 'escape')
  await until(() => pane.view.agent.state === null)
  expect(states).not.toContain('done')

  await on('send', '/resume')
  await shows(pane, /#2 .*apples/)
  await on('key', 'down', 'enter')
  await until(() => pane.saved.resume === apples && pane.view.topic === 'apples')

  // The prompt is sent while it still loads.
  const app = await first.restart()
  await turn(app, user, app.workbench.pane(pane.id), 'plums')
  expect(['"figs"', 'Heard pears'].map((text) => user.model.turns.at(-1).includes(text))).toEqual([true, false])
})

test('words that follow its name into a shell wait for it to load, and do not reach its trust question', async () => {
  const { project, env } = await agentUser({ defaults: true })
  const app = await testApp({ folder: project, variables: env })
  const pane = await app.shell()
  await app.tender('pane', 'send', pane.id, 'gemini')
  expect(await app.tender('pane', 'send', pane.id, 'Hello')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('tender pane key'),
  })
})
