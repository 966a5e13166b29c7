import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { host, trackPidIn } from '../test/process/fixtures/real-processes.ts'
import { codexHome } from '../test/support/codex-home.ts'
import { ageLease, backfillRow, threadCount } from '../test/support/codex-index.ts'
import { currentCodex } from '../test/support/codex-versions.ts'
import { typed } from '../test/support/programs.ts'
import { watchedCodex } from '../test/support/recovery.ts'
import { STUB_ANSWER, stubModel } from '../test/support/stub-model.ts'
import { isPosix } from '../test/support/systems.ts'
import { tempFolder } from '../test/support/temp-folder.ts'
import { tender, tenderEnv } from '../test/support/tender.ts'
import { obstructIndexing, wedge } from '../test/support/wedge.ts'
import { launchApp, thenPrompt } from './support/app.ts'
import { appOnNewHome } from './support/new-home.ts'
import { checkScreen } from './support/screens.ts'
import { expect, SLOW, test } from './support/test.ts'

const isAlive = async (pid) => (await host.probe(pid)).kind === 'running'
const choose = (app, name) => app.page.getByRole('dialog').getByRole('button', { name }).click({ noWaitAfter: true })

test('a server that a real Codex tool call starts outlives its pane, is listed with its port, and stops when asked', async () => {
  test.skip(!isPosix, 'Windows has no sessions.')
  const model = await stubModel()
  const config = 'sandbox_mode = "danger-full-access"\napproval_policy = "never"\n'
  const app = await appOnNewHome({ model, config })
  const server = `require('net').createServer().listen(0, '127.0.0.1', function () { console.log(process.pid + ' ' + this.address().port) })`
  writeFileSync(join(app.home.project, 'server.cjs'), server)
  // Codex ends a command's process group with it, so the server gets a group of its own in the tool's session.
  model.script({ shell: 'set -m; nohup node server.cjs > started 2>&1 & until [ -s started ]; do sleep 0.05; done' })
  const codex = await app.newCodex()
  await codex.prompt('Start the server')
  await codex.shows(STUB_ANSWER)
  const [pid, port] = readFileSync(join(app.home.project, 'started'), 'utf8').trim().split(' ').map(Number)
  await expect(app.page.getByTitle(`(process ${pid}, on 127.0.0.1:${port})`)).toContainText(`:${port}`)
  await app.command('Close Pane')
  await expect(app.page.getByTestId('pane')).toHaveCount(0)

  const shell = await app.newShell()
  await shell.run(typed("detach('sleeper')"))
  const { pid: sleeper } = await trackPidIn(join(app.home.project, 'sleeper'))
  const stop = app.page.getByRole('button', { name: `Stop sleep, process ${sleeper}` })
  await stop.click()
  await expect(stop).toHaveCount(0)
  expect([await isAlive(sleeper), await isAlive(pid)]).toEqual([false, true])

  await app.closeWindow()
  await expect(app.page.getByRole('dialog')).toContainText(`127.0.0.1:${port}`)
  await app.page.getByLabel('Stop the detached processes too').check()
  await choose(app, 'Quit now')
  await app.exited
  expect(await isAlive(pid)).toBe(false)
})

test('quitting asks while an agent is working', async () => {
  const app = await appOnNewHome()
  const pane = await app.newShell()
  await pane.run(
    typed("console.log('shell ' + process.ppid + '.'); report('working'); process.stdin.pipe(process.stdout)"),
  )
  await expect(app.page.locator('[data-agent-state=working]').first()).toBeVisible()
  await app.press('quit')
  await expect(app.page.getByRole('dialog')).toContainText('Its agent is working')
  await choose(app, 'Cancel')
  await pane.run('alive')
  await pane.shows('alive\nalive')
  const shell = Number(/shell (\d+)\./.exec(await pane.text())[1])

  await app.closeWindow()
  await choose(app, 'Quit now')
  expect(await app.exited).toEqual({ code: 0, signal: null })
  expect(await isAlive(shell)).toBe(false)
})

test('the question lies over an open form, which keeps what was typed', SLOW, async () => {
  const app = await appOnNewHome()
  await (await app.newShell()).run(typed("report('working'); stay()"))
  await expect(app.page.locator('[data-agent-state=working]').first()).toBeVisible()
  await app.command('Start Task')
  const name = app.page.getByRole('dialog').getByLabel('Name')
  await name.fill('half typed')
  await app.closeWindow()
  const question = app.page.getByRole('dialog', { name: 'Quit Tender?' })
  await expect(question.getByRole('button', { name: 'Cancel' })).toBeFocused()
  await checkScreen(app, 'quit-over-form')
  await app.page.keyboard.press('Escape')
  await expect(question).toBeHidden()
  await expect(name).toHaveValue('half typed')
})

test("the system's box asks while the page is stopped, and goes once the page asks, or at a signal", SLOW, async () => {
  const app = await appOnNewHome()
  await (await app.newShell()).run(typed("report('working'); stay()"))
  await expect(app.page.locator('[data-agent-state=working]').first()).toBeVisible()
  await app.electron.evaluate(({ dialog }) => {
    const { showMessageBox } = dialog
    globalThis.boxes = 0
    dialog.showMessageBox = (...args) => (globalThis.boxes++, showMessageBox(...args).finally(() => globalThis.boxes--))
  })
  const boxes = () => app.electron.evaluate(() => globalThis.boxes)
  const cdp = await app.page.context().newCDPSession(app.page)
  await cdp.send('Debugger.enable')
  const askWhileStopped = async () => {
    await cdp.send('Debugger.pause')
    await app.closeWindow()
    await expect.poll(boxes).toBe(1)
  }

  await askWhileStopped()
  await cdp.send('Debugger.resume')
  await expect.poll(boxes).toBe(0)
  await choose(app, 'Cancel')

  await askWhileStopped()
  expect(await app.terminate()).toEqual({ code: null, signal: 'SIGTERM' })
})

test('during indexing, "Quit now" joins the claimant and releases the lock, and "Finish indexing" waits for it', async () => {
  const home = codexHome({ conversations: 4 })
  await wedge(home, { leaseSecondsLeft: 0 })
  const [pidFile, go] = ['pid', 'go'].map((name) => join(tempFolder(), name))
  const held = watchedCodex(
    currentCodex,
    `if (args.join() === 'app-server') notePid(${JSON.stringify(pidFile)}), waitFor(${JSON.stringify(go)})`,
  )
  const env = tenderEnv(home, { TENDER_CODEX: held.executable })
  const launchAndAsk = async (starts) => {
    const app = await launchApp(env)
    await expect.poll(() => held.startsOnIndex()).toHaveLength(starts)
    await app.closeWindow()
    return app
  }

  const hasty = await launchAndAsk(1)
  await choose(hasty, 'Quit now')
  await hasty.exited
  expect(await isAlive(Number(readFileSync(pidFile, 'utf8')))).toBe(false)
  expect(JSON.parse((await tender(['status', '--json'], env)).stdout)).toMatchObject({
    state: 'stale',
    supervisor: null,
  })

  const patient = await launchAndAsk(2)
  await choose(patient, 'Finish indexing, then quit')
  await expect(patient.page.getByRole('heading', { name: 'Tender quits when indexing is done' })).toBeVisible()
  writeFileSync(go, '')
  expect(await patient.exited).toEqual({ code: 0, signal: null })
  expect([backfillRow(home).status, threadCount(home)]).toEqual(['complete', 4])
})

test('"Finish indexing" does not quit when Codex dies, says so, and quits once the index is ready', SLOW, async () => {
  const home = codexHome({ conversations: 4 })
  await wedge(home, { leaseSecondsLeft: 0 })
  const clear = obstructIndexing(home, 2)
  const pidFile = join(tempFolder(), 'pid')
  const { executable } = watchedCodex(
    currentCodex,
    `if (args.join() === 'app-server') notePid(${JSON.stringify(pidFile)})`,
  )
  const app = await launchApp(tenderEnv(home, { TENDER_CODEX: executable }))
  await expect.poll(() => backfillRow(home).updated_at).toBeGreaterThan(Date.now() / 1000 - 600)
  await app.closeWindow()
  await choose(app, 'Finish indexing, then quit')
  await expect(app.page.getByRole('heading', { name: 'Tender quits when indexing is done' })).toBeVisible()

  process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGKILL')
  await expect(app.page.getByRole('dialog')).toContainText(/Tender has not quit.*resumes by itself in 1\d:/)
  clear()
  ageLease(home, 0)
  expect(await app.exited).toEqual({ code: 0, signal: null })
  expect([backfillRow(home).status, threadCount(home)]).toEqual(['complete', 4])
})

test('an agent that was killed in a shell stops counting as working at the next command', async () => {
  const app = await appOnNewHome()
  const pane = await app.newShell()
  await pane.run(typed("report('working'); console.log('dying'); process.kill(process.pid, 'SIGKILL')"))
  await expect(app.page.locator('[data-agent-state=working]').first()).toBeVisible()
  await pane.shows(thenPrompt(/dying[^]*/))
  await pane.run('cd .')
  await expect(app.page.locator('[data-agent-state=working]')).toHaveCount(0)
})
