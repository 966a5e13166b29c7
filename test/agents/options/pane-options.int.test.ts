// The agents here only print what they are given. The slow tier shows that the real ones act on it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { testApp } from '../../app/fixtures/test-app.ts'
import { writeProgram } from '../../support/programs.ts'
import { tempFolder } from '../../support/temp-folder.ts'
import { until } from '../../support/until.ts'
import { filesHolding, saveProfiles } from './fixtures.ts'

const KEY = 'hunter2'
const ID = 'ses_1'

async function appWithAgents(more = {}) {
  const [HOME, bin] = [tempFolder('h'), tempFolder('b')]
  const log = join(bin, 'starts')
  writeFileSync(log, '')
  const source = `fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify({ args, env: process.env }) + '\\n')`
  writeProgram(bin, 'opencode', `${source}; report('idle:app=opencode:session=${ID}'); stay()`)
  for (const name of ['claude', 'gemini', 'mine']) writeProgram(bin, name, `${source}; stay()`)
  const PATH = bin + delimiter + process.env.PATH
  writeFileSync(join(HOME, '.bash_profile'), `PATH='${PATH}'\n`)
  const starts = () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  let seen = 0
  const nextStart = () => until(() => starts()[seen]).finally(() => seen++)
  const variables = { HOME, PATH }
  return { app: await testApp({ variables: { ...variables, ...more } }), variables, starts, nextStart }
}

const question = (pane) => until(() => pane.view.phase.kind === 'options-missing' && pane.view.phase.cause)
const goOn = (app, pane) => app.call('pane.act', { paneId: pane.id, action: { type: 'go-on' } })

test('-- ARGS are given again at each resume, but for the prompt, and a secret among them only until Tender quits', async () => {
  const { app: first, starts, nextStart } = await appWithAgents()
  const [kept, secret] = [
    ['--agent', 'a b $HOME'],
    ['--password', KEY],
  ]
  const args = ['--prompt', 'fix it', ...kept, ...secret]
  const id = (await first.tender('pane', 'open', '--agent', 'opencode', '--', ...args)).stdout.trim()
  expect((await nextStart()).args).toEqual(args)
  await until(() => first.workbench.pane(id).saved.resume)
  first.workbench.pane(id).start()
  expect((await nextStart()).args).toEqual([...kept, ...secret, '--session', ID])

  const app = await first.restart()
  const pane = app.workbench.pane(id)
  expect(await question(pane)).toBe('Not stored, in case of a secret: --password.')
  expect([starts().length, pane.view.agent.state, filesHolding(app, KEY)]).toEqual([2, 'needs-you', []])
  // A script learns of the question and answers it, but not by an Enter that was meant for the agent.
  expect(await app.tender('pane', 'wait', id, '--for', 'needs-you', '--timeout', '10')).toMatchObject({ code: 0 })
  expect(pane.view.agent.message).toContain('--password')
  const refusal = { code: 1, stderr: expect.stringMatching(/--password.*tender pane key \w+ y/s) }
  expect(await app.tender('pane', 'key', id, 'enter')).toMatchObject(refusal)
  expect(await app.tender('pane', 'send', id, 'y')).toMatchObject(refusal)
  expect(await app.tender('pane', 'key', id, 'y')).toMatchObject({ code: 0 })
  expect((await nextStart()).args).toEqual([...kept, '--session', ID])
  expect(pane.view.agent.state).toBe(null)
})

test('a prompt among the ARGS is not repeated by a pane that has no conversation yet, and two prompts are refused', async () => {
  const { app, nextStart } = await appWithAgents()
  const pane = await app.open(app.agents.specOf('claude', ['--model', 'opus', '--', 'fix it']))
  expect((await nextStart()).args.slice(-4)).toEqual(['--model', 'opus', '--', 'fix it'])
  pane.start()
  expect((await nextStart()).args.slice(-2)).toEqual(['--model', 'opus'])
  expect(() => app.agents.specOf('claude', ['fix it'], true)).toThrow('Give only one')
  expect(await app.tender('pane', 'open', '--agent', 'claude', 'fix')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('after --'),
  })
})

test.each([[['-i', 'fix it']], [['--prompt-interactive=fix it']], [['fix', 'it']], [['--', 'fix it']]])(
  'Gemini CLI, which restarts with its arguments, is typed the prompt in %j',
  async (prompt) => {
    const { app, nextStart } = await appWithAgents()
    const pane = await app.open(app.agents.specOf('gemini', ['-m', 'pro', ...prompt]))
    expect((await nextStart()).args).toEqual(['-m', 'pro'])
    await until(() => pane.program.isTypingFirstPrompt)
  },
)

test('a profile of an agent resumes like the agent, with secrets that stay in the settings, and outlives its removal', async () => {
  const { app: first, nextStart } = await appWithAgents()
  const variables = { XDG_DATA_HOME: '~/work', MY_PROVIDER: KEY }
  await saveProfiles(first, [{ id: 'p', name: 'At Work', agent: 'opencode', arguments: ['-m', 'a/b'], variables }])
  const { id } = await first.open(first.agents.specOf('at work', ['--pure']))
  const env = { XDG_DATA_HOME: `${first.env.HOME}/work`, MY_PROVIDER: KEY }
  expect(await nextStart()).toMatchObject({ args: ['-m', 'a/b', '--pure'], env })
  await until(() => first.workbench.pane(id).saved.resume)
  expect(first.workbench.pane(id).view).toMatchObject({ title: 'At Work', agentId: 'opencode', agent: { exact: true } })

  const second = await first.restart()
  const args = ['-m', 'a/b', '--pure', '--session', ID]
  expect(await nextStart()).toMatchObject({ args, env })
  await saveProfiles(second, [{ id: 'q', name: 'Slip', agent: 'claud' }])
  const app = await second.restart()
  expect(await question(app.workbench.pane(id))).toContain('MY_PROVIDER')
  expect(app.messages.current).toMatchObject([{ text: expect.stringContaining('no agent "claud"') }])
  expect(filesHolding(app, KEY)).toEqual([])
  await goOn(app, app.workbench.pane(id))
  expect(await nextStart()).toMatchObject({ args, env: { XDG_DATA_HOME: env.XDG_DATA_HOME } })
})

test("a command's profile takes ARGS, and the secrets that an earlier release copied from it leave the workbench", async () => {
  const { app: first, nextStart } = await appWithAgents()
  const profile = { id: 'p', name: 'Mine', command: ['mine', '--api-key', KEY], variables: { MINE: KEY } }
  await saveProfiles(first, [profile])
  await first.open(first.agents.specOf('Mine', ['-x']))
  expect((await nextStart()).args).toEqual(['--api-key', KEY, '-x'])
  await first.workbench.saveNow()
  expect(filesHolding(first, KEY)).toEqual(['settings.json'])

  await first.open({ kind: 'agent', agent: 'program', options: profile })
  await nextStart()
  const app = await first.restart()
  const again = [await nextStart(), await nextStart()]
  expect(again.map(({ args, env }) => `${args} ${env.MINE}`).sort()).toEqual([
    `--api-key,${KEY} ${KEY}`,
    `--api-key,${KEY},-x ${KEY}`,
  ])
  await app.workbench.saveNow()
  expect(filesHolding(app, KEY)).toEqual(['settings.json'])
})

test('a conversation stays on the account and provider that Tender was started with, and a lost key is named', async () => {
  const data = tempFolder()
  mkdirSync(join(data, 'opencode'))
  const chosen = { XDG_DATA_HOME: data, OPENCODE_CONFIG: '/strict.json' }
  const { app: first, variables, nextStart } = await appWithAgents({ ...chosen, OPENCODE_API_KEY: KEY })
  const { id } = await first.open(first.agents.specOf('opencode'))
  await nextStart()
  await until(() => first.workbench.pane(id).saved.resume)

  const app = await first.restart({ variables })
  expect(await question(app.workbench.pane(id))).toContain('OPENCODE_API_KEY')
  await goOn(app, app.workbench.pane(id))
  expect(await nextStart()).toMatchObject({ args: ['--session', ID], env: chosen })
  expect(filesHolding(app, KEY)).toEqual([])
})

test('any conversation is resumed on its own account, which for the usual one is named by no variable', async () => {
  const { app, nextStart } = await appWithAgents({ CLAUDE_CONFIG_DIR: '/elsewhere' })
  const [id, other, cwd] = [crypto.randomUUID(), tempFolder(), tempFolder()]
  const resuming = (path, ref = {}) =>
    app.agents.resuming({ agent: 'claude', account: { hostId: 'local', path }, id, ...ref }, app.run.hosts.local)
  for (const path of [other, join(app.env.HOME, '.claude')]) {
    const { spec, resume } = await resuming(path)
    await app.open(spec, { resume, cwd })
    const { args, env } = await nextStart()
    expect([args, env.CLAUDE_CONFIG_DIR]).toEqual([['--resume', id], path === other ? other : undefined])
  }
  await expect(resuming(other, { id: '--wipe' })).rejects.toThrow('cannot resume')
})
