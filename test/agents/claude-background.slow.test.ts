// Real Claude Code, with work that goes on beside or behind the conversation on its screen.
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { replyTo } from '../../src/main/panes/reply.ts'
import { stopLeftovers } from '../../src/main/process/leftovers.ts'
import { enter, shows, testApp } from '../app/fixtures/test-app.ts'
import { defer } from '../support/clean-up.ts'
import { agentUser } from '../support/other-agents.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { turn } from './fixtures/real-agents.ts'

async function scene(open) {
  const user = await agentUser({ defaults: true })
  const app = await testApp({ folder: user.project, variables: user.env })
  const pane = await open(app)
  const { id: childId } = (await until(() => pane.process)).child.record
  defer(async () => (await pane.close(), stopLeftovers(app.run.children, childId, null)))
  await shows(pane, 'I trust this')
  await app.tender('pane', 'key', pane.id, 'down', 'enter')
  await shows(pane, 'auto mode on')
  return { user, app, pane }
}

const STARTS = {
  'in a pane of its own': (app) => app.open(app.agents.specOf('claude')),
  async 'typed into a shell'(app) {
    const shell = await app.shell()
    enter(shell, 'claude')
    return shell
  },
}

test("Claude Code is done though its dev server runs on, closing tells of the server, and the user's hook runs", async () => {
  const noted = join(tempFolder(), 'stopped')
  const settings = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command: `touch ${noted}` }] }] } })
  const { user, app, pane } = await scene((app) => app.open(app.agents.specOf('claude', ['--settings', settings])))
  user.model.script({ shell: 'sleep 600', background: true })
  await turn(app, user, pane, 'serve')
  await shows(pane, '1 shell still running')
  expect(existsSync(noted)).toBe(true)
  expect(await app.tender('pane', 'close', pane.id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('in the background: sleep 600'),
  })
})

test.each(Object.keys(STARTS))('Claude Code, %s, is followed through ←, and its helpers are one row', async (how) => {
  const { user, app, pane } = await scene(STARTS[how])
  await turn(app, user, pane, 'apples')
  const before = await until(() => pane.view.conversation?.id)
  await app.tender('pane', 'key', pane.id, 'left')
  await shows(pane, 'Your session moved to the background')
  await until(async () => (await app.leftovers.refresh(), app.leftovers.current.length > 0))
  expect([pane.view.agentId, pane.view.conversation?.id]).toEqual(['claude', before])

  // The list is drawn before its row is selected, and before the daemon has the session that Enter opens.
  const roster = join(user.env.HOME, '.claude', 'daemon', 'roster.json')
  const [sockets] = await until(
    () => existsSync(roster) && /\/tmp\/cc-daemon-\d+\/\w+/.exec(readFileSync(roster, 'utf8')),
  )
  // The daemon keeps its sockets in /tmp, whatever TMPDIR says.
  onTestFinished(() => rmSync(sockets, { recursive: true, force: true }))
  await shows(pane, /❯ . apples[^]*enter to return/)
  await app.tender('pane', 'key', pane.id, 'enter')
  await shows(pane, '● Heard apples')
  await turn(app, user, pane, 'pears')
  const after = await until(() => pane.view.conversation?.id !== before && pane.view.conversation?.id)
  expect(JSON.stringify(pane.saved)).toContain(after)

  // A turn that is left to itself still counts.
  const reply = Promise.withResolvers()
  user.model.script(reply.promise)
  await app.tender('pane', 'send', pane.id, 'plums')
  await until(() => user.model.turns.at(-1).includes('plums'))
  await app.tender('pane', 'key', pane.id, 'left')
  await shows(pane, 'describe a task')
  await expect(replyTo(pane, 'Go ahead')).rejects.toThrow('another conversation')
  await until(() => pane.view.agent.state === 'working')
  reply.resolve({ text: 'Heard plums' })
  await until(() => pane.view.agent.state === 'done' && pane.view.agent.message === 'Heard plums')

  await app.leftovers.refresh()
  expect(app.leftovers.current).toMatchObject([
    { subject: pane.id, known: { name: "Claude Code's background service" } },
  ])
  const [{ childId, pid }] = app.leftovers.current
  await pane.close()
  await app.call('leftover.stop', { childId, pid })
  expect(app.leftovers.current).toEqual([])
})

test('Claude Code needs you while it is signed out', async () => {
  const { project, env } = await agentUser()
  // With any of these, it does not say so before a turn.
  for (const name of ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_BASE_URL', 'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC'])
    delete env[name]
  const app = await testApp({ folder: project, variables: env })
  const pane = await app.open(app.agents.specOf('claude'))
  await until(() => pane.view.agent.state === 'needs-you')
  expect(pane.view.agent.message).toBe('Not logged in · run /login')
})
