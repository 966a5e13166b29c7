import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import type { Exit } from '../../shared/processes.ts'
import type { Children, ChildSpec } from './children.ts'
import { withPipes } from './spawners.ts'

/** Far above the output of any short job. */
const OUTPUT_LIMIT_BYTES = 16 * 1024 * 1024

/** A detached process can hold a pipe open for ever, so the wait for its end is bounded. */
const DRAIN_MS = 200

export interface Result extends Exit {
  stdout: string
  stderr: string
  timedOut: boolean
}

/** Runs a short job to its end, on record like any other child. Rejects rather than give output that is cut off. */
export async function runChild(
  children: Children,
  { input, ...spec }: Omit<ChildSpec, 'role'> & { input?: string },
  timeoutMs: number,
): Promise<Result> {
  const { child, process } = await children.start({ ...spec, role: 'call' }, withPipes())
  const finishStdout = collect(process.stdout)
  const finishStderr = collect(process.stderr)
  process.stdin?.end(input)
  let timedOut = false
  const exit = await new Promise<Exit>((resolve) => {
    const timer = setTimeout(() => {
      timedOut = true
      // A leader that outlasts the join may never exit. It stays on record, and the caller goes on.
      void child.stop().then(({ kind }) => kind === 'outlasted' && resolve({ code: null, signal: null }))
    }, timeoutMs)
    void child.exited.then(() => clearTimeout(timer))
    void (spec.isQuery ? child.exited : child.ended).then(resolve)
  })
  const [stdout, stderr] = await Promise.all([finishStdout(), finishStderr()])
  if (stdout === null || stderr === null)
    throw new Error(
      `${spec.label} printed more than ${OUTPUT_LIMIT_BYTES / 2 ** 20} MiB, which is more than Tender reads.`,
    )
  return { ...exit, stdout, stderr, timedOut }
}

/** Gathers a stream's text. The function that it returns gives null if there was too much. */
function collect(stream: Readable | null): () => Promise<string | null> {
  const chunks: Buffer[] = []
  let size = 0
  stream?.on('data', (chunk: Buffer) => {
    size += chunk.length
    if (size <= OUTPUT_LIMIT_BYTES) chunks.push(chunk)
  })
  return async () => {
    if (stream && !stream.readableEnded) {
      const ended = once(stream, 'end').catch(() => {})
      // Timers run before reads, so after a stall the time can be up while the last of the output is still in the pipe.
      await Promise.race([ended, sleep(DRAIN_MS, null, { ref: false }).then(() => setImmediate())])
      stream.destroy()
    }
    return size > OUTPUT_LIMIT_BYTES ? null : Buffer.concat(chunks).toString()
  }
}
