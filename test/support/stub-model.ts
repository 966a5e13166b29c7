import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { defer } from './clean-up.ts'

export interface ModelRequest {
  /** The whole conversation so far, as Codex sent it. */
  input: { type: string; role?: string; content?: { text?: string }[]; output?: unknown }[]
  tools?: { name?: string }[]
}

/** A text ends the turn. A shell command makes Codex run it and ask again; `needsApproval` asks the user first. */
export type Reply = { text: string } | { shell: string; needsApproval?: boolean; yieldMs?: number }

/** The account's usage limit, until this Unix time in seconds, or a request that the model calls invalid. */
export type Refusal = { limitedUntil: number } | { error: string }

export interface StubModel {
  url: string
  /** The requests of turns, oldest first. */
  requests: ModelRequest[]
  /** Queues the next replies. A promise keeps Codex working until it settles. */
  script(...replies: (Reply | Refusal | Promise<Reply>)[]): void
}

export const STUB_ANSWER = 'Hello from the loopback model.'
export const STUB_TITLE = 'A loopback conversation'

/** A model on loopback that speaks just enough of the Responses API for Codex. It stops at clean-up. */
export async function stubModel({ answer = STUB_ANSWER } = {}): Promise<StubModel> {
  const requests: ModelRequest[] = []
  const queue: (Reply | Refusal | Promise<Reply>)[] = []
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST' || request.url !== '/v1/responses') return void response.writeHead(404).end()
    // A test may kill Codex in the middle of a request.
    const body = (await json(request).catch(() => undefined)) as ModelRequest | undefined
    if (body === undefined) return
    // Beside a first turn, Codex asks for a title and offers no tools. That must not use up a scripted reply.
    const isTurn = Boolean(body.tools?.length)
    if (isTurn) requests.push(body)
    const reply = isTurn ? (queue.shift() ?? { text: answer }) : { text: JSON.stringify({ title: STUB_TITLE }) }
    if ('limitedUntil' in reply) {
      const error = { type: 'usage_limit_reached', plan_type: 'plus', resets_at: reply.limitedUntil }
      return void response.writeHead(429, { 'content-type': 'application/json' }).end(JSON.stringify({ error }))
    }
    if ('error' in reply) {
      const error = { type: 'invalid_request_error', message: reply.error }
      return void response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify({ error }))
    }
    const id = `stub-${randomUUID()}`
    const send = (type: string, event: object) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...event })}\n\n`)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    send('response.created', { response: { id } })
    send('response.output_item.done', { item: outputItem(await reply, id) })
    send('response.completed', { response: { id } })
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  defer(() => {
    server.close().closeAllConnections()
    return once(server, 'close')
  })
  const { port } = server.address() as AddressInfo
  return { url: `http://127.0.0.1:${port}/v1`, requests, script: (...replies) => void queue.push(...replies) }
}

/** The texts of a request's user messages, oldest first. Codex adds some of its own, about the environment. */
export function userTexts(request: ModelRequest): string[] {
  return request.input.flatMap(({ role, content = [] }) =>
    role === 'user' ? content.map(({ text = '' }) => text) : [],
  )
}

function outputItem(reply: Reply, id: string): object {
  if ('text' in reply) {
    return { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text: reply.text }] }
  }
  const approval = reply.needsApproval && { sandbox_permissions: 'require_escalated', justification: 'May I run it?' }
  const call = { cmd: reply.shell, login: false, yield_time_ms: reply.yieldMs, ...approval }
  return { type: 'function_call', call_id: id, name: 'exec_command', arguments: JSON.stringify(call) }
}
