// One connection carries one line of JSON each way.
import type { Socket } from 'node:net'
import { join } from 'node:path'
import * as z from 'zod'
import { taskViewSchema } from '../../../shared/tasks.ts'
import { CONTROL_ERRORS } from '../../../shared/words/tasks.ts'

/** Above the largest log, and the largest command and environment that a system will run, even escaped as JSON. */
export const MESSAGE_CHARACTERS = 16_000_000

/** The secret is for Windows, where a pipe has no private folder around it. */
export const ADDRESS = { schema: z.object({ socket: z.string(), secret: z.string(), pid: z.int() }) }

export function addressFile(dataFolder: string): string {
  return join(dataFolder, 'control.json')
}

/** `workspaceId` is the caller's TENDER_WORKSPACE. */
const caller = z.object({ workspaceId: z.string().nullable(), cwd: z.string() })

export const requestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('open'), folder: z.string().nullable() }),
  z.object({ type: z.literal('list'), caller }),
  z.object({ type: z.literal('status'), caller, name: z.string() }),
  z.object({ type: z.literal('logs'), caller, name: z.string() }),
  z.object({ type: z.literal('stop'), caller, name: z.string() }),
  z.object({
    type: z.literal('start'),
    caller,
    name: z.string(),
    command: z.array(z.string()),
    healthUrl: z.string().nullable(),
    env: z.record(z.string(), z.string()),
  }),
])

export const RESULTS = {
  open: z.null(),
  list: z.array(taskViewSchema),
  status: taskViewSchema,
  logs: z.string(),
  stop: taskViewSchema,
  start: taskViewSchema,
}

export type Caller = z.infer<typeof caller>
export type Request = z.infer<typeof requestSchema>
export type Result<R extends Request> = z.infer<(typeof RESULTS)[R['type']]>

export function readMessage(socket: Socket): Promise<unknown> {
  return new Promise<string>((resolve, reject) => {
    let text = ''
    const take = (chunk: string): void => {
      text += chunk
      if (text.length > MESSAGE_CHARACTERS) reject(new Error(CONTROL_ERRORS.tooLarge))
      else if (chunk.includes('\n')) resolve(text)
      else return
      socket.off('data', take)
    }
    socket.setEncoding('utf8').on('data', take).on('error', reject)
    socket.on('close', () => reject(new Error(CONTROL_ERRORS.noAnswer)))
  }).then((text): unknown => JSON.parse(text))
}
