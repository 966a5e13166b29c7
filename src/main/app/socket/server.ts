import { once, setMaxListeners } from 'node:events'
import { chmod, rm } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import {
  createJSONRPCErrorResponse,
  createJSONRPCNotification,
  createJSONRPCSuccessResponse,
  type JSONRPCID,
  type JSONRPCRequest,
  type JSONRPCResponse,
  JSONRPCServer,
} from 'json-rpc-2.0'
import { version } from '../../../../package.json'
import { messageOf } from '../../../shared/errors.ts'
import { SOCKET_ERRORS } from '../../../shared/words/socket.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { writeStored } from '../../storage/stored-file.ts'
import type { CallTable } from '../call-table.ts'
import { CallError, type Connection, ERROR_CODES } from '../calls.ts'
import { ADDRESS, addressFile, helloSchema, linesFrom, MESSAGE_CHARACTERS, PROTOCOL, send } from './protocol.ts'

/** Lets this user's `tender` commands reach the app. The caller is the data folder's only app. */
export async function serveSocket(run: Run, table: CallTable): Promise<{ close(): Promise<void> }> {
  const isPipe = process.platform === 'win32'
  const path = isPipe ? `\\\\.\\pipe\\tender-${randomId()}` : join(await run.scratch.folder(), 'control')
  const secret = randomId()
  const sockets = new Set<Socket>()
  const server = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)))
    void serveClient(socket, secret, table)
  })
  await once(server.listen(path), 'listening')
  server.on('error', (error) => run.log('The socket failed', error))
  try {
    if (!isPipe) await chmod(path, 0o600)
    await writeStored(addressFile(run.dataFolder), ADDRESS, { socket: path, secret, pid: process.pid })
  } catch (error) {
    server.close()
    throw error
  }
  return {
    async close() {
      server.close()
      for (const socket of sockets) socket.destroy()
      await rm(addressFile(run.dataFolder), { force: true })
    },
  }
}

/** Answers one client until it leaves. Never rejects. */
async function serveClient(socket: Socket, secret: string, table: CallTable): Promise<void> {
  const closed = new AbortController()
  setMaxListeners(0, closed.signal)
  socket.on('close', () => closed.abort()).on('error', () => socket.destroy())
  const connection: Connection = {
    caller: 'socket',
    closed: closed.signal,
    emit(name, payload) {
      // A subscriber that has stopped reading must not fill the app's memory.
      if (socket.writableLength > MESSAGE_CHARACTERS) socket.destroy()
      send(socket, createJSONRPCNotification(name, payload))
    },
  }
  const rpc = rpcServer(connection, secret, table)
  try {
    for await (const line of linesFrom(socket)) {
      void rpc.receiveJSON(line).then((response) => response && send(socket, response))
    }
  } catch {
    send(socket, createJSONRPCErrorResponse(null, ERROR_CODES['bad-input'], SOCKET_ERRORS.tooLarge))
    socket.resume()
  }
  socket.end()
}

function rpcServer(connection: Connection, secret: string, table: CallTable): JSONRPCServer {
  const underWay = new Map<JSONRPCID, AbortController>()
  let isGreeted = false

  function greet(params: unknown): object {
    const hello = helloSchema.safeParse(params).data
    if (hello?.secret !== secret) throw new CallError('forbidden', SOCKET_ERRORS.notUnderstood)
    if (hello.protocol !== PROTOCOL)
      throw new CallError(
        'other-version',
        hello.protocol < PROTOCOL ? SOCKET_ERRORS.earlierCommand : SOCKET_ERRORS.earlierApp,
      )
    isGreeted = true
    return { protocol: PROTOCOL, version }
  }

  async function perform({ id = null, method, params }: JSONRPCRequest): Promise<unknown> {
    if (method === 'hello') return greet(params)
    if (!isGreeted) throw new CallError('forbidden', SOCKET_ERRORS.notUnderstood)
    if (method === 'cancel') return underWay.get((params as { id?: JSONRPCID } | undefined)?.id ?? null)?.abort()
    const cancelled = new AbortController()
    underWay.set(id, cancelled)
    const signal = AbortSignal.any([cancelled.signal, connection.closed])
    return table(method, params, { connection, signal }).finally(() => underWay.delete(id))
  }

  const rpc = new JSONRPCServer()
  // The table of calls knows the methods, so the library is given none.
  rpc.handleMethodNotFound = async (request): Promise<JSONRPCResponse | null> => {
    const { id } = request
    const response = await perform(request).then(
      (result) => createJSONRPCSuccessResponse(id ?? null, result),
      (error: unknown) =>
        createJSONRPCErrorResponse(
          id ?? null,
          ERROR_CODES[error instanceof CallError ? error.kind : 'failed'],
          messageOf(error),
        ),
    )
    return id === undefined ? null : response
  }
  return rpc
}
