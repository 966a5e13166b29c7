import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as z from 'zod'
import type { Agent, AgentServices } from '../../src/main/agents/agent.ts'
import { findCommand } from '../../src/main/panes/plain-programs.ts'
import { shows, testApp } from '../app/fixtures/test-app.ts'
import { codexHome } from '../support/codex-home.ts'
import { currentCodex } from '../support/codex-versions.ts'
import { node } from '../support/programs.ts'
import { stubModel, userTexts } from '../support/stub-model.ts'
import { until } from '../support/until.ts'

/** It names its session in its title, and is at work until it reads a line. */
const PARROT = String.raw`const [session, prompt] = args
  console.log('session', session, 'heard', prompt)
  if (prompt === 'fail') process.exit(9)
  for (const word of ['busy', 'idle']) {
    print('\x1b]0;' + word + ' ' + session + '\x07')
    readLine()
  }`

/** All that an adapter's folder has to hold. */
function parrotAgent({ loginEnvironment }: AgentServices): Agent<Record<string, never>, string> {
  return {
    id: 'parrot',
    optionsSchema: z.object({}),
    resumeSchema: z.string().regex(/^s\d+$/),
    offers: () => [{ id: 'parrot', label: 'Parrot', options: {}, needs: 'node' }],
    program(_options, session, { host, changed }) {
      return {
        agentId: 'parrot',
        startsWhenRestored: true,
        get resume() {
          return session
        },
        title: () => `Parrot ${session ?? ''}`.trim(),
        async prepare({ cwd, prompt }) {
          const words = node(PARROT, session ?? `s${process.hrtime.bigint()}`, prompt ?? 'nothing')
          return { command: await findCommand(host, words, cwd, await loginEnvironment(host)) }
        },
        readStatus(status, event) {
          if (event.type !== 'title') return status
          const [word, named] = event.text.split(' ')
          session = named
          changed()
          return { ...status, state: word === 'busy' ? 'working' : 'done' }
        },
        finish: async (outcome) =>
          outcome.kind === 'exited' && outcome.exit.code === 9 ? { kind: 'not-started', cause: 'No seed.' } : null,
      }
    },
  }
}

test('a made-up agent needs only its adapter to be offered, prompted, watched, explained and resumed', async () => {
  const first = await testApp({ moreAdapters: [parrotAgent] })
  await first.agents.findInstalled(first.run.hosts.local, first.env)
  expect(first.agents.offers.map(({ label }) => label)).toContain('Parrot')

  const id = (await first.tender('pane', 'open', '--agent', 'parrot', '--prompt', 'hello')).stdout.trim()
  expect(await first.tender('pane', 'wait', id, '--for', 'working')).toMatchObject({ code: 0 })
  const [, session] = /session (s\d+) heard hello/.exec(await first.workbench.pane(id).screen.read())
  await first.tender('pane', 'send', id, '')
  await first.tender('pane', 'wait', id, '--for', 'done')
  expect(JSON.parse((await first.tender('pane', 'list', '--json')).stdout)).toMatchObject([
    { agent: 'parrot', name: `Parrot ${session}`, status: 'done' },
  ])

  const app = await first.restart()
  await shows(app.workbench.pane(id), `session ${session} heard nothing`)
  const failing = await app.open(app.agents.specOf('parrot'), { prompt: 'fail' })
  await until(() => failing.state === 'ended')
  expect(failing.view.phase).toEqual({ kind: 'not-started', cause: 'No seed.' })
})

test('a pane of an agent that this Tender lacks says so, and keeps what resumes it', async () => {
  const first = await testApp({ moreAdapters: [parrotAgent] })
  const { id } = await first.open(first.agents.specOf('parrot'))
  const session = await until(() => first.workbench.pane(id).saved.resume)
  const without = await first.restart({ moreAdapters: [] })
  await until(() => without.workbench.pane(id).state === 'ended')
  expect(without.workbench.pane(id).view.phase.cause).toBe('This Tender has no agent "parrot".')
  await shows(
    (await without.restart({ moreAdapters: [parrotAgent] })).workbench.pane(id),
    new RegExp(`(${session}.*){2}`, 's'),
  )
})

test('a stored resume that the adapter refuses is named, and is never passed to the program', async () => {
  const first = await testApp({ moreAdapters: [parrotAgent] })
  const { id } = await first.open(first.agents.specOf('parrot'))
  await first.end()
  const path = join(first.run.dataFolder, 'workbench.json')
  writeFileSync(path, readFileSync(path, 'utf8').replace(/"resume": .*/, '"resume": "--wipe"'))
  const app = await first.restart()
  expect(await shows(app.workbench.pane(id), /session s\d+ heard nothing\s*$/)).not.toContain('wipe')
  expect(app.messages.current).toMatchObject([{ text: expect.stringContaining('"--wipe"') }])
})

test("a profile's prompt is its last argument, and is never taken for an option", async () => {
  const app = await testApp()
  const profiles = [{ id: 'mine', name: 'Mine', command: node("print('[' + args + ']')") }]
  await app.call('app.save-settings', { ...app.preferences.settings, profiles })
  await shows(await app.open(app.agents.specOf('mine'), { prompt: '--help $HOME' }), '[ --help $HOME]')
})

test('real Codex takes a first prompt, and a second from tender pane send', async () => {
  const model = await stubModel()
  const home = codexHome({ model })
  const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: currentCodex.executable } })
  const id = (await app.tender('pane', 'open', '--agent', 'codex', '--prompt', 'login')).stdout.trim()
  expect(await app.tender('pane', 'wait', id, '--for', 'done,failed')).toMatchObject({ code: 0, stdout: 'done\n' })
  await app.tender('pane', 'send', id, 'two\nlines')
  expect(await app.tender('pane', 'wait', id, '--for', 'done,failed')).toMatchObject({ code: 0, stdout: 'done\n' })
  expect(model.requests.map(userTexts)).toContainEqual(expect.arrayContaining(['login', 'two\nlines']))
})
