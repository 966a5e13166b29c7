// The Overview's calls, on agents that Tender does not know. The real ones are in e2e/agent-contract.spec.ts.
import { expect, test } from 'vitest'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { listeningAgent, promptsTo } from './fixtures/listening-agent.ts'
import { shows, testApp } from './fixtures/test-app.ts'

test.runIf(isPosix)('a reply reaches neither a dialog, nor one that opens meanwhile, nor a shell', async () => {
  const app = await testApp()
  const reply = ({ id }, text) => app.call('overview.reply', { paneId: id, text })
  const [pane, shell] = await Promise.all([
    app.open(listeningAgent("console.log('Go on?'); report('blocked'); onPaste = () => report('blocked')")),
    app.shell(),
  ])
  await until(() => pane.view.agent.state === 'needs-you')
  await expect(reply(pane, 'y')).rejects.toThrow('Nothing was sent, because the agent is showing a dialog')
  expect(await app.call('overview.read', { paneId: pane.id })).toMatchObject({ dialog: 'is up\nGo on?', screen: null })

  pane.write('y', true)
  await until(() => pane.view.agent.state === null)
  expect(await app.call('overview.read', { paneId: pane.id })).toMatchObject({ dialog: null, screen: 'is up\nGo on?' })
  await expect(reply(pane, 'More')).rejects.toThrow('may be in its prompt, but Enter was not pressed')
  await shows(pane, '[Pasted]')
  expect(promptsTo(app)).toEqual([])

  await expect(reply(shell, 'echo mistake')).rejects.toThrow('no agent is running')
  expect(await shell.screen.read()).not.toContain('mistake')
})

test('under the Overview only the pane that is read counts as seen, and only in a window that has the focus', async () => {
  const app = await testApp()
  const [read, covered] = [await app.shell(), await app.shell()]
  const finish = (pane, message) => pane.status.update({ type: 'told', state: 'done', message })
  const unseen = () => [read.unseen, covered.unseen]
  app.workbench.setWindowFocused(true)
  await app.call('overview.show', { paneIds: [] })
  for (const pane of [read, covered]) finish(pane, 'One')
  expect(unseen()).toEqual([true, true])
  await app.call('overview.show', { paneIds: [read.id] })
  expect(unseen()).toEqual([false, true])

  app.workbench.setWindowFocused(false)
  finish(read, 'Two')
  expect(unseen()).toEqual([true, true])
  await app.call('overview.show', { paneIds: null })
  app.workbench.setWindowFocused(true)
  expect(unseen()).toEqual([true, false])
})

test.runIf(isPosix)('a reply may begin with a path, and one that would be a command is not typed', async () => {
  const app = await testApp()
  const pane = await app.open(listeningAgent("report('idle'); onPaste = () => console.log('> ' + held)"))
  await shows(pane, 'is up')
  pane.watchers.push({ promptBox: { agentId: pane.program.agentId, isShown: () => true } })
  const reply = (text) => app.call('overview.reply', { paneId: pane.id, text })
  for (const text of ['/compact', ' /tmp is full', '!ls']) await expect(reply(text)).rejects.toThrow('as a command')
  expect(await reply('/tmp/build.log has the error')).toBe('delivered')
  expect(promptsTo(app)).toEqual(['/tmp/build.log has the error'])
})
