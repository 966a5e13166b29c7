import { once } from 'node:events'
import type { Readable } from 'node:stream'
import type { Exit } from '../../shared/processes.ts'
import type { Children, ChildSpec } from './children.ts'
import { withPipes } from './spawners.ts'

/** Far above the output of any short job. The rest is dropped. */
const OUTPUT_LIMIT_BYTES = 16 * 1024 * 1024

/** A detached process can hold a pipe open for ever, so the wait for its end is bounded. */
const DRAIN_MS = 200

export interface Result extends Exit {
  stdout: string
  stderr: string
  timedOut: boolean
}

/** Runs a short job to its end, on record like any other child. */
export async function runChild(children: Children, spec: Omit<ChildSpec, 'role'>, timeoutMs: number): Promise<Result> {
  const { child, process } = await children.start({ ...spec, role: 'call' }, withPipes())
  const finishStdout = collect(process.stdout)
  const finishStderr = collect(process.stderr)
  process.stdin?.end()
  let timedOut = false
  const exit = await new Promise<Exit>((resolve) => {
    const timer = setTimeout(async () => {
      timedOut = true
      // A leader that outlasts the join may never exit. It stays on record, and the caller goes on.
      if ((await child.stop()).kind === 'outlasted') resolve({ code: null, signal: null })
    }, timeoutMs)
    void child.exited.then(() => clearTimeout(timer))
    void child.ended.then(resolve)
  })
  const [stdout, stderr] = await Promise.all([finishStdout(), finishStderr()])
  return { ...exit, stdout, stderr, timedOut }
}

function collect(stream: Readable | null): () => Promise<string> {
  const chunks: Buffer[] = []
  let size = 0
  stream?.on('data', (chunk: Buffer) => {
    size += chunk.length
    if (size <= OUTPUT_LIMIT_BYTES) chunks.push(chunk)
  })
  return async () => {
    if (stream && !stream.readableEnded) {
      await once(stream, 'end', { signal: AbortSignal.timeout(DRAIN_MS) }).catch(() => stream.destroy())
    }
    return Buffer.concat(chunks).toString()
  }
}
