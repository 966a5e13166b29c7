import { once } from 'node:events'
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { dirname, join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { ERROR_CODES } from '../../src/main/app/calls.ts'
import { tenderShim } from '../../src/main/app/shim.ts'
import { NoAppError, withApp } from '../../src/main/app/socket/client.ts'
import { addressFile, linesFrom, MESSAGE_CHARACTERS, PROTOCOL } from '../../src/main/app/socket/protocol.ts'
import { CALLS } from '../../src/shared/calls/contract.ts'
import { applyPatch } from '../../src/shared/state-patch.ts'
import { SOCKET_ERRORS } from '../../src/shared/words/socket.ts'
import { testRun } from '../process/fixtures/test-run.ts'
import { run as runProgram } from '../support/child.ts'
import { defer } from '../support/clean-up.ts'
import { hermeticEnv } from '../support/hermetic-env.ts'
import { isPosix } from '../support/systems.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { testApp } from './fixtures/test-app.ts'

const addressIn = (dataFolder: string) => JSON.parse(readFileSync(addressFile(dataFolder), 'utf8'))
const raise = (dataFolder: string) => withApp(dataFolder, (call) => call('app.raise', undefined))

/** A client that writes its own lines. */
function rawClient(dataFolder: string) {
  const { socket: path, secret } = addressIn(dataFolder)
  const socket = connect(path)
  defer(() => socket.destroy())
  const lines = linesFrom(socket)
  const next = async () => JSON.parse((await lines.next()).value)
  const write = (message) => socket.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  const ask = (method, params?, id = 1) => (write({ id, method, params }), next())
  return { socket, secret, next, write, ask, hello: () => ask('hello', { protocol: PROTOCOL, secret }) }
}

test('a second launch reaches the app, over a socket that only this user can open', async () => {
  const { run, raised } = await testApp()
  await raise(run.dataFolder)
  expect(raised).toHaveBeenCalledOnce()
  // Windows has a named pipe, and no permission bits.
  if (!isPosix) return
  const { socket } = addressIn(run.dataFolder)
  const modes = [socket, dirname(socket), addressFile(run.dataFolder)].map((path) => statSync(path).mode & 0o777)
  expect(modes).toEqual([0o600, 0o700, 0o600])
})

test('an app that has closed, or left its address behind, is no app', async () => {
  const app = await testApp()
  const { dataFolder } = app.run
  const address = readFileSync(addressFile(dataFolder))
  await app.end()
  await expect(raise(dataFolder)).rejects.toThrow(NoAppError)
  writeFileSync(addressFile(dataFolder), address)
  await expect(raise(dataFolder)).rejects.toThrow(NoAppError)
})

test.runIf(isPosix)("nothing is sent to a socket in another user's folder", async () => {
  const { run, raised } = await testApp()
  vi.spyOn(process, 'getuid').mockReturnValue(statSync(run.dataFolder).uid + 1)
  await expect(raise(run.dataFolder)).rejects.toThrow(NoAppError)
  expect(raised).not.toHaveBeenCalled()
})

test('a bad request gets an error with a code, and the app goes on serving', async () => {
  const { run, raised } = await testApp()
  const { socket, secret, next, ask, hello } = rawClient(run.dataFolder)
  const codeOf = async (answer) => (await answer).error.code
  socket.write('hello\n')
  expect(await codeOf(next())).toBe(-32_700)
  expect(await codeOf(ask('app.raise'))).toBe(ERROR_CODES.forbidden)
  expect(await codeOf(ask('hello', { protocol: PROTOCOL, secret: 'wrong' }))).toBe(ERROR_CODES.forbidden)
  expect(await codeOf(ask('hello', { protocol: PROTOCOL + 1, secret }))).toBe(ERROR_CODES['other-version'])
  expect((await hello()).result).toMatchObject({ protocol: PROTOCOL })
  expect(await codeOf(ask('constructor'))).toBe(ERROR_CODES['no-such-call'])
  expect(await codeOf(ask('pane.read', { paneId: 7 }))).toBe(ERROR_CODES['bad-input'])
  expect(await codeOf(ask('pane.read', { paneId: 'gone' }))).toBe(ERROR_CODES['not-found'])
  socket.write('x'.repeat(MESSAGE_CHARACTERS + 1))
  expect((await next()).error.message).toContain('too large')
  const silent = connect(addressIn(run.dataFolder).socket)
  await once(silent, 'connect')
  silent.destroy()
  await raise(run.dataFolder)
  expect(raised).toHaveBeenCalledOnce()
})

test('only the window can answer a question that was put to the user', async () => {
  const { ask, hello } = rawClient((await testApp()).run.dataFolder)
  await hello()
  for (const name of ['quit.answer', 'finding.remedy', 'index.act', 'workspace.remove', 'leftover.stop']) {
    expect(CALLS).toHaveProperty([name])
    expect((await ask(name, {})).error.code).toBe(ERROR_CODES.forbidden)
  }
})

test('a subscriber gets the state and then patches, and a wait can be cancelled', async () => {
  const app = await testApp()
  const pane = await app.open({ kind: 'shell' })
  const { next, write, hello } = rawClient(app.run.dataFolder)
  await hello()
  write({ id: 2, method: 'pane.wait', params: { paneIds: [pane.id], states: ['done'] } })
  write({ method: 'app.subscribe' })
  let state = applyPatch({}, (await next()).params)
  pane.rename('Renamed')
  while (state.panes[0].name !== 'Renamed') {
    const { params } = await next()
    expect(params.values).not.toHaveProperty('settings')
    state = applyPatch(state, params)
  }
  write({ method: 'cancel', params: { id: 2 } })
  let answer = await next()
  while (answer.method) answer = await next()
  expect(answer).toMatchObject({ id: 2, error: { code: ERROR_CODES.cancelled } })
})

test('an answer that is not JSON-RPC is reported as not understood', async () => {
  const dataFolder = tempFolder()
  const socket = join(isPosix ? '' : String.raw`\\.\pipe`, dataFolder, 'control')
  const server = createServer((client) => client.once('data', () => client.end('{"error":"Not understood."}\n')))
  await once(server.listen(socket), 'listening')
  defer(() => server.close())
  writeFileSync(addressFile(dataFolder), JSON.stringify({ version: 1, socket, secret: '', pid: process.pid }))
  await expect(raise(dataFolder)).rejects.toThrow(SOCKET_ERRORS.notUnderstood)
})

test.runIf(isPosix)('the shim runs the CLI from any path, with its arguments whole', async () => {
  const [run, env] = [await testRun(), hermeticEnv()]
  const odd = join(tempFolder(), `it's $HOME "é"`)
  mkdirSync(odd)
  const cli = join(odd, 'cli.cjs')
  writeFileSync(cli, 'exports.main = (args) => console.log(JSON.stringify([args, process.env.TENDER_DATA_DIR]))')
  vi.spyOn(run.scratch, 'folder').mockResolvedValue(odd)
  const PATH = await tenderShim(run, { cli })
  const { stdout } = await runProgram('tender', ['a b', '$x'], { env: { ...env, PATH, TENDER_DATA_DIR: '' } })
  expect(JSON.parse(stdout)).toEqual([['a b', '$x'], run.dataFolder])
})
