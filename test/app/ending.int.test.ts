// Every way of ending a pane, in every state.
import { appendFileSync, existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { IDLE, node, typed } from '../support/programs.ts'
import { isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'
import { enter, PROMPT, shows, testApp } from './fixtures/test-app.ts'
import { appInWorktree } from './fixtures/worktree-app.ts'

const report = (state) => `report('${state}')`
const staying = (source) => `${source}; console.log('is up'); stay()`

async function agent(app, source) {
  const options = { name: 'Agent', command: node(staying(source)) }
  const pane = await app.open({ kind: 'agent', agent: 'program', options })
  await shows(pane, 'is up')
  await pane.screen.settled()
  return pane
}

async function job(app, source) {
  const pane = await app.shell()
  enter(pane, typed(staying(source)))
  await shows(pane, 'is up')
  await pane.screen.settled()
  return pane
}

async function command(app, words, state) {
  const pane = await app.command(words)
  await until(() => pane.state === state)
  return pane
}

async function backgroundJob(app) {
  const pane = await app.shell()
  enter(pane, `${typed(staying(''))} &`)
  await shows(pane, 'is up')
  return pane
}

async function suspendedJob(app) {
  const pane = await job(app, '')
  pane.write('\x1a', false)
  await shows(pane, /stopped|suspended/i)
  return pane
}

const STATES = [
  ['an agent at work', (app) => agent(app, report('working')), 'is working'],
  ['an agent that waits', (app) => agent(app, report('blocked')), 'is waiting for you'],
  ['an agent that says nothing', (app) => agent(app, ''), 'cannot tell'],
  ['an idle agent', (app) => agent(app, report('idle')), null],
  ['an agent that is done', (app) => agent(app, report('done')), null],
  ['an agent that has failed', (app) => agent(app, report('error')), null],
  [
    'an agent that has only sent a notification',
    (app) => agent(app, String.raw`print('\x1b]9;Step one\x07')`),
    'cannot tell',
  ],
  ['an idle agent in a shell', (app) => job(app, report('idle:app=opencode')), 'is running node'],
  ['a shell with a job', (app) => job(app, ''), 'is running node'],
  ...(isPosix
    ? [
        ['a shell with a job in the background', backgroundJob, 'is running node'],
        ['a shell with a suspended job', suspendedJob, 'Suspended in its shell: node'],
      ]
    : []),
  ['a shell at its prompt', (app) => app.shell(), null],
  ['a running command', (app) => command(app, IDLE, 'running'), 'still running'],
  ['a command that has ended', (app) => command(app, node(''), 'ended'), null],
]

/** Each gives what it was told instead of ending the pane, or null once it has. */
const WAYS = {
  async 'the window closes'(app, { id }) {
    const [stake] = await app.call('pane.end', { how: 'close', paneIds: [id], agreed: [] })
    expect(Boolean(app.workbench.pane(id))).toBe(Boolean(stake))
    return stake?.cost ?? null
  },
  async 'the window restarts'(app, pane) {
    const [stake] = await app.call('pane.end', { how: 'restart', paneIds: [pane.id], agreed: [] })
    expect(pane.state === 'starting').toBe(!stake)
    return stake?.cost ?? null
  },
  async 'tender pane close closes'(app, { id }) {
    const { code, stderr } = await app.tender('pane', 'close', id)
    expect(Boolean(app.workbench.pane(id))).toBe(code === 1)
    return stderr || null
  },
  async 'a quit ends'(app) {
    await app.call('quit.request')
    return app.quit.state.kind === 'quitting' ? null : app.quit.state.atStake[0].cost
  },
  async 'the window removes'(app) {
    const choices = { workspaceId: app.workspace.id, consent: null, deleteBranch: false, keepFolder: false }
    const { reasons } = await app.call('workspace.remove', { ...choices, agreed: [] })
    expect(existsSync(app.workspace.path)).toBe(Boolean(reasons))
    return reasons?.[0].atStake[0].cost ?? null
  },
  async 'tender worktree remove removes'(app) {
    const { code, stderr } = await app.tender('worktree', 'remove', app.workspace.name)
    expect(existsSync(app.workspace.path)).toBe(code === 1)
    return stderr || null
  },
}

test.each(STATES.filter(([, , cost]) => cost))('no way ends %s unasked', async (_, open, cost) => {
  const app = await appInWorktree()
  const pane = await open(app)
  for (const [way, end] of Object.entries(WAYS)) {
    expect(await end(app, pane), way).toContain(cost)
    expect(pane.state, way).toBe('running')
  }
})

for (const [way, end] of Object.entries(WAYS)) {
  test.each(STATES.filter(([, , cost]) => !cost))(`${way} %s with no question`, async (_, open) => {
    const app = await (way.includes('removes') ? appInWorktree() : testApp())
    expect(await end(app, await open(app))).toBeNull()
  })
}

test('a first prompt that a failed start has not used is asked about, except by a restart, which keeps it', async () => {
  const app = await appInWorktree()
  const options = { name: 'Agent', command: ['no-such-agent'] }
  const pane = await app.open({ kind: 'agent', agent: 'program', options }, { prompt: 'A long prompt' })
  for (const [way, end] of Object.entries(WAYS)) {
    await until(() => pane.state === 'ended')
    expect(await end(app, pane), way).toEqual(way.includes('restarts') ? null : expect.stringContaining('first prompt'))
  }
})

test('closing a tab closes none of its panes until each that is busy has been shown', async () => {
  const app = await testApp()
  const panes = [await app.shell(), await agent(app, report('working')), await app.shell()]
  const close = (agreed) => app.call('pane.end', { how: 'close', paneIds: panes.map(({ id }) => id), agreed })
  const shown = await close([])
  expect(shown).toMatchObject([{ name: 'Agent', workspaceName: app.workspace.name, cost: 'Its agent is working.' }])
  enter(panes[2], typed('stay()'))
  await until(() => panes[2].process.foregroundJob())
  const more = await close(shown.map(({ id }) => id))
  expect([more.length, app.workbench.panes.length]).toEqual([2, 3])
  expect([await close(more.map(({ id }) => id)), app.workbench.panes]).toEqual([[], []])
})

test('a quit names running tasks, and asks again about work that began after the question', async () => {
  const app = await testApp()
  await app.tasks.launch(app.workspace, { name: 'web', command: IDLE })
  await app.call('quit.request')
  const agree = () =>
    app.call('quit.answer', { questionId: app.quit.state.questionId, choice: 'now', stopDetached: false })
  expect(app.quit.state.atStake).toMatchObject([{ name: 'web' }])
  await agent(app, report('working'))
  await agree()
  expect(app.quit.state.atStake).toMatchObject([{ name: 'Agent' }, { name: 'web' }])
  await agree()
  expect(app.quit.state.kind).toBe('quitting')
})

test('consent to end one turn does not cover the next, in the same pane', async () => {
  const app = await appInWorktree()
  const turns = `report('working'); console.log('is up'); waitFor('next'); report('done'); report('working'); print('again')`
  const pane = await agent(app, turns)
  const workspaceId = app.workspace.id
  const ask = () => app.call('workspace.ask-to-remove', { workspaceId, keepFolder: true })
  const remove = (agreed) =>
    app.call('workspace.remove', { workspaceId, agreed, consent: null, deleteBranch: false, keepFolder: true })
  const agreed = (await ask()).atStake.map(({ id }) => id)
  await app.call('quit.request')

  writeFileSync(join(app.workspace.path, 'next'), '')
  await shows(pane, 'again')
  await pane.screen.settled()
  expect(await app.call('pane.end', { how: 'close', paneIds: [pane.id], agreed })).toHaveLength(1)
  await app.call('quit.answer', { questionId: app.quit.state.questionId, choice: 'now', stopDetached: false })
  const { reasons } = await remove(agreed)
  expect([app.quit.state.kind, pane.state, reasons]).toMatchObject(['asking', 'running', [{ isNewer: true }]])
  expect(await remove(reasons[0].atStake.map(({ id }) => id))).toEqual({ kind: 'removed' })
})

test('a turn that the agent has yet to report is not ended by a close that follows its prompt at once', async () => {
  const app = await testApp()
  const slowly = `report('idle'); console.log('is up'); readLine(); setTimeout(() => report('working'), 500)`
  const pane = await agent(app, slowly)
  enter(pane, 'Go')
  expect(await WAYS['the window closes'](app, pane)).toBe('Its agent is working.')
})

test('an agent that is idle before it has begun on its first prompt is asked about', async () => {
  const app = await testApp()
  const options = { name: 'Agent', command: node(staying(report('idle'))) }
  const pane = await app.open({ kind: 'agent', agent: 'program', options }, { prompt: 'A long prompt' })
  await until(() => pane.view.agent.exact)
  expect(await WAYS['the window restarts'](app, pane)).toContain('first prompt')
})

test.runIf(isPosix)("a helper that a shell's profile keeps running is no job", async () => {
  const app = await testApp()
  for (const name of ['.bashrc', '.zshrc']) appendFileSync(join(app.env.HOME, name), `(${typed('stay()')} &)\n`)
  const pane = await app.shell()
  await app.tender('pane', 'send', pane.id, 'echo "one$((1))"')
  await shows(pane, `one1\n${PROMPT}`)
  expect((await pane.process.child.survey()).owned).toHaveLength(2)
  expect(await WAYS['the window closes'](app, pane)).toBe(null)
})

test('tender worktree remove names a running task, and --discard ends it and a turn', async () => {
  const app = await appInWorktree()
  await app.tasks.launch(app.workspace, { name: 'web', command: IDLE })
  await agent(app, report('working'))
  const { stderr } = await app.tender('worktree', 'remove', 'work')
  expect(stderr).toMatch(/Agent, in work. Its agent is working.\nweb, in work. This task is running.\nAdd --discard/)
  expect(await app.tender('worktree', 'remove', 'work', '--discard')).toMatchObject({ code: 0 })
  expect([app.workbench.panes, app.tasks.list()]).toEqual([[], []])
})

test.runIf(isPosix)('tender worktree remove is not kept back by itself, but by another job of its shell', async () => {
  const app = await appInWorktree()
  const pane = await suspendedJob(app)
  enter(pane, 'tender worktree remove work | cat')
  await shows(pane, /Suspended in its shell: node.\nAdd --discard.*\nready>/)
  enter(pane, 'kill -KILL %1')
  await until(async () => (await pane.process.child.survey()).owned.length === 1)
  enter(pane, 'tender worktree remove work | cat')
  await until(() => !existsSync(app.workspace.path) && app.workbench.panes.length === 0)
})

test('a closed pane comes back in its split, folder and name, with its scrollback marked as past', async () => {
  const app = await testApp()
  const first = await app.shell()
  const pane = await app.open(
    { kind: 'shell' },
    { name: 'Mine', split: { besidePaneId: first.id, direction: 'column' } },
  )
  enter(pane, 'mkdir sub; cd sub; echo "Proceed$((1))?"')
  await shows(pane, `Proceed1?\n${PROMPT}`)
  const command = await app.command(node("console.log('ran')"))
  await until(() => command.state === 'ended')
  await app.call('pane.end', { how: 'close', paneIds: [pane.id, command.id], agreed: [] })
  await Promise.all([app.call('pane.reopen'), app.call('pane.reopen'), app.call('pane.reopen')])

  const back = app.workbench.pane(pane.id)
  enter(back, typed("console.log('in', process.cwd())"))
  // Windows does not tell which folder a shell is in.
  const where = `in ${join(app.workspace.path, isPosix ? 'sub' : '')}\n`
  expect((await shows(back, where)).split(where)[0]).toMatch(/Proceed1\?\n.*Nothing above is still running/s)
  const looks = /\x1b\[([0-9;]*)m[^\x1b]*Proceed1\?/.exec((await back.screen.follow({ position: 0 })).updates[1])[1]
  expect(looks.split(';')).toContain('2')
  expect([back.view.title, app.workbench.arrangement.workspaces[0].tabs[0].layout.direction]).toEqual([
    'Mine',
    'column',
  ])
  expect([app.workbench.pane(command.id).state, app.workbench.closed.isEmpty]).toEqual(['dormant', true])
  await shows((await app.restart()).workbench.pane(command.id), 'ran')
})

test('the next run names the turns and tasks that were cut short, once, and starts the tasks again', async () => {
  const first = await testApp()
  const { id } = await agent(
    first,
    `if (!fs.existsSync('asked')) report('working'), report('blocked'); fs.writeFileSync('asked', '')`,
  )
  await agent(first, report('done'))
  for (const name of ['web', 'stopped']) await first.tasks.launch(first.workspace, { name, command: IDLE })
  await first.tasks.stop(first.workspace.id, 'stopped')

  const app = await first.restart()
  await app.tasks.refresh(app.workspace.id)
  expect(app.interruptions.current).toEqual({
    turns: [{ paneId: id, name: 'Agent' }],
    tasks: [{ workspaceId: app.workspace.id, name: 'web' }],
  })
  await Promise.all([app.call('interrupted.restart-tasks'), app.call('interrupted.restart-tasks')])
  expect(app.tasks.list().map(({ lifecycle }) => lifecycle)).toEqual(['running', 'exited'])
  expect([app.interruptions.current.tasks, app.messages.current]).toEqual([[], []])

  await app.tasks.stop(app.workspace.id, 'web')
  expect((await app.restart()).interruptions.current).toEqual({ turns: [], tasks: [] })
})
