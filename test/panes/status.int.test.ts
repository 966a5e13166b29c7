import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { enter, shows, testApp } from '../app/fixtures/test-app.ts'
import { node } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { until } from '../support/until.ts'

const profile = (code) => ({ kind: 'agent', agent: 'program', options: { name: 'Mine', command: node(code) } })
const listed = async (app) => JSON.parse((await app.tender('pane', 'list', '--json')).stdout)
const stateOf = (pane, state) => until(() => pane.view.agent.state === state)

function noteAttention(app) {
  const states = []
  app.workbench.on('attention', (pane) => states.push(pane.view.agent.state))
  return states
}

test('Done and Failed come back with their time and words after a quit or a kill, and a replay is no news', async () => {
  // At its second start it does what agents do at a resume: it spins, and says again how its last turn ended.
  const agent = (state) =>
    profile(String.raw`const isResumed = fs.existsSync('${state}')
      fs.writeFileSync('${state}', '')
      if (isResumed) print('\x1b]0;\u280b\x07\x1b]0;idle\x07'); else report('working')
      print('\x1b]9;Words of ${state}\x07'); report('${state}'); report('idle')
      console.log(isResumed ? 'replayed' : 'first'); readLine(); report('working'); report('done'); stay()`)
  const first = await testApp()
  const began = Date.now()
  const [done, failed] = [await first.open(agent('done')), await first.open(agent('error'))]
  await Promise.all([shows(done, 'first'), shows(failed, 'first')])
  await stateOf(failed, 'failed')
  // The user looks at the second, and never at the first.
  for (const isFocused of [true, false]) first.workbench.setWindowFocused(isFocused)
  const before = await listed(first)
  expect(before).toMatchObject([{ status: 'done', message: 'Words of done' }, { status: 'failed' }])
  expect(Date.parse(before[0].since)).toBeGreaterThanOrEqual(began)

  // A kill leaves the file as it is now.
  const [file, killed] = [join(first.run.dataFolder, 'workbench.json'), tempFolder('d')]
  await until(() => /"unseen": true.*"unseen": false/s.test(readFileSync(file, 'utf8')))
  cpSync(file, join(killed, 'workbench.json'))
  let app = first
  for (const options of [{}, { dataFolder: killed }]) {
    app = await app.restart({ ...options, swept: false })
    const attention = noteAttention(app)
    const states = new Set()
    for (const pane of app.workbench.panes) pane.on('change', () => states.add(pane.view.agent.state))
    app.workbench.startPanes()
    await Promise.all(app.workbench.panes.map((pane) => shows(pane, 'replayed')))
    expect(await listed(app)).toEqual(before)
    expect(app.workbench.panes.map(({ unseen }) => unseen)).toEqual([true, false])
    expect([attention, states]).toEqual([[], new Set(['done', 'failed'])])
  }

  const [pane, attention] = [app.workbench.pane(done.id), noteAttention(app)]
  pane.write('x', true)
  expect(pane.view).toMatchObject({ agent: { state: null }, since: null, unseen: false, lastMessage: 'Words of done' })
  enter(pane, '')
  await stateOf(pane, 'done')
  expect([attention, pane.view.since > Date.parse(before[0].since)]).toEqual([['done'], true])
})

test("a question that nobody signals is Needs you until it is answered, and a command's is not", async () => {
  const asks = String.raw`print('A new version is out. Update now? [y/N] '); readLine(); console.log('ready'); stay()`
  const app = await testApp()
  const attention = noteAttention(app)
  const command = await app.command(node(asks))
  await shows(command, '[y/N]')
  const pane = await app.open(profile(asks))
  await stateOf(pane, 'needs-you')
  expect([pane.view.agent.message, command.view.agent.state]).toEqual(['A new version is out. Update now? [y/N]', null])
  await app.tender('pane', 'key', pane.id, 'n', 'enter')
  await stateOf(pane, null)
  expect(attention).toEqual(['needs-you'])
})

test.runIf(isPosix)('less, ringing at the end of a file, is no alarm whatever the key', async () => {
  const app = await testApp()
  writeFileSync(join(app.workspace.path, 'short.txt'), 'the only line\n')
  const pane = await app.shell()
  const attention = noteAttention(app)
  let bells = 0
  pane.screen.on('signal', ({ type }) => (bells += Number(type === 'bell')))
  // git starts it with -X, on the normal screen.
  enter(pane, 'less -X short.txt')
  await shows(pane, '(END)')
  // less rings at most once a second, so a key is pressed until it does.
  for (const key of ['\r', ' ']) {
    const before = bells
    await until(() => bells > before || pane.write(key, true))
  }
  expect(attention).toEqual([])
})

test('a wait on several panes names the first to get there, and fails only once none can', async () => {
  const app = await testApp()
  const [ended, idle, asking] = await Promise.all(
    ['process.exit(3)', 'readLine()', "readLine(); report('blocked'); stay()"].map((code) => app.command(node(code))),
  )
  await stateOf(ended, 'failed')
  const wait = (...args) => app.tender('pane', 'wait', ...args)
  const listeners = asking.listenerCount('change')
  const waiting = wait(ended.id, idle.id, asking.id.slice(0, 8), '--for', 'needs-you')
  await until(() => asking.listenerCount('change') > listeners && asking.process)
  enter(asking, '')
  expect(await waiting).toMatchObject({ code: 0, stdout: `${asking.id} needs-you\n` })
  expect(await wait(idle.id, 'zz', '--for', 'done')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no pane zz'),
  })
  enter(idle, '')
  expect(await wait(ended.id, idle.id, '--for', 'working')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('All the programs have ended'),
  })
})
