import { type ChildProcess, spawn, type StdioOptions } from 'node:child_process'
import { once } from 'node:events'
import { PassThrough, pipeline, type Readable, Writable } from 'node:stream'
import type { Exit } from '../../shared/processes.ts'
import { requireFolder } from '../hosts/answering.ts'
import type { HeldCommand } from '../hosts/host.ts'
import type { Held, Spawner } from './children.ts'

export interface HeldProcess extends Held, Pick<ChildProcess, 'stdin' | 'stdout' | 'stderr'> {}

/** A pipe, nothing, or an open file's descriptor. */
type Output = 'pipe' | 'ignore' | number

/** A child in a session of its own. It is released through its standard input, which stays open as a pipe. */
export function withPipes(stdout: Output = 'pipe', stderr: Output = 'pipe'): Spawner<HeldProcess> {
  return { releaseFd: 0, isInBackground: true, spawn: (command) => spawnHeld(command, ['pipe', stdout, stderr], 0) }
}

/** A child in Tender's own terminal. It must share the session to keep job control and resize signals. */
export function inThisTerminal(streams = [0, 1, 2]): Spawner<HeldProcess> {
  const stdio: StdioOptions = [...streams, 'pipe']
  return { releaseFd: 3, sharesSession: true, spawn: (command) => spawnHeld(command, stdio, 3) }
}

async function spawnHeld(command: HeldCommand, stdio: StdioOptions, releaseFd: number): Promise<HeldProcess> {
  const { file, args, cwd, env, release } = command
  await requireFolder(cwd)
  const child = spawn(file, args, { cwd, env, stdio, detached: releaseFd === 0, windowsHide: releaseFd === 0 })
  const exited = new Promise<Exit>((resolve) => child.once('exit', (code, signal) => resolve({ code, signal })))
  await once(child, 'spawn')
  // At a child's exit Node discards the output that has no reader yet, so it is buffered until the caller reads it.
  const [stdout = null, stderr = null] = [child.stdout, child.stderr].map((output) => output && buffered(output))
  const releasePipe = child.stdio[releaseFd]
  if (child.pid === undefined || !(releasePipe instanceof Writable)) throw new Error(`${file} did not start.`)
  // A child that ends without reading its input is reported through its exit.
  releasePipe.on('error', () => {})
  return {
    pid: child.pid,
    stdin: child.stdin,
    stdout,
    stderr,
    exited,
    release: () => void releasePipe.write(release),
    abandon() {
      releasePipe.destroy()
      // A host that cannot hold a child has let it run. This handle cannot reach a reused PID.
      if (!release) child.kill('SIGKILL')
    },
  }
}

function buffered(output: Readable): Readable {
  return pipeline(output, new PassThrough(), () => {})
}
