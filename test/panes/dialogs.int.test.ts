// Dialogs of agents that Tender does not know. The real agents are in agents/fixtures/consent.ts.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { enter, shows, testApp } from '../app/fixtures/test-app.ts'
import { node, typed } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'

/** Runs `source`, and then shows the line that it is sent. */
async function agent(source, kind = 'agent') {
  const app = await testApp()
  const command = node(`console.log('is up'); ${source}; readLine(); console.log('got a line'); stay()`)
  const pane = await (kind === 'agent'
    ? app.open({ kind, agent: 'program', options: { name: 'Agent', command } })
    : app.command(command))
  await shows(pane, 'is up')
  return { pane, send: (text) => app.tender('pane', 'send', pane.id, text) }
}

test.each([
  ['a report', "report('blocked')"],
  ['a report about one of its parts', "report('working'); report('blocked:id=tasks/one')"],
  ['a notification that asks for approval', String.raw`print('\x1b]9;Approval requested: rm a.txt\x07')`],
  ['a list of choices', "console.log('> 1. Yes'); console.log('  2. No')"],
  ['a question of yes or no', "print('Delete it? [Y/n] ')"],
])('an agent is sent no words at %s', async (_, source) => {
  const { pane, send } = await agent(source)
  expect(await send('Stop')).toMatchObject({ code: 1, stderr: expect.stringContaining('Nothing was typed') })
  expect(await pane.screen.read()).not.toContain('Stop')
})

test.each([
  ['an agent whose part has been answered', "report('blocked:id=tasks/one'); report('clear:id=tasks')", 'agent'],
  ['an agent that rings for its next prompt', String.raw`print('\x07')`, 'agent'],
  ['a command that is no agent, at its own question', "print('Delete it? [Y/n] ')", 'command'],
])('%s is sent them', async (_, source, kind) => {
  const { pane, send } = await agent(source, kind)
  expect(await send('y')).toMatchObject({ code: 0 })
  await shows(pane, 'got a line')
})

test('Enter is not pressed at a dialog that opens after the paste', async () => {
  const app = await testApp()
  const source = String.raw`process.stdin.setRawMode(true).on('data', (data) => {
    report('blocked')
    console.log(JSON.stringify(String(data)))
  }); print('\x1b[?2004his up')`
  const pane = await app.open({ kind: 'agent', agent: 'program', options: { name: 'Agent', command: node(source) } })
  await shows(pane, 'is up')
  const { code, stderr } = await app.tender('pane', 'send', pane.id, 'Stop')
  expect([code, stderr]).toEqual([1, expect.stringContaining('Enter was not pressed')])
  await app.tender('pane', 'key', pane.id, 'n')
  expect(await shows(pane, '"n"')).not.toContain('\\r')
})

test('nor at an approval that has been announced, while the prompt is still shown', async () => {
  const app = await testApp()
  // The title and the frame are those of Claude Code.
  const source = String.raw`process.stdin.setRawMode(true).once('data', () => print('\x1b]9;Approval requested: rm\x07'))
    print('\x1b[?2004h\x1b]0;✳ A title\x07' + ['────────', '❯ ', '────────'].join('\r\n'))`
  const pane = await app.open({ kind: 'agent', agent: 'program', options: { name: 'Agent', command: node(source) } })
  await shows(pane, '❯')
  const { code, stderr } = await app.tender('pane', 'send', pane.id, 'Stop')
  expect([code, stderr]).toEqual([1, expect.stringContaining('Enter was not pressed')])
  await app.tender('pane', 'key', pane.id, 'escape')
  expect(await app.tender('pane', 'send', pane.id, '--no-enter', 'Go on')).toMatchObject({ code: 0 })
})

test('a part that waits shows as Needs you, and the status of the whole is back once it is cleared', async () => {
  const { pane } = await agent("report('working'); report('blocked:id=a'); waitFor('go'); report('clear:id=a')")
  await until(() => pane.view.agent.state === 'needs-you')
  writeFileSync(join(pane.workspace.path, 'go'), '')
  await until(() => pane.view.agent.state === 'working')
})

test.runIf(isPosix)('a suspended agent does not keep words from the program that has the terminal', async () => {
  const app = await testApp()
  const pane = await app.shell()
  enter(pane, typed("process.title = 'claude'; console.log('is up'); stay()"))
  await shows(pane, 'is up')
  pane.write('\x1a', false)
  await shows(pane, /stopped|suspended/i)
  // Like a question for a password, it does not show what it is sent.
  const hidden = String.raw`process.stdin.setRawMode(true).on('data', (data) => data.includes('\r') && print('got it'))`
  enter(pane, typed(`${hidden}; print('Password:')`))
  await shows(pane, 'Password:')
  expect(await app.tender('pane', 'send', pane.id, 'secret')).toMatchObject({ code: 0 })
  await shows(pane, 'got it')
})
