import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import pLimit from 'p-limit'
import { ownEnvironment } from '../own-environment.ts'
import { QUERY_TIMEOUT_MS } from '../query.ts'

/** Longer than any pause between the looks at a working agent or a task. */
const IDLE_MS = 60_000

interface Running {
  child: ChildProcessWithoutNullStreams
  lines: AsyncIterator<string>
  /** Its own words, once it has ended. */
  ending: Promise<string>
}

/**
 * One PowerShell whose script answers each line of input with one of output. A start costs far more than an answer, so
 * it is kept until it has been idle for a while. It ends with its input, and so with Tender.
 */
export class PowerShellSession {
  readonly #file: string
  readonly #script: string
  readonly #timeoutMs: number
  readonly #inTurn = pLimit(1)
  #running: Running | null = null
  #idle: NodeJS.Timeout | undefined

  constructor(file: string, script: string, timeoutMs = QUERY_TIMEOUT_MS) {
    this.#file = file
    this.#script = script.replace(/\s+/g, ' ').trim()
    this.#timeoutMs = timeoutMs
  }

  /** Gives the answer as `read` understands it. After any failure, the next request gets a new PowerShell. */
  ask<T>(request: string, read: (answer: string) => T): Promise<T> {
    return this.#inTurn(async () => {
      clearTimeout(this.#idle)
      const running = (this.#running ??= this.#start())
      let timer: NodeJS.Timeout | undefined
      const late = new Promise<never>((_, reject) => {
        const error = new Error(`powershell.exe did not answer within ${this.#timeoutMs / 1000} s`)
        timer = setTimeout(reject, this.#timeoutMs, error)
      })
      try {
        const answer = read(await Promise.race([answerOf(running, request), late]))
        this.#idle = setTimeout(() => this.#end(), IDLE_MS).unref()
        return answer
      } catch (error) {
        this.#end()
        throw error
      } finally {
        clearTimeout(timer)
      }
    })
  }

  #start(): Running {
    // Inherited from PowerShell 7, this would make Windows PowerShell load modules that it cannot run.
    const inherited = Object.entries(ownEnvironment()).filter(([name]) => name.toUpperCase() !== 'PSMODULEPATH')
    const args = ['-NoProfile', '-NonInteractive', '-Command', this.#script]
    const child = spawn(this.#file, args, { env: Object.fromEntries(inherited), windowsHide: true })
    let words = ''
    child.stderr.setEncoding('utf8').on('data', (text: string) => (words += text))
    child.stdin.on('error', () => {})
    const ending = new Promise<string>((resolve) => {
      child
        .on('error', ({ message }) => resolve(message))
        .on('close', (code) => resolve(code === 0 ? '' : words.trim() || `${code}`))
    })
    void ending.then(() => this.#running?.child === child && (this.#running = null))
    // Only a request's timer keeps the `tender` command from exiting.
    for (const handle of [child, child.stdin, child.stdout, child.stderr] as unknown as Socket[]) handle.unref()
    return { child, ending, lines: createInterface(child.stdout)[Symbol.asyncIterator]() }
  }

  #end(): void {
    this.#running?.child.kill('SIGKILL')
    this.#running = null
  }
}

async function answerOf({ child, lines, ending }: Running, request: string): Promise<string> {
  child.stdin.write(`${request}\n`)
  const line = await Promise.race([lines.next(), ending.then(() => null)])
  // Trimming also removes a byte order mark.
  if (line && !line.done) return line.value.trim()
  const words = await ending
  if (words) throw new Error(`powershell.exe failed: ${words}`)
  return ''
}
