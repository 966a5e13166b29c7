import { once } from 'node:events'
import { lstat } from 'node:fs/promises'
import { connect, type Socket } from 'node:net'
import { dirname } from 'node:path'
import { createJSONRPCErrorResponse, JSONRPCClient, JSONRPCErrorException, type JSONRPCResponse } from 'json-rpc-2.0'
import * as z from 'zod'
import type { CallName, Events, Input, Output } from '../../../shared/calls/contract.ts'
import { codeOf } from '../../../shared/errors.ts'
import { SOCKET_ERRORS } from '../../../shared/words/socket.ts'
import { isProvenGone } from '../../hosts/local.ts'
import { readStored } from '../../storage/stored-file.ts'
import { CallError, ERROR_CODES, type ErrorKind } from '../calls.ts'
import { ADDRESS, addressFile, linesFrom, PROTOCOL, send } from './protocol.ts'

/** Well above the slowest call that does not wait by design: a task's start, with a login shell and a first check. */
const ANSWER_MS = 45_000

/** These wait for a pane, for the history's index, or for git, which has a limit of its own. */
const UNTIMED = new Set([
  'hand-over.start-by-id',
  'history.resume-by-id',
  'pane.wait',
  'worktree.new',
  'worktree.list',
  'worktree.merged',
  'worktree.merge-branch',
  'worktree.remove',
  'worktree.restore',
])

export class NoAppError extends Error {
  constructor(dataFolder: string) {
    super(SOCKET_ERRORS.noApp(dataFolder))
  }
}

/** Makes a call in the running app. It rejects with a `CallError` if the app does. */
export type AppCall = <Name extends CallName>(name: Name, input: Input<Name>) => Promise<Output<Name>>

/** For the events that the app sends during a call. */
export type Listeners = { [Name in keyof Events]?: (payload: Events[Name]) => void }

/** Connects to the app that runs on a data folder, for as long as `use` takes. Rejects with `NoAppError` if there is none. */
export async function withApp<T>(
  dataFolder: string,
  use: (call: AppCall) => Promise<T>,
  listeners: Listeners = {},
): Promise<T> {
  const { socket, secret } = await reach(dataFolder)
  const client = new JSONRPCClient((message) => send(socket, message))
  const ended = receive(socket, client, listeners)

  async function request(method: string, params: unknown): Promise<unknown> {
    const requester = UNTIMED.has(method)
      ? client
      : client.timeout(ANSWER_MS, (id) => createJSONRPCErrorResponse(id, ERROR_CODES.failed, SOCKET_ERRORS.noAnswer))
    if (!socket.writable) throw new Error(SOCKET_ERRORS.quit)
    try {
      return await requester.request(method, params)
    } catch (error) {
      throw error instanceof JSONRPCErrorException ? new CallError(kindOf(error.code), error.message) : error
    }
  }

  try {
    await request('hello', { protocol: PROTOCOL, secret })
    // Making its schemas takes a while, and most runs that load this file call no app.
    const { CALLS } = await import('../../../shared/calls/contract.ts')
    return await use(async <Name extends CallName>(name: Name, input: Input<Name>) => {
      const { output } = CALLS[name]
      const result = await request(name, input)
      // JSON has only null for no result.
      const parsed = output.safeParse(output instanceof z.ZodVoid ? undefined : result)
      if (!parsed.success) throw new Error(SOCKET_ERRORS.notUnderstood)
      return parsed.data as Output<Name>
    })
  } finally {
    socket.destroy()
    await ended
  }
}

/** Hands each answer to the client until the socket closes, and then fails the calls that are left. Never rejects. */
async function receive(socket: Socket, client: JSONRPCClient, listeners: Listeners): Promise<void> {
  try {
    for await (const line of linesFrom(socket)) {
      const answer = JSON.parse(line) as JSONRPCResponse | { jsonrpc: string; method: keyof Events; params: never }
      if ('method' in answer) listeners[answer.method]?.(answer.params)
      else if (typeof answer.id !== 'number')
        client.rejectAllPendingRequests(answer.error?.message ?? SOCKET_ERRORS.notUnderstood)
      else client.receive(answer)
    }
  } catch {
    // The socket broke, which is told below.
  }
  client.rejectAllPendingRequests(SOCKET_ERRORS.quit)
}

function kindOf(code: number): ErrorKind {
  return (Object.keys(ERROR_CODES) as ErrorKind[]).find((kind) => ERROR_CODES[kind] === code) ?? 'failed'
}

async function reach(dataFolder: string): Promise<{ socket: Socket; secret: string }> {
  const stored = await readStored(addressFile(dataFolder), ADDRESS)
  if (stored.kind === 'missing') throw new NoAppError(dataFolder)
  if (stored.kind !== 'found') throw new Error(stored.cause)
  const { socket: path, secret, pid } = stored.value
  try {
    // The address outlives a crash. Another user could then take it, and be sent the caller's environment.
    const isOurs = process.getuid ? (await lstat(dirname(path))).uid === process.getuid() : !isProvenGone(pid)
    if (!isOurs) throw new NoAppError(dataFolder)
    const socket = connect(path)
    await once(socket, 'connect')
    return { socket: socket.on('error', () => socket.destroy()), secret }
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ECONNREFUSED') throw new NoAppError(dataFolder)
    if (codeOf(error) === 'EPERM' || codeOf(error) === 'EACCES') throw new Error(SOCKET_ERRORS.denied)
    throw error
  }
}
