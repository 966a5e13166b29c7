import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { defer } from './clean-up.ts'
import { type Reply, STUB_ANSWER, STUB_TITLE } from './stub-model.ts'

/** `background` leaves a command running, as a dev server is. `tool` calls any of the agent's tools. */
type Answer = (Reply & { background?: boolean }) | { tool: string; input: object }

/** An `error` refuses the request, so that the turn fails. One that `lasts` refuses all until the next `script`. */
export type AgentReply =
  | Answer
  | { error: string; lasts?: boolean; status?: number; details?: object[]; headers?: object }

export interface AgentModel {
  url: string
  /** The bodies of the requests of turns, oldest first. Each holds the whole conversation so far. */
  turns: string[]
  /** The path of each of those requests, which in Google's API names the model. */
  paths: string[]
  /** Queues the next replies. A promise keeps the agent working until it settles. */
  script(...replies: (AgentReply | Promise<AgentReply>)[]): void
}

/** The tool that runs a command, in Claude Code, opencode and Gemini CLI. A request without one is no turn. */
const SHELL_TOOL = /"name":"(Bash|bash|run_shell_command)"/

/** A model on loopback that speaks just enough of Anthropic's and Google's APIs for a turn. It stops at clean-up. */
export async function agentModel(): Promise<AgentModel> {
  const turns: string[] = []
  const paths: string[] = []
  const queue: (AgentReply | Promise<AgentReply>)[] = []
  let lasting: AgentReply | undefined
  const server = createServer(async (request, response) => {
    const path = new URL(request.url ?? '', 'http://127.0.0.1').pathname
    const answer = path === '/v1/messages' ? asAnthropic : path.endsWith(':streamGenerateContent') ? asGoogle : null
    // A test may kill the agent in the middle of a request.
    const body = await text(request).catch(() => null)
    if (!answer || body === null) return void response.writeHead(404).end()
    const tool = SHELL_TOOL.exec(body)?.[1]
    if (tool) {
      turns.push(body)
      paths.push(path)
    }
    const title = body.includes('"json_schema"') ? JSON.stringify({ title: STUB_TITLE }) : STUB_TITLE
    const reply = await (tool ? (lasting ?? queue.shift() ?? { text: STUB_ANSWER }) : { text: title })
    if ('error' in reply) {
      if (reply.lasts) lasting = reply
      const error = {
        type: 'invalid_request_error',
        code: reply.status ?? 400,
        status: 'INVALID_ARGUMENT',
        message: reply.error,
        details: reply.details,
      }
      return void response
        .writeHead(reply.status ?? 400, { 'content-type': 'application/json', ...reply.headers })
        .end(JSON.stringify({ error }))
    }
    answer(response.writeHead(200, { 'content-type': 'text/event-stream' }), reply, tool)
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  defer(() => {
    server.close().closeAllConnections()
    return once(server, 'close')
  })
  const { port } = server.address() as AddressInfo
  const script: AgentModel['script'] = (...replies) => {
    lasting = undefined
    queue.push(...replies)
  }
  return { url: `http://127.0.0.1:${port}`, turns, paths, script }
}

function asAnthropic(response: ServerResponse, reply: Answer, tool?: string): void {
  const send = (type: string, event: object = {}) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...event })}\n\n`)
  const id = randomUUID().replaceAll('-', '')
  const usage = { input_tokens: 1, output_tokens: 1 }
  const [block, delta, reason] =
    'text' in reply
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: reply.text }, 'end_turn']
      : [
          { type: 'tool_use', id: `toolu_${id}`, name: 'tool' in reply ? reply.tool : tool, input: {} },
          {
            type: 'input_json_delta',
            partial_json: JSON.stringify(
              'tool' in reply ? reply.input : { command: reply.shell, run_in_background: reply.background },
            ),
          },
          'tool_use',
        ]
  send('message_start', {
    message: { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'stub', content: [], usage },
  })
  send('content_block_start', { index: 0, content_block: block })
  send('content_block_delta', { index: 0, delta })
  send('content_block_stop', { index: 0 })
  send('message_delta', { delta: { stop_reason: reason }, usage })
  send('message_stop')
}

function asGoogle(response: ServerResponse, reply: Answer, tool?: string): void {
  const part =
    'text' in reply
      ? reply
      : {
          functionCall:
            'tool' in reply ? { name: reply.tool, args: reply.input } : { name: tool, args: { command: reply.shell } },
        }
  const candidates = [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }]
  response.write(`data: ${JSON.stringify({ candidates })}\n\n`)
}
