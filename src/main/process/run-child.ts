import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import type { Exit } from '../../shared/processes.ts'
import { wslFailureText } from '../hosts/wsl/wsl-output.ts'
import type { Children, ChildSpec } from './children.ts'
import { withPipes } from './spawners.ts'

/** Far above the output of any short job. */
const OUTPUT_LIMIT_BYTES = 16 * 1024 * 1024

/** A detached process can hold a pipe open for ever, so the wait for its end is bounded. */
export const DRAIN_MS = 200

/** So many characters are kept of output that has been passed on already. */
const TAIL_LENGTH = 4000

export interface Result extends Exit {
  stdout: string
  stderr: string
  timedOut: boolean
}

export class TooMuchOutputError extends Error {}

export interface JobOptions {
  input?: string
  /** For a job whose output grows with the user's files. */
  outputLimitBytes?: number
  /** An abort stops the job, and the call rejects once the job has ended. */
  signal?: AbortSignal
  /** Gets the text of the standard error as it comes, and the result then holds only its end. */
  onStderr?(text: string): void
}

/** Runs a short job to its end, on record like any other child. Rejects rather than give output that is cut off. */
export async function runChild(
  children: Children,
  { input, signal, onStderr, outputLimitBytes = OUTPUT_LIMIT_BYTES, ...spec }: Omit<ChildSpec, 'role'> & JobOptions,
  timeoutMs: number,
): Promise<Result> {
  signal?.throwIfAborted()
  const { child, process } = await children.start({ ...spec, role: 'call' }, withPipes())
  const finishStdout = collect(process.stdout, outputLimitBytes)
  const finishStderr = onStderr ? passOn(process.stderr, onStderr) : collect(process.stderr, outputLimitBytes)
  process.stdin?.end(input)
  let timedOut = false
  const exit = await new Promise<Exit>((resolve) => {
    // A leader that survives SIGKILL may never exit. It stays on record, and the caller goes on.
    const stop = (): void =>
      void child.stop().then(({ kind }) => kind === 'outlasted' && resolve({ code: null, signal: null }))
    const timer = setTimeout(() => {
      timedOut = true
      stop()
    }, timeoutMs)
    if (signal?.aborted) stop()
    signal?.addEventListener('abort', stop)
    void child.exited.then(() => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', stop)
    })
    void (spec.isQuery ? child.exited : child.ended).then(resolve)
  })
  const [stdout, stderr] = await Promise.all([finishStdout(), finishStderr()])
  signal?.throwIfAborted()
  if (stdout === null || stderr === null)
    throw new TooMuchOutputError(
      `${spec.label} printed more than ${outputLimitBytes / 2 ** 20} MiB, which is more than Tender reads.`,
    )
  const hasFailedInWsl = exit.code !== 0 && spec.host.id !== 'local'
  const errorText = hasFailedInWsl ? wslFailureText(stdout, stderr, exit.code) : String(stderr)
  return { ...exit, stdout: String(stdout), stderr: errorText, timedOut }
}

/** Gathers a stream's bytes. The function that it returns gives null if there was too much. */
function collect(stream: Readable | null, limitBytes: number): () => Promise<Buffer | null> {
  const chunks: Buffer[] = []
  let size = 0
  stream?.on('data', (chunk: Buffer) => {
    size += chunk.length
    if (size <= limitBytes) chunks.push(chunk)
  })
  return async () => {
    await drain(stream)
    return size > limitBytes ? null : Buffer.concat(chunks)
  }
}

/** Hands a stream's text on as it comes. The function that it returns gives the end of it. */
function passOn(stream: Readable | null, onText: (text: string) => void): () => Promise<Buffer> {
  let tail = ''
  stream?.setEncoding('utf8').on('data', (text: string) => {
    tail = (tail + text).slice(-TAIL_LENGTH)
    onText(text)
  })
  return () => drain(stream).then(() => Buffer.from(tail))
}

async function drain(stream: Readable | null): Promise<void> {
  if (!stream || stream.readableEnded) return
  const ended = once(stream, 'end').catch(() => {})
  // Timers run before reads, so after a stall the time can be up while the last of the output is still in the pipe.
  await Promise.race([ended, sleep(DRAIN_MS, null, { ref: false }).then(() => setImmediate())])
  stream.destroy()
}
