import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { visiblePaneIds } from '../../src/shared/arrangement.ts'
import { PROMPT, shows, testApp } from '../app/fixtures/test-app.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { node, typed } from '../support/programs.ts'
import { isLinux } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { tender } from '../support/tender.ts'
import { until } from '../support/until.ts'

const failed = (reason, code = 1) => ({ code, stdout: '', stderr: expect.stringContaining(reason) })

async function withPane(...args) {
  const app = await testApp()
  const id = (await app.tender('pane', 'open', ...args)).stdout.trim()
  return { app, id, pane: app.workbench.pane(id), on: (verb, ...rest) => app.tender('pane', verb, id, ...rest) }
}

test('a shell is opened, typed into, read with its long lines whole, listed and closed', async () => {
  const { app, id, pane, on } = await withPane('--name', 'Моя')
  const lines = [typed("console.log('7'.padStart(200, '0'))"), 'echo $((6 * 7))']
  // Only a recent bash takes several lines as one paste, with no prompt between them.
  expect(await on('send', lines.join(isLinux ? '\n' : '; '))).toMatchObject({ code: 0 })
  await shows(pane, `42\n${PROMPT}`)
  await on('send', '--no-enter', '--', '-not run')
  await shows(pane, 'not run')
  expect((await on('read', '--lines', '3')).stdout).toBe(`${'7'.padStart(200, '0')}\n42\n${PROMPT}-not run\n`)
  expect(JSON.parse((await app.tender('pane', 'list', '--json')).stdout)).toEqual([
    {
      id,
      workspace: app.workspace.path,
      name: 'Моя',
      agent: null,
      running: true,
      status: null,
      message: null,
      conversation: null,
      since: null,
    },
  ])
  expect((await app.tender('pane', 'list')).stdout).toMatch(new RegExp(`\n${id} +Моя +running `))
  expect(await on('close')).toMatchObject({ code: 0 })
  expect(await on('read')).toMatchObject(failed('There is no pane'))
})

test("a command runs in the caller's folder, with its arguments whole, and takes no focus", async () => {
  const app = await testApp()
  const shell = await app.shell()
  const [inner, elsewhere] = [join(app.workspace.path, 'a b'), tempFolder()]
  mkdirSync(inner)
  const open = async (...args) =>
    JSON.parse(
      (
        await tender(
          ['pane', 'open', '--json', ...args, '--', ...node('console.log(process.cwd(), ...args)', '--json')],
          app.env,
          inner,
        )
      ).stdout,
    )
  const [here, there] = [await open(), await open('--workspace', elsewhere)]
  expect([here.workspace, there.workspace]).toEqual([app.workspace.path, elsewhere])
  await shows(app.workbench.pane(here.id), `${inner} --json`)
  await shows(app.workbench.pane(there.id), `${elsewhere} --json`)
  expect(visiblePaneIds(app.workbench.arrangement)).toEqual([shell.id])
})

test('a wait ends at the state, at its timeout, or when the state can no longer come', async () => {
  const { on } = await withPane('--', ...node("readLine(); report('blocked'); readLine(); process.exit(3)"))
  expect(await on('wait', '--for', 'needs-you', '--timeout', '0.05')).toMatchObject(
    failed('not needs-you within 0.05 s'),
  )
  const [waited] = await Promise.all([on('wait', '--for', 'done,needs-you'), on('send', 'go')])
  expect(waited).toMatchObject({ code: 0, stdout: 'needs-you\n' })
  const [never] = await Promise.all([on('wait', '--for', 'done'), on('key', 'enter')])
  expect(never).toMatchObject(failed('has ended'))
  expect(await on('wait', '--for', 'exited', '--timeout', '0')).toMatchObject({ code: 0, stdout: 'exited\n' })
  expect(await on('send', 'late')).toMatchObject(failed('Exited with status 3'))
})

test('keys are pressed one by one, and a word that is no key presses none', async () => {
  const reader = String.raw`process.stdin.setRawMode(true).on('data', (data) => {
    console.log(JSON.stringify(String(data)))
    if (String(data) === 'a') print('\x1b[?1h')
  }); console.log('reading')`
  const { pane, on } = await withPane('--', ...node(reader))
  await shows(pane, 'reading')
  expect(await on('key', 'enter', 'yes')).toMatchObject(failed('enter, escape, tab', 2))
  expect(await on('key', 'escape', 'é', 'tab', 'up', 'ctrl-c', 'a', 'left', 'enter')).toMatchObject({ code: 0 })
  const read = (await shows(pane, '"\\r"')).trim().split('\n').slice(1)
  expect(read.map((line) => JSON.parse(line))).toEqual(['\x1b', 'é', '\t', '\x1b[A', '\x03', 'a', '\x1bOD', '\r'])
})

test('the start of an id names a pane, unless it fits several', async () => {
  const { app, id } = await withPane('--', ...node('stay()'))
  expect(await app.tender('pane', 'close', id.slice(0, 8))).toMatchObject(failed('still running'))
  const firsts = () => app.workbench.panes.map((pane) => pane.id[0])
  const shared = () => firsts().find((first, at) => firsts().indexOf(first) < at)
  while (!shared()) await app.open({ kind: 'task-log', task: String(firsts().length) })
  expect(await app.tender('pane', 'close', '--force', shared())).toMatchObject(failed('more than one pane', 2))
  expect(await app.tender('pane', 'close', '--force', id.slice(0, 8))).toMatchObject({ code: 0 })
  expect(app.workbench.pane(id)).toBeUndefined()
})

test('a close that would interrupt something says what, and needs --force', async () => {
  const { app, pane, on } = await withPane()
  await on('send', typed('stay()'))
  await until(async () => /node/.test(await pane.process.foregroundJob()))
  expect(await on('close')).toMatchObject(failed('Its shell is running node.'))
  expect(pane.state).toBe('running')
  expect(await on('close', '--force')).toMatchObject({ code: 0 })
  expect(await app.run.records()).toEqual([])
})

test('a wait is told when the app quits, and an unknown agent is a wrong call', async () => {
  const { app, pane, on } = await withPane()
  expect(await app.tender('pane', 'open', '--agent', 'codx')).toMatchObject(
    failed('There are: claude, codex, gemini, opencode', 2),
  )
  await shows(pane, PROMPT)
  const listeners = pane.listenerCount('change')
  const waiting = on('wait', '--for', 'done')
  await until(() => pane.listenerCount('change') > listeners)
  await app.end()
  expect(await waiting).toMatchObject(failed('Tender quit'))
})

test('an argument that is empty or too long is named', async () => {
  const app = await testApp()
  expect(await app.tender('pane', 'read', '')).toMatchObject(failed('paneId is empty', 2))
  expect(await app.tender('pane', 'open', '--name', 'n'.repeat(5000))).toMatchObject(failed('name is longer than', 2))
})

test.each([
  [['pane', 'open', '--', ''], 2, 'The command is empty'],
  [['pane', 'list'], 1, 'Tender is not running'],
  [['pane', 'wait', 'a', '--for', 'idle'], 2, 'The states are'],
  [['pane', 'read', 'a', '--lines', '0'], 2, 'whole number'],
  [['pane', 'open', '--prompt', 'hi'], 2, '--prompt needs --agent'],
  [['pane', 'open', '--agent', 'codex', 'ls'], 2, 'go after --'],
  [['pane', 'open', '--agent', 'codex', 'ls', '--', '--search'], 2, 'go after --'],
  [['worktree', 'new', 'fix', 'login', '--agent', 'claude', '--', '--model', 'opus'], 2, 'go after --'],
  [['pane', 'open', '--workspace', '/no/such'], 2, 'is not a folder'],
  [['pane', 'lsit'], 2, 'Did you mean list?'],
  [['pain', 'list'], 2, "unknown command 'pain'\n(Did you mean pane?)"],
  [['stauts', '--json'], 2, 'Did you mean status?'],
])('with no app, tender %j exits %i, says why and writes nothing', async (args, code, reason) => {
  const folder = tempFolder()
  expect(await tender(args, hermeticEnv({ TENDER_DATA_DIR: folder }))).toMatchObject(failed(reason, code))
  expect(readdirSync(folder)).toEqual([])
})
