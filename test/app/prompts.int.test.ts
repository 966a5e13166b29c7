// Prompts to agents that Tender does not know. The real ones are in agents/review.slow.test.ts.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { node, typed } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { listeningAgent, promptsTo } from './fixtures/listening-agent.ts'
import { enter, shows, testApp } from './fixtures/test-app.ts'

const request = ({ workspace }) => ({ workspaceId: workspace.id, subject: 'conflicts' })
const send = (app, to, text) => app.call('prompt.send', { ...request(app), to, text })
const waitsFor = (app, kind) => until(() => app.prompts.pending[0]?.wait?.kind === kind)

test.runIf(isPosix)('a prompt waits at a dialog, can be cancelled, and arrives once, whole, as text', async () => {
  const app = await testApp()
  const pane = await app.open(listeningAgent("report('blocked')"))
  await until(() => pane.view.agent.state === 'needs-you')
  const cancelled = send(app, { paneId: pane.id }, 'Never')
  await waitsFor(app, 'dialog')
  await expect(send(app, { paneId: pane.id }, 'Twice')).rejects.toThrow('already on its way')
  await app.call('prompt.cancel', request(app))
  expect(await cancelled).toBe('cancelled')

  const long = 'é\tline\n'.repeat(20_000)
  const sent = send(app, { paneId: pane.id }, `${long}a\x1b[201~\x03b`)
  await waitsFor(app, 'dialog')
  await app.tender('pane', 'key', pane.id, 'y')
  expect(await sent).toBe('delivered')
  expect(promptsTo(app)).toEqual([`${long}a[201~b`])
  expect(app.prompts.pending).toEqual([])
})

test.runIf(isPosix)('a dialog that opens after the paste gets no Enter, and the text is not pasted twice', async () => {
  const app = await testApp()
  const sent = send(app, { spec: listeningAgent("onPaste = () => report('blocked')") }, 'One\ntwo')
  await waitsFor(app, 'dialog')
  expect(promptsTo(app)).toEqual([])
  await app.tender('pane', 'key', app.prompts.pending[0].paneId, 'y')
  expect(await sent).toBe('delivered')
  expect(promptsTo(app)).toEqual(['One\ntwo'])
})

test('the shell that an agent leaves behind gets no prompt, and nor does one that takes no paste', async () => {
  const app = await testApp()
  const pane = await app.shell()
  await expect(send(app, { paneId: pane.id }, 'echo mistake')).rejects.toThrow('not an agent')
  enter(pane, typed("report('blocked'); waitFor('go')"))
  await until(() => pane.view.agent.state === 'needs-you')
  const sent = send(app, { paneId: pane.id }, 'echo mistake')
  await waitsFor(app, 'dialog')
  writeFileSync(join(app.workspace.path, 'go'), '')
  await expect(sent).rejects.toThrow('no longer running')
  expect(await pane.screen.read()).not.toContain('mistake')

  const options = { name: 'Plain', command: node("console.log('is up'); stay()") }
  const plain = await app.open({ kind: 'agent', agent: 'program', options })
  await shows(plain, 'is up')
  await expect(send(app, { paneId: plain.id }, 'One\ntwo')).rejects.toThrow('takes no pasted text')
})
