import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { keepAwake } from '../../src/main/app/keep-awake.ts'
import { awaitedByDefault } from '../../src/shared/quit.ts'
import { host, trackPidIn } from '../process/fixtures/real-processes.ts'
import { node, typed } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { sleepThrough } from './fixtures/clock.ts'
import { listeningAgent, promptsTo } from './fixtures/listening-agent.ts'
import { enter, shows, testApp } from './fixtures/test-app.ts'

/** Reports the first state, and each later one once a file of that name is there. */
const reporting = (first, ...later) =>
  `report('${first}'); ${later.map((state) => `waitFor('${state}'); report('${state}'); `).join('')}stay()`

async function awayApp() {
  const app = await testApp()
  const [left, heldUp] = [vi.fn(), vi.fn()]
  app.quit.on('leaving', left).on('held-up', heldUp)
  const answer = (choice, awaited?) =>
    app.call('quit.answer', { questionId: app.quit.state.questionId, choice, stopDetached: false, awaited })
  return {
    ...app,
    left,
    heldUp,
    answer,
    ask: async () => (await app.call('quit.request'), app.quit.state.atStake),
    letGo: (name) => writeFileSync(join(app.workspace.path, name), ''),
    waitsFor: (...costs) =>
      expect
        .poll(() => app.quit.state.awaited?.map(({ cost }) => cost), { timeout: 45_000 })
        .toEqual(costs.map((cost) => expect.stringContaining(cost))),
    async agent(source) {
      const pane = await app.open({
        kind: 'agent',
        agent: 'program',
        options: { name: 'Agent', command: node(source) },
      })
      await until(() => pane.view.agent.state === 'working')
      return pane
    },
  }
}

test('"Quit when done" outwaits an approval and a failure, and ends no work that was not shown', async () => {
  const app = await awayApp()
  const pane = await app.agent(reporting('working', 'blocked', 'error'))
  await app.tasks.launch(app.workspace, { name: 'watch', command: node('stay()') })
  await app.ask()
  await app.answer('keep-running')
  expect([app.quit.state, app.left.mock.calls.length, pane.state]).toEqual([{ kind: 'no' }, 1, 'running'])

  await app.ask()
  await app.answer('when-done')
  await app.answer('now')
  await app.quit.closeWindow()
  await app.waitsFor('working')
  expect([app.left.mock.calls.length, app.heldUp.mock.calls.length]).toEqual([3, 0])
  app.letGo('blocked')
  await app.waitsFor('waiting for you')
  await until(() => app.heldUp.mock.calls.length === 1)
  app.letGo('error')
  await app.waitsFor('has failed')

  await app.tasks.launch(app.workspace, { name: 'newer', command: node('stay()') })
  await app.workbench.closePane(pane)
  await app.waitsFor('You have not agreed to end that')
  await app.tasks.stop(app.workspace.id, 'newer')
  await until(() => app.exited.mock.calls.length > 0)
  expect(await app.run.records()).toEqual([])
})

test('it ends an agent in a shell once that is idle, waits for what is ticked, and for the user to leave', async () => {
  const app = await awayApp()
  const [build, shell] = [await app.shell(), await app.shell()]
  enter(build, typed("report('clear'); waitFor('built')"))
  await until(async () => (await build.process.jobs()).length > 0)
  const alone = await app.ask()
  expect(awaitedByDefault(alone)).toEqual([alone[0].id])
  enter(shell, typed(reporting('working', 'done')))
  await until(() => shell.view.agent.state === 'working')
  const ids = (await app.ask()).map(({ id }) => id)
  expect(awaitedByDefault(app.quit.state.atStake)).toEqual([ids[1]])

  await app.answer('when-done', ids)
  await app.answer('cancel')
  expect(app.quit.state).toEqual({ kind: 'no' })
  await app.ask()
  await app.answer('when-done', ids)
  app.letGo('done')
  await app.waitsFor('Its shell is running')
  expect(app.quit.state.awaited).toMatchObject([{ paneId: build.id, needsUser: false }])
  app.quit.noteUserPresent()
  app.letGo('built')
  expect(await until(() => app.quit.state.quitsAt)).toBeGreaterThan(Date.now())
  sleepThrough(60_000)
  await until(() => app.exited.mock.calls.length > 0)
})

test('an agent that could not start on its first prompt holds the quit up for the user', async () => {
  const app = await awayApp()
  const options = { name: 'Agent', command: [join(app.workspace.path, 'missing')] }
  const pane = await app.open({ kind: 'agent', agent: 'program', options }, { prompt: 'Plant the apples' })
  await until(() => pane.state === 'ended')
  const [{ id }] = await app.ask()
  await app.answer('when-done', [id])
  expect(app.quit.state.awaited).toMatchObject([{ paneId: pane.id, needsUser: true }])
})

test.runIf(isPosix)('so does a prompt that waits behind a dialog which no status tells of', async () => {
  const app = await awayApp()
  const pane = await app.open(listeningAgent("report('working'); console.log('Go on? [y/n]')"))
  await shows(pane, 'Go on?')
  const request = { workspaceId: app.workspace.id, subject: 'review', to: { paneId: pane.id }, text: 'More' }
  const sending = app.call('prompt.send', request)
  await until(() => app.prompts.pending[0]?.wait?.kind === 'dialog')
  await app.ask()
  await app.answer('when-done')
  const { awaited } = app.quit.state
  await app.call('prompt.cancel', { workspaceId: app.workspace.id, subject: 'review' })
  await sending
  expect(awaited).toMatchObject([{ cost: expect.stringContaining('answer the dialog'), needsUser: true }])
})

test.runIf(isPosix)('so does an agent in a shell that dies in its turn', async () => {
  const app = await awayApp()
  const shell = await app.shell()
  enter(shell, typed("report('working'); waitFor('die'); process.kill(process.pid, 'SIGKILL')"))
  await until(() => shell.view.agent.state === 'working')
  await app.ask()
  await app.answer('when-done')
  app.letGo('die')
  await until(() => app.heldUp.mock.calls.length + app.exited.mock.calls.length > 0)
  expect(app.quit.state.awaited).toMatchObject([{ paneId: shell.id, needsUser: true }])
})

test.runIf(isPosix)('consent to stop detached processes does not cover one that began during the wait', async () => {
  const app = await awayApp()
  const detached = async (name) => {
    const { pid } = await trackPidIn(join(app.workspace.path, name))
    await until(async () => (await app.leftovers.refresh(), app.leftovers.current.some((one) => one.pid === pid)))
    return pid
  }
  await app.agent(
    "detach('shown'); report('working'); waitFor('more'); detach('newer'); waitFor('done'); report('done'); stay()",
  )
  const shown = await detached('shown')
  await app.ask()
  await app.call('quit.answer', { questionId: app.quit.state.questionId, choice: 'when-done', stopDetached: true })
  app.letGo('more')
  const newer = await detached('newer')
  app.letGo('done')
  await until(() => app.exited.mock.calls.length > 0)
  expect([(await host.probe(shown)).kind === 'running', (await host.probe(newer)).kind]).toEqual([false, 'running'])
})

test('the machine is kept awake while an agent works, unless that is turned off', async () => {
  const app = await awayApp()
  let locks = 0
  keepAwake(app, { add() {} }, () => (locks++, () => locks--))
  expect(locks).toBe(0)
  const pane = await app.agent(reporting('working', 'blocked'))
  expect(locks).toBe(1)
  for (const keepAwake of [false, true]) {
    await app.call('app.save-settings', { ...app.preferences.settings, keepAwake })
    expect(locks).toBe(Number(keepAwake))
  }
  app.letGo('blocked')
  await until(() => pane.view.agent.state === 'needs-you')
  expect(locks).toBe(0)
})

test.runIf(isPosix)('cut turns are continued once each, after any dialog, and the others say why not', async () => {
  const first = await testApp()
  const open = async (whenResumed, resumeArguments) => {
    const spec = listeningAgent(`report(process.argv.includes('again') ? '${whenResumed}' : 'working')`)
    const pane = await first.open({ ...spec, options: { ...spec.options, resumeArguments } })
    await until(() => pane.view.agent.state === 'working')
    return pane.id
  }
  const [, asking, anew] = [await open('idle', ['again']), await open('blocked', ['again']), await open('', [])]
  const app = await first.restart({ swept: false })
  const lock = vi.fn(() => () => {})
  keepAwake(app, { add() {} }, lock)
  await Promise.all([app.call('interrupted.continue-turns'), app.call('interrupted.continue-turns')])
  expect(lock).toHaveBeenCalled()
  app.workbench.startPanes()
  await expect
    .poll(() => app.continuations.current, { timeout: 45_000 })
    .toMatchObject([
      { paneId: asking, step: { wait: { kind: 'dialog' } } },
      { paneId: anew, step: { problem: expect.stringContaining('has not resumed') } },
    ])
  expect(promptsTo(app)).toEqual(['Go on where this was cut off.'])
  await app.call('quit.request')
  expect(app.quit.state.atStake.find(({ paneId }) => paneId === asking).cost).toContain('still on its way')

  app.workbench.pane(asking).write('y', true)
  await until(() => app.interruptions.current.turns.length === 1)
  expect([promptsTo(app).length, app.interruptions.current.turns[0].paneId]).toEqual([2, anew])
  await app.call('interrupted.dismiss')
  expect(app.continuations.current).toEqual([])
})
