import { once } from 'node:events'
import { chmod, rm } from 'node:fs/promises'
import { createServer, type Socket } from 'node:net'
import { join } from 'node:path'
import * as z from 'zod'
import { messageOf } from '../../../shared/errors.ts'
import { CONTROL_ERRORS, TASK_ERRORS } from '../../../shared/words/tasks.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { writeStored } from '../../storage/stored-file.ts'
import { ADDRESS, addressFile, type Caller, readMessage, type Request, requestSchema } from './protocol.ts'
import type { Tasks } from '../../tasks/tasks.ts'

export interface Controlled {
  tasks: Tasks
  workspaceFor(caller: Caller): Workspace | null
  open(folder: string | null): Promise<void>
}

/** Lets this user's `tender` commands reach the app. The caller is the data folder's only app. */
export async function serveControl(run: Run, app: Controlled): Promise<{ close(): Promise<void> }> {
  const isPipe = process.platform === 'win32'
  const path = isPipe ? `\\\\.\\pipe\\tender-${randomId()}` : join(await run.scratch.folder(), 'control')
  const secret = randomId()
  const envelope = z.object({ secret: z.literal(secret), request: requestSchema })
  const connections = new Set<Socket>()

  async function answer(socket: Socket): Promise<unknown> {
    const message = envelope.safeParse(await readMessage(socket))
    if (!message.success) throw new Error(CONTROL_ERRORS.notUnderstood)
    return perform(message.data.request, app, run)
  }

  const server = createServer(async (socket) => {
    connections.add(socket.on('close', () => connections.delete(socket)))
    const reply = await answer(socket).then(
      (result) => ({ result }),
      (error: unknown) => ({ error: messageOf(error) }),
    )
    socket.end(`${JSON.stringify(reply)}\n`)
  })
  await once(server.listen(path), 'listening')
  server.on('error', (error) => run.log('The control socket failed', error))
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
      for (const socket of connections) socket.destroy()
      await rm(addressFile(run.dataFolder), { force: true })
    },
  }
}

async function perform(request: Request, app: Controlled, run: Run): Promise<unknown> {
  if (request.type === 'open') return app.open(request.folder).then(() => null)
  const { tasks } = app
  const workspace = app.workspaceFor(request.caller)
  if (!workspace) throw new Error(TASK_ERRORS.noWorkspace(request.caller.cwd))
  if (request.type === 'list') return tasks.refresh(workspace.id)
  if (request.type !== 'start') return tasks[request.type](workspace.id, request.name)
  const { name, command, healthUrl, env, caller } = request
  // The caller's folder and variables mean nothing on another host.
  const inherited = workspace.hostId === run.hosts.local.id && { cwd: caller.cwd, env }
  return tasks.start(workspace, { name, command, healthUrl, ...inherited })
}
