import { once } from 'node:events'
import { lstat } from 'node:fs/promises'
import { connect, type Socket } from 'node:net'
import { dirname } from 'node:path'
import * as z from 'zod'
import { codeOf } from '../../../shared/errors.ts'
import { CONTROL_ERRORS } from '../../../shared/words/tasks.ts'
import { isProvenGone } from '../../hosts/local.ts'
import { readStored } from '../../storage/stored-file.ts'
import { ADDRESS, addressFile, readMessage, type Request, type Result, RESULTS } from './protocol.ts'

/** Well above the slowest request: a start that has to wait for the login shell and a first check. */
const ANSWER_MS = 45_000

export class NoAppError extends Error {
  constructor(dataFolder: string) {
    super(CONTROL_ERRORS.noApp(dataFolder))
  }
}

/** Sends one request to the app that runs on a data folder. Rejects with `NoAppError` if there is none. */
export async function askApp<R extends Request>(dataFolder: string, request: R): Promise<Result<R>> {
  const { socket, secret } = await reach(dataFolder)
  try {
    socket.setTimeout(ANSWER_MS, () => socket.destroy())
    socket.write(`${JSON.stringify({ secret, request })}\n`)
    const replySchema = z.union([z.object({ error: z.string() }), z.object({ result: RESULTS[request.type] })])
    const reply = replySchema.safeParse(await readMessage(socket))
    if (!reply.success) throw new Error(CONTROL_ERRORS.notUnderstood)
    if ('error' in reply.data) throw new Error(reply.data.error)
    return reply.data.result as Result<R>
  } finally {
    socket.destroy()
  }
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
    return { socket, secret }
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ECONNREFUSED') throw new NoAppError(dataFolder)
    if (codeOf(error) === 'EPERM' || codeOf(error) === 'EACCES') throw new Error(CONTROL_ERRORS.denied)
    throw error
  }
}
