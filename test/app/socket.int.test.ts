import { once } from 'node:events'
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test, vi } from 'vitest'
import { askApp, NoAppError } from '../../src/main/app/socket/client.ts'
import { addressFile, MESSAGE_CHARACTERS } from '../../src/main/app/socket/protocol.ts'
import { tenderShim } from '../../src/main/app/shim.ts'
import { run as runProgram } from '../support/child.ts'
import { tempFolder } from '../support/temp-folder.ts'
import { testApp } from './fixtures/test-app.ts'

const OPEN = { type: 'open', folder: '/a folder' } as const
const addressIn = (dataFolder: string) => JSON.parse(readFileSync(addressFile(dataFolder), 'utf8'))

test('a second launch reaches the app, over a socket that only this user can open', async () => {
  const { run, opened } = await testApp()
  await askApp(run.dataFolder, OPEN)
  expect(opened).toEqual(['/a folder'])
  const { socket } = addressIn(run.dataFolder)
  const modes = [socket, dirname(socket), addressFile(run.dataFolder)].map((path) => statSync(path).mode & 0o777)
  expect(modes).toEqual([0o600, 0o700, 0o600])
})

test('an app that has closed, or left its address behind, is no app', async () => {
  const { run, control } = await testApp()
  const address = readFileSync(addressFile(run.dataFolder))
  await control.close()
  await expect(askApp(run.dataFolder, OPEN)).rejects.toThrow(NoAppError)
  writeFileSync(addressFile(run.dataFolder), address)
  await expect(askApp(run.dataFolder, OPEN)).rejects.toThrow(NoAppError)
})

test("nothing is sent to a socket in another user's folder", async () => {
  const { run, opened } = await testApp()
  vi.spyOn(process, 'getuid').mockReturnValue(statSync(run.dataFolder).uid + 1)
  await expect(askApp(run.dataFolder, OPEN)).rejects.toThrow(NoAppError)
  expect(opened).toEqual([])
})

test('a bad request gets an error, and the app goes on serving', async () => {
  const { run, opened } = await testApp()
  const { socket: path, secret } = addressIn(run.dataFolder)
  async function send(line: string) {
    const socket = connect(path)
    socket.write(line)
    return JSON.parse(await text(socket)).error
  }
  expect(await send('hello\n')).toContain('JSON')
  expect(await send(`${JSON.stringify({ secret: 'wrong', request: OPEN })}\n`)).toContain('not understood')
  expect(await send(`${JSON.stringify({ secret, request: { type: 'forget' } })}\n`)).toContain('not understood')
  expect(await send('x'.repeat(MESSAGE_CHARACTERS + 1))).toContain('too large')
  const silent = connect(path)
  await once(silent, 'connect')
  silent.destroy()
  await askApp(run.dataFolder, OPEN)
  expect(opened).toHaveLength(1)
})

test('the shim runs the CLI from any path, with its arguments whole', async () => {
  const { run, env } = await testApp()
  const odd = join(tempFolder(), `it's $HOME "é"`)
  mkdirSync(odd)
  const cli = join(odd, 'cli.cjs')
  writeFileSync(cli, 'exports.main = (args) => console.log(JSON.stringify([args, process.env.TENDER_DATA_DIR]))')
  vi.spyOn(run.scratch, 'folder').mockResolvedValue(odd)
  const PATH = await tenderShim(run, { cli })
  const { stdout } = await runProgram('tender', ['a b', '$x'], { env: { ...env, PATH, TENDER_DATA_DIR: '' } })
  expect(JSON.parse(stdout)).toEqual([['a b', '$x'], run.dataFolder])
})
