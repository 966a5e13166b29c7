import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import * as z from 'zod'
import { nextState } from '../../src/main/panes/pane-life.ts'
import { untilState } from '../../src/main/panes/waiting.ts'
import { bracketed, PASTE_END } from '../../src/shared/terminal/paste.ts'
import { enter, PROMPT, shows, testApp } from '../app/fixtures/test-app.ts'
import { isAlive } from '../process/fixtures/real-processes.ts'
import { bash, node, typed } from '../support/programs.ts'
import { isLinux, isPosix } from '../support/systems.ts'
import { until } from '../support/until.ts'

const PASTE = `${'x'.repeat(99)}\r`.repeat(1000)

function commandOf(source, cwd) {
  const [file, ...args] = node(source)
  return { file, args, cwd, env: process.env }
}

test('keys typed before the program has started reach it, whole and in order', async () => {
  const app = await testApp()
  const pane = await app.open({ kind: 'shell' })
  expect(pane.state).toBe('starting')
  for (const key of 'echo no$((1))hup\r') pane.write(key, true)
  await shows(pane, 'no1hup\n')

  pane.start()
  enter(pane, 'echo dropped$((1))')
  pane.write('\x03', true)
  enter(pane, 'echo again$((2))')
  expect(await shows(pane, 'again2\n')).not.toContain('dropped')
})

test.runIf(isPosix)('a query is answered once, with no page at all', async () => {
  const app = await testApp()
  const pane = await app.command(
    bash(String.raw`stty -echo; printf 'ab\e[6n\e[c'; read -rd c all; echo " got ${"${all//$'\\e'/^}"}"`),
  )
  await shows(pane, 'ab got ^[1;3R^[?1;2\n')
})

test.runIf(isPosix)('a paste that is not read costs no processor, and Ctrl-C drops it and gets through', async () => {
  const app = await testApp()
  const pane = await app.shell()
  enter(pane, 'echo go$((1)); sleep 600')
  await shows(pane, 'go1')
  await until(() => !pane.process.shellHasTerminal)
  const timers = vi.spyOn(globalThis, 'setTimeout')
  pane.write(PASTE, true)
  await until(() => timers.mock.calls.some(([, ms]) => ms === 50))
  pane.write('\x03', true)
  await until(() => pane.process.shellHasTerminal)
  enter(pane, 'echo back$((2))')
  expect(await shows(pane, 'back2')).not.toContain('command not found')
})

test.runIf(isPosix)('a paste is fed whole to a program that reads it late', async () => {
  const app = await testApp()
  const pane = await app.command(
    bash('stty -echo; echo go; until [ -e go ]; do sleep 0.01; done; head -n 5000 > pasted'),
  )
  await shows(pane, 'go')
  pane.write(PASTE.repeat(5), true)
  writeFileSync(join(app.workspace.path, 'go'), '')
  await until(() => pane.state === 'ended')
  expect(readFileSync(join(app.workspace.path, 'pasted'), 'utf8') === PASTE.repeat(5).replaceAll('\r', '\n')).toBe(true)
})

test.runIf(isPosix)('Ctrl-C in the middle of a bracketed paste ends the bracket first', async () => {
  const app = await testApp()
  const script =
    'stty raw -echo; echo go; head -c 100 >/dev/null; echo begun; until [ -e go ]; do sleep 0.01; done; head -c 7 > rest'
  const pane = await app.command(bash(script))
  await shows(pane, 'go')
  pane.write(bracketed(PASTE), true)
  await shows(pane, 'begun')
  pane.write('\x03', true)
  writeFileSync(join(app.workspace.path, 'go'), '')
  await until(() => pane.state === 'ended')
  expect(readFileSync(join(app.workspace.path, 'rest'), 'utf8')).toBe(`${PASTE_END}\x03`)
})

test("clearing keeps a running program's screen, and only the prompt of a shell", async () => {
  const app = await testApp()
  const program = await app.command(node("printNumbers(1, 100); console.log('Approve?'); stay()"))
  const shell = await app.shell()
  enter(shell, typed('printNumbers(1, 100)'))
  await Promise.all([shows(program, 'Approve?'), shows(shell, `100\n${PROMPT}`)])
  for (const { id } of [program, shell]) await app.call('pane.clear', { paneId: id })
  expect(await program.screen.read()).toMatch(/^79\n.*\n100\nApprove\?\n$/s)
  expect(await shell.screen.read()).toBe(PROMPT)
})

test('clearing reaches the scrollback behind a pager, and leaves the pager as it is', async () => {
  const app = await testApp()
  const pane = await app.command(
    node(String.raw`printNumbers(1, 100, (number) => 'secret' + number)
      print('\x1b[?1049h\x1b[Hpager'); readLine(); print('\x1b[?1049lback')`),
  )
  await shows(pane, 'pager')
  await app.call('pane.clear', { paneId: pane.id })
  expect(await pane.screen.read()).toBe('pager')
  enter(pane, '')
  expect(await shows(pane, 'back')).toBe('back')
})

test.runIf(isLinux)("a script in the shell's own language is not taken for its prompt", async () => {
  const app = await testApp()
  const pane = await app.shell()
  enter(pane, `bash -c 'echo go$((1)); read'`)
  await shows(pane, 'go1')
  expect(await app.tender('pane', 'close', pane.id)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('bash'),
  })
})

test('a wait sees a state that the same piece of output leaves again', async () => {
  const app = await testApp()
  const pane = await app.command(
    node(String.raw`readLine(); print('\x1b]7501;state=working\x07\x1b]7501;state=done\x07')`),
  )
  const waiting = untilState([pane], ['working'], new AbortController().signal)
  enter(pane, '')
  expect(await waiting).toEqual({ paneId: pane.id, state: 'working' })
})

test('keys typed before or behind a card never reach the program', async () => {
  const [shown, opened] = [Promise.withResolvers(), Promise.withResolvers()]
  const waiter = () => ({
    id: 'waiter',
    optionsSchema: z.object({}),
    offers: () => [],
    program: () => ({
      title: () => 'Waiter',
      async prepare({ cwd, show }) {
        await shown.promise
        show({ kind: 'agent', agent: 'waiter', payload: null, badge: null })
        await opened.promise
        return { command: commandOf('process.stdin.pipe(process.stdout)', cwd) }
      },
    }),
  })
  const app = await testApp({ moreAdapters: [waiter] })
  const pane = await app.open({ kind: 'agent', agent: 'waiter', options: {} })
  enter(pane, 'before')
  shown.resolve()
  await until(() => pane.view.phase.kind === 'agent')
  enter(pane, 'behind')
  opened.resolve()
  await until(() => pane.state === 'running')
  enter(pane, 'after')
  expect(await shows(pane, 'after\nafter')).toBe('after\nafter\n')
})

test('the end of what a program printed is shown, though it exits while Tender is too busy to read', async () => {
  const app = await testApp()
  const pane = await app.command(
    node("console.log('up'); waitFor('go'); printNumbers(1, 160, (number) => 'é' + number.padStart(97, '0'))"),
  )
  await shows(pane, 'up')
  // Each piece of output holds the main thread up for longer than node-pty waits after an exit.
  const write = pane.screen.write.bind(pane.screen)
  const stall = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 250)
  vi.spyOn(pane.screen, 'write').mockImplementation((text) => (stall(), write(text)))
  writeFileSync(join(app.workspace.path, 'go'), '')
  await until(() => pane.state === 'ended')
  expect((await pane.screen.read()).match(/^é\d{97}$/gm)).toHaveLength(160)
})

test('the last signal of a program that exits at once is heard before its exit', async () => {
  const app = await testApp()
  const pane = await app.command(
    node(String.raw`printNumbers(1, 50000); print('\x1b]9;Approval requested\x07'); process.exit(3)`),
  )
  const states = new Set()
  pane.on('change', () => states.add(pane.view.agent.state))
  await until(() => pane.state === 'ended')
  expect([...states]).toEqual([null, 'needs-you', 'failed'])
  expect(pane.view.phase).toMatchObject({ kind: 'exited', exit: { code: 3 } })
})

test('an error in one pane fails that pane alone, with a message and a line in the log', async () => {
  const faulty = () => ({
    id: 'faulty',
    optionsSchema: z.object({}),
    offers: () => [],
    program: () => ({
      startsWhenRestored: true,
      title: () => 'Faulty',
      prepare: async ({ cwd }) => ({ command: commandOf('', cwd) }),
      finish: () => Promise.reject(new TypeError('A bug')),
    }),
  })
  const app = await testApp({ moreAdapters: [faulty] })
  const [shell, pane] = [await app.shell(), await app.open({ kind: 'agent', agent: 'faulty', options: {} })]
  await until(() => pane.state === 'ended')
  expect(pane.view).toMatchObject({ phase: { kind: 'broken', cause: 'A bug' }, agent: { state: 'failed' } })
  expect([app.run.logged, shell.state]).toEqual([['A pane failed'], 'running'])
})

test('a pane that is restarted again and again, and then closed, leaves nothing', async () => {
  const app = await testApp()
  const pane = await app.shell()
  const { leader } = pane.process.child.record
  const listeners = app.screens.listenerCount('died')
  for (let at = 0; at < 5; at++) pane.start()
  await until(() => pane.state === 'running')
  expect([await isAlive(leader), app.run.children.living.length]).toEqual([false, 1])
  pane.start()
  await app.workbench.closePane(pane)
  pane.start()
  expect([pane.state, await app.run.records(), app.screens.listenerCount('died')]).toEqual([
    'closed',
    [],
    listeners - 1,
  ])
})

test('nothing but a close leads out of restoring before the sweep, or out of closed at all', () => {
  const events = ['swept', 'start', 'launched', 'exited', 'explained', 'close']
  expect(events.filter((event) => nextState('restoring', event))).toEqual(['swept', 'close'])
  expect(events.filter((event) => nextState('closed', event))).toEqual([])
})
