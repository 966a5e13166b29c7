// JSON-RPC 2.0, one message a line. A client says `hello` first, and may then make the calls that are for the socket.
import type { Socket } from 'node:net'
import { join } from 'node:path'
import * as z from 'zod'
import { splitLines } from '../../storage/json-lines.ts'

/** Raised when a call changes in a way that the other side could not follow. */
export const PROTOCOL = 3

/** Above the largest paste, and the largest command and environment that a system will run. */
export const MESSAGE_CHARACTERS = 32_000_000

/** The secret is for Windows, where a pipe has no private folder around it. */
export const ADDRESS = { schema: z.object({ socket: z.string(), secret: z.string(), pid: z.int() }) }

export const helloSchema = z.object({ protocol: z.int(), secret: z.string() })

export function addressFile(dataFolder: string): string {
  return join(dataFolder, 'control.json')
}

/** The socket stays open after a line that is too long, so that the sender can be told. */
export function linesFrom(socket: Socket): AsyncGenerator<string> {
  return splitLines(socket.setEncoding('utf8').iterator({ destroyOnReturn: false }), MESSAGE_CHARACTERS)
}

export function send(socket: Socket, message: unknown): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`)
}
