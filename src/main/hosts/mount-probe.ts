// Asks, in another process, whether the file system that holds a path answers. A call of Tender's own on a dead mount
// cannot be cancelled: it takes the main thread, or one of the four that every file operation shares, for good.
import { type ChildProcessByStdio, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import type { Socket } from 'node:net'
import { join, parse } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable, Writable } from 'node:stream'
import { holdInWrapper } from './posix.ts'

/** The start of a pane asks several times in a row, and one shell serves them all. */
const IDLE_MS = 500

/**
 * Looks each path up in a subshell, so that none waits for another. The input ends when Tender does, however it ends,
 * and the shell then kills its own process group. That is why it need not be on record.
 */
const SCRIPT = `
while read -r id && IFS= read -r -d '' path; do
  { echo "asked $id"; [ -e "$path" ]; echo "answered $id"; } &
done
kill -KILL 0`

export interface ProbeListener {
  /** The look-up has begun. The time until then does not count against the file system. */
  asked(): void
  /** An error of the file system is an answer too. */
  answered(): void
  failed(error: Error): void
}

let shell: ProbeShell | null = null

/** Looks up a random name in the absolute `path`, so that no cache can answer in place of the file system. */
export function probeMount(path: string, listener: ProbeListener): void {
  const id = randomUUID()
  const unknownName = join(path, `.tender-${id}`)
  if (process.platform === 'win32') return probeOnWindows(unknownName, listener)
  if (!shell?.isOpen) shell = new ProbeShell()
  shell.ask(id, unknownName, listener)
}

class ProbeShell {
  isOpen = true
  readonly #child: ChildProcessByStdio<Writable, Readable, null>
  readonly #listeners = new Map<string, ProbeListener>()
  #idle: NodeJS.Timeout | undefined

  constructor() {
    const command = { file: '/bin/bash', args: ['--norc', '-c', SCRIPT], cwd: '/', env: {} }
    const { file, args, cwd, env, release } = holdInWrapper(command, 0)
    const child = (this.#child = spawn(file, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'], detached: true }))
    child.on('error', (error) => this.#fail(error.message))
    child.on('exit', (code, signal) => this.#fail(`its shell ended with ${signal ?? code}`))
    child.stdin.on('error', () => {}).write(release)
    createInterface({ input: child.stdout }).on('line', (line) => this.#receive(line))
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref()
  }

  ask(id: string, path: string, listener: ProbeListener): void {
    clearTimeout(this.#idle)
    this.#listeners.set(id, listener)
    this.#child.stdin.write(`${id}\n${path}\0`)
  }

  #receive(line: string): void {
    const [event, id = ''] = line.split(' ')
    const listener = this.#listeners.get(id)
    if (event === 'asked') return listener?.asked()
    this.#listeners.delete(id)
    if (this.#listeners.size === 0) this.#idle = setTimeout(() => this.#close(), IDLE_MS).unref()
    listener?.answered()
  }

  #fail(cause: string): void {
    this.#close()
    for (const listener of this.#listeners.values()) listener.failed(new Error(`Could not check a folder: ${cause}`))
    this.#listeners.clear()
  }

  #close(): void {
    this.isOpen = false
    this.#child.stdin.end()
  }
}

/** A process costs more there, so the system's own drive is trusted. Windows ends the child when Tender ends. */
function probeOnWindows(path: string, listener: ProbeListener): void {
  const { SystemRoot = 'C:\\Windows' } = process.env
  if (parse(path).root.toLowerCase() === parse(SystemRoot).root.toLowerCase()) return listener.answered()
  // A variable that is expanded late is never read as a command.
  const args = ['/d', '/v:on', '/c', 'if exist "!TENDER_PROBE!" rem']
  const options = { cwd: SystemRoot, env: { TENDER_PROBE: path }, windowsHide: true, windowsVerbatimArguments: true }
  spawn(join(SystemRoot, 'System32', 'cmd.exe'), args, { ...options, stdio: 'ignore' })
    .on('spawn', () => listener.asked())
    .on('exit', () => listener.answered())
    .on('error', (error) => listener.failed(error))
    .unref()
}
