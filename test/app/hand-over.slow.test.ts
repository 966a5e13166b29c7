// Continuing elsewhere with the real agents, each with its default settings.
import { existsSync, globSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { DIALOGS } from '../agents/fixtures/consent.ts'
import { connect } from '../codex/stand-by/fixtures/codex-client.ts'
import { recordedAccount } from '../conversations/fixtures/accounts.ts'
import { codexHome, offlineConfig } from '../support/codex-home.ts'
import { codexVersions, currentCodex } from '../support/codex-versions.ts'
import { writeConversations } from '../support/conversations.ts'
import { agentUser } from '../support/other-agents.ts'
import { stubModel, userTexts } from '../support/stub-model.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'
import { wedge } from '../support/wedge.ts'
import { shows, testApp } from './fixtures/test-app.ts'

const READ = {
  claude: (file) => ({ tool: 'Read', input: { file_path: file } }),
  gemini: (file) => ({ tool: 'read_file', input: { file_path: file } }),
  opencode: (file) => ({ tool: 'read', input: { filePath: file } }),
}

const DAILY_QUOTA = {
  '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
  violations: [{ quotaId: 'RequestsPerDay' }],
}

const transcriptIn = (request: string) => /Its transcript is in (\S+\.md)/.exec(request)[1]
const contentsOf = (home) => globSync(join(home, 'sessions/**/*.jsonl')).map((path) => readFileSync(path, 'utf8'))

test.for(codexVersions)(
  'Codex $version goes on in another home with every turn, and the original is as it was',
  async (codex) => {
    const [model, otherModel] = [await stubModel(), await stubModel()]
    const [home, other] = [codexHome({ model }), tempFolder()]
    const config = offlineConfig(otherModel.url, home.project)
    writeFileSync(join(other, 'config.toml'), config)
    const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: codex.executable } })
    const client = await connect(app.run, {
      file: codex.binary,
      args: ['app-server'],
      cwd: home.project,
      env: home.env,
    })
    model.script({ shell: 'echo output-$((6*7))' }, { text: 'Apples planted' }, { limitedUntil: 2e9 })
    const id = await client.begin('Plant the apples', { sandbox: 'danger-full-access', approvalPolicy: 'never' })
    await client.say(id, 'Pick the pears')
    await client.exit()
    const before = contentsOf(home.path)

    const { code, stdout, stderr } = await app.tender(
      'history',
      'continue',
      id.slice(0, 20),
      '--agent',
      'codex',
      '--home',
      other,
    )
    expect([code, stderr]).toEqual([0, expect.stringContaining('every turn')])
    const pane = app.workbench.pane(stdout.trim())
    await shows(pane, 'stub default')
    expect(await app.tender('pane', 'send', pane.id, 'Go on')).toMatchObject({ code: 0 })
    const request = await until(() => otherModel.requests[0])
    expect(userTexts(request).filter((text) => !text.startsWith('<'))).toEqual([
      'Plant the apples',
      'Pick the pears',
      'Go on',
    ])
    expect(JSON.stringify(request.input)).toMatch(/output-42.*Apples planted/)
    expect([contentsOf(home.path), readFileSync(join(other, 'config.toml'), 'utf8').startsWith(config)]).toEqual([
      before,
      true,
    ])
  },
)

test.for(Object.keys(READ))(
  '%s reads the transcript with no question, is seen to meet a limit, and still has it after a restart',
  async (agent) => {
    const [user, home] = [await agentUser({ defaults: true }), codexHome()]
    const [{ id, prompt }] = writeConversations(home.path, { count: 1, bytesEach: 1000, cwd: user.project })
    const app = await testApp({ folder: user.project, variables: { ...user.env, CODEX_HOME: home.path } })
    const reading = Promise.withResolvers()
    user.model.script(reading.promise, { text: 'I have read it' })
    const { stdout } = await app.tender('history', 'continue', id, '--agent', agent, '--prompt', 'Finish the job')
    const pane = app.workbench.pane(stdout.trim())
    const { trust, trusts } = DIALOGS[agent]
    if (trust) {
      await shows(pane, agent === 'claude' ? /I trust this/ : trust)
      await app.tender('pane', 'key', pane.id, ...trusts)
    }
    // The start alone takes opencode most of a wait's time on a busy machine.
    await until(() => pane.view.agent.exact)
    const first = await until(() => user.model.turns[0])
    expect(first).toMatch(new RegExp(`${prompt}.* from Codex.*Finish the job`))
    const file = transcriptIn(first)
    reading.resolve(READ[agent](file))
    await until(() => pane.view.agent.message === 'I have read it')
    expect(user.model.turns.at(-1)).toContain('All work and no play')
    expect([readdirSync(user.project), statSync(file).mode & 0o777]).toEqual([[], 0o600])

    // Neither of these ends its turn at a usage limit.
    if (agent !== 'claude') {
      const plan = () => app.call('hand-over.plan', { conversation: pane.view.conversation, measures: false })
      expect((await plan()).limit).toBeNull()
      user.model.script({ error: 'You have used up your quota', status: 429, lasts: true, details: [DAILY_QUOTA] })
      expect(await app.tender('pane', 'send', pane.id, 'Go on')).toMatchObject({ code: 0 })
      await until(({ state, message } = pane.view.agent) => state === 'needs-you' || message?.includes('quota'))
      expect((await plan()).limit).toEqual({ resetsAt: null, isRetrying: agent === 'opencode' })
      if (agent === 'gemini') {
        await app.tender('pane', 'key', pane.id, '2')
        await until(() => !['needs-you', 'working'].includes(pane.view.agent.state))
      }
    }

    await (await app.restart({ swept: false })).transcripts.removeUnused()
    expect(existsSync(file)).toBe(true)
  },
)

test("Codex reads another agent's, where the command was run if its folder has gone, and mistakes are named", async () => {
  const model = await stubModel()
  const home = codexHome({ model })
  const { path } = recordedAccount('gemini')
  const id = /"sessionId":"([^"]+)/.exec(readFileSync(globSync(join(path, '**/*.jsonl'))[0], 'utf8'))[1]
  const variables = { ...home.env, TENDER_CODEX: currentCodex.executable, GEMINI_CLI_HOME: tempFolder() }
  recordedAccount('gemini', join(variables.GEMINI_CLI_HOME, '.gemini'))
  const app = await testApp({ folder: home.project, variables })
  const go = (...args) => app.tender('history', 'continue', ...args)
  expect(await go(id, '--agent', 'nobody')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no agent "nobody"'),
  })
  expect(await go(id, '--agent', 'codex', '--home', join(path, 'none'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a folder'),
  })
  expect(await go('ffff-none', '--agent', 'codex')).toMatchObject({ code: 1, stdout: '' })
  expect(app.workbench.panes).toEqual([])

  expect(await go(id, '--agent', 'codex')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('/project is gone'),
  })
  const file = transcriptIn(userTexts(await until(() => model.requests[0])).at(-1))
  expect(readFileSync(file, 'utf8')).toMatch(/Plant the apples[^]*Figs dried/)
})

test('a wedged home says that it cannot take the conversation yet, and opens no pane', async () => {
  const [home, other] = [codexHome(), codexHome({ conversations: 4 })]
  const [{ id }] = writeConversations(home.path, { count: 1, bytesEach: 1000, cwd: home.project, first: 100 })
  await wedge(other)
  const app = await testApp({ folder: home.project, variables: { ...home.env, TENDER_CODEX: currentCodex.executable } })
  expect(await app.tender('history', 'continue', id, '--agent', 'codex', '--home', other.path)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('still indexing'),
  })
  expect(app.workbench.panes).toEqual([])
})
