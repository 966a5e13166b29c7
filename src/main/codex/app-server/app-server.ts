import type { Readable } from 'node:stream'
import { JSONRPCClient, JSONRPCErrorException } from 'json-rpc-2.0'
import * as z from 'zod'
import type { Child } from '../../process/child.ts'
import type { Children, ChildSpec } from '../../process/children.ts'
import { type HeldProcess, withPipes } from '../../process/spawners.ts'
import { linesOf, parseJson } from '../../storage/json-lines.ts'
import { describeExit } from '../home/failure.ts'
import { withoutRejectedValues } from '../home/rejected-values.ts'

/** Once its input has ended, an idle app-server exits within milliseconds. */
const CLOSE_MS = 3000

/** Enough for the cause at the end of a long log. */
export const STDERR_TAIL_CHARACTERS = 4000

const replySchema = z.object({
  id: z.number(),
  method: z.undefined().optional(),
  result: z.unknown().optional(),
  error: z.object({ code: z.number().default(0), message: z.string() }).optional(),
})

const initializeSchema = z.object({ codexHome: z.string().optional() })

/** Codex answered a request with an error. */
export class RequestRefused extends Error {}

/** Codex ended without an answer. */
export class AppServerEnded extends Error {}

/** A `codex app-server` child: JSON-RPC, one message a line. */
export class AppServer {
  readonly child: Child
  /** A server that takes longer over a request is stopped. Null for a claimant, which has no deadline. */
  answerWithinMs: number | null = null
  readonly #process: HeldProcess
  readonly #client = new JSONRPCClient((message) => void this.#process.stdin?.write(`${JSON.stringify(message)}\n`))
  #stderr = ''

  /** `stderr` is an open file for a server that must survive Tender: it would die writing to a broken pipe. */
  static async start(children: Children, spec: ChildSpec, stderr?: number): Promise<AppServer> {
    const { child, process } = await children.start(spec, withPipes('pipe', stderr))
    return new AppServer(child, process)
  }

  private constructor(child: Child, process: HeldProcess) {
    this.child = child
    this.#process = process
    if (process.stdout) void this.#listen(process.stdout)
    process.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_TAIL_CHARACTERS)
    })
  }

  /** Opens the session. Codex answers only once its index is complete, however long that takes. */
  async initialize(): Promise<z.infer<typeof initializeSchema>> {
    const clientInfo = { name: 'tender', title: 'Tender', version: '1' }
    const params = { clientInfo, capabilities: { experimentalApi: true } }
    const reply = await this.request('initialize', params, initializeSchema)
    this.#client.notify('initialized', undefined)
    return reply
  }

  async request<T>(method: string, params: unknown, schema: z.ZodType<T>): Promise<T> {
    const limitMs = this.answerWithinMs
    let timer: NodeJS.Timeout | undefined
    const unanswered = new Promise<never>((_, reject) => {
      void this.child.ended.then((exit) =>
        reject(new AppServerEnded(`${withoutRejectedValues(this.#stderr)}\n${describeExit(exit)}`.trim())),
      )
      if (limitMs === null) return
      timer = setTimeout(() => {
        reject(new AppServerEnded(`Codex did not answer within ${limitMs / 1000} s.`))
        void this.child.stop()
      }, limitMs)
    })
    try {
      return schema.parse(await Promise.race([this.#client.request(method, params), unanswered]))
    } catch (error) {
      throw error instanceof JSONRPCErrorException ? new RequestRefused(withoutRejectedValues(error.message)) : error
    } finally {
      clearTimeout(timer)
    }
  }

  /** Lets an idle server exit by itself, so that it closes its databases, and waits for that. */
  async close(): Promise<void> {
    this.endInput()
    const timer = setTimeout(() => void this.child.stop(), CLOSE_MS)
    await this.child.ended
    clearTimeout(timer)
  }

  /** Tells the server to exit, by closing its input. A server that is indexing finishes first, and then exits. */
  endInput(): void {
    this.#process.stdin?.end()
  }

  async #listen(output: Readable): Promise<void> {
    try {
      for await (const line of linesOf(output)) {
        const reply = parseJson(line, replySchema)
        // A notification, or a banner that a wrapper script printed.
        if (!reply) continue
        const { id, result = null, error } = reply
        this.#client.receive(error ? { jsonrpc: '2.0', id, error } : { jsonrpc: '2.0', id, result })
      }
    } catch {
      // The pipe broke as the server ended, which every open request is told.
    }
  }
}
