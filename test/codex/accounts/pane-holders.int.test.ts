import { once } from 'node:events'
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { withPipes } from '../../../src/main/process/spawners.ts'
import { codexCardIn } from '../../../src/shared/codex/panes.ts'
import { enter, shows, testApp } from '../../app/fixtures/test-app.ts'
import { start } from '../../support/child.ts'
import { codexHome } from '../../support/codex-home.ts'
import { currentCodex } from '../../support/codex-versions.ts'
import { node } from '../../support/programs.ts'
import { STUB_ANSWER, stubModel } from '../../support/stub-model.ts'
import { isPosix } from '../../support/systems.ts'
import { until } from '../../support/until.ts'
import { makeReady } from '../../support/wedge.ts'
import { runAsUser } from '../doctor/fixtures/faults.ts'

/** The app on a moved home, whose remedy is to set the index aside. */
async function appOnMovedHome() {
  const model = await stubModel()
  const home = codexHome({ conversations: 1, model })
  await makeReady(home)
  const env = { ...home.env, CODEX_HOME: `${home.path} moved`, TENDER_CODEX: currentCodex.executable }
  renameSync(home.path, env.CODEX_HOME)
  const app = await testApp({ folder: home.project, variables: env })
  const finding = async () => {
    await app.call('home.check', { homeId: 'system' })
    return app.checks.views[0].findings.find(({ id }) => id === 'stale-paths')
  }
  const stop = (pane, agreed = []) =>
    app.call('finding.stop-panes', {
      key: app.checks.views[0].key,
      findingId: 'stale-paths',
      paneIds: [pane.id],
      agreed,
    })
  return { app, model, home, env, finding, stop }
}

// Windows has no listing of open files.
test.runIf(isPosix)('a remedy names the pane in its way, stops it with consent, and starts it afterwards', async () => {
  const { app, model, home, finding, stop } = await appOnMovedHome()
  await app.homes.get('system').supervise()
  await finding()
  const pane = await app.open(app.agents.specOf('codex'), { prompt: 'Hello', name: 'Reviewer' })
  await until(() => pane.view.agent.state === 'done' && pane.saved.resume?.length === 36)
  const conversation = pane.saved.resume
  const name = { key: app.checks.views[0].key, findingId: 'stale-paths', workspaceId: null }
  await expect(app.call('finding.type-command', name)).rejects.toThrow('First quit codex in the pane "Reviewer')
  for (const command of ['doctor', 'recover']) {
    const { stdout, stderr } = await app.tender(command)
    expect(stdout + stderr).toContain(`in the Tender pane "Reviewer" (${pane.id.slice(0, 8)})`)
  }
  pane.rename('Parser')
  expect((await finding()).advice).toMatch(/First quit codex in the pane "Parser[^"]*", which has/)

  model.script(new Promise(() => {}))
  await app.tender('pane', 'send', pane.id, 'Think')
  await until(() => pane.view.agent.state === 'working')
  const atStake = await stop(pane)
  expect([atStake.length, pane.state]).toEqual([1, 'running'])
  expect(await stop(pane, [atStake[0].id])).toEqual([])
  await until(() => codexCardIn(pane.view.phase)?.kind === 'stopped-for-remedy')
  const { remedy, command } = await finding()
  expect([remedy.holders, codexCardIn(pane.view.phase)?.kind, pane.view.agent.state]).toEqual([
    [],
    'stopped-for-remedy',
    null,
  ])

  await runAsUser(home, command)
  await until(() => pane.state === 'running')
  await shows(pane, STUB_ANSWER)
  expect(pane.saved.resume).toBe(conversation)
})

test.runIf(isPosix)('a shell is named and never stopped, and a Codex outside Tender keeps its PID', async () => {
  const { app, env, finding, stop } = await appOnMovedHome()
  await app.homes.get('system').supervise()
  const outside = start(currentCodex.binary, ['app-server'], { env, stdio: 'pipe' })
  const shell = await app.shell()
  enter(shell, '"$TENDER_CODEX" app-server')
  const { advice } = await until(async () => {
    const found = await finding()
    const names = found.remedy.holders.map(({ pid, pane }) => pane?.id ?? pid)
    return names.includes(shell.id) && names.includes(outside.process.pid) && found
  })
  expect(advice).toContain(`(PID ${outside.process.pid})`)
  const { process } = shell
  expect([await stop(shell), shell.process]).toEqual([[], process])
})

test.runIf(isPosix)("a remedy does not tell the user to quit a short call of Tender's own", async () => {
  const { app, env, finding } = await appOnMovedHome()
  const [file, ...args] = node("fs.openSync(args[0]); print('open'); stay()", join(env.CODEX_HOME, 'state_5.sqlite'))
  const call = { host: app.run.hosts.local, command: { file, args, cwd: env.CODEX_HOME, env }, role: 'call' }
  const { process } = await app.run.children.start({ ...call, subject: 'account', label: 'A call' }, withPipes())
  await once(process.stdout, 'data')
  expect((await finding()).remedy.holders).toEqual([])
})
