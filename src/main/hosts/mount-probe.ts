// Asks, in another process, whether the file system that holds a path answers. A call of Tender's own on a dead mount
// cannot be cancelled: it takes the main thread, or one of the four that every file operation shares, for good.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import type { Socket } from 'node:net'
import { join, parse } from 'node:path'
import { createInterface } from 'node:readline'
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

type Ask = (id: string, path: string, listener: ProbeListener) => void

let askShell: Ask | null = null

/** Looks up a random name in the absolute `path`, so that no cache can answer in place of the file system. */
export function probeMount(path: string, listener: ProbeListener): void {
  const id = randomUUID()
  const unknownName = join(path, `.tender-${id}`)
  if (process.platform === 'win32') return probeOnWindows(unknownName, listener)
  askShell ??= startShell()
  askShell(id, unknownName, listener)
}

function startShell(): Ask {
  const command = { file: '/bin/bash', args: ['--norc', '-c', SCRIPT], cwd: '/', env: {} }
  const { file, args, cwd, env, release } = holdInWrapper(command, 0)
  const child = spawn(file, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'], detached: true })
  const listeners = new Map<string, ProbeListener>()
  let idle: NodeJS.Timeout | undefined

  const ask: Ask = (id, path, listener) => {
    clearTimeout(idle)
    listeners.set(id, listener)
    child.stdin.write(`${id}\n${path}\0`)
  }
  const close = (): void => {
    if (askShell === ask) askShell = null
    child.stdin.end()
  }
  const fail = (cause: string): void => {
    close()
    for (const listener of listeners.values()) listener.failed(new Error(`Could not check a folder: ${cause}`))
    listeners.clear()
  }
  child.on('error', (error) => fail(error.message))
  child.on('exit', (code, signal) => fail(`its shell ended with ${signal ?? code}`))
  child.stdin.on('error', () => {}).write(release)
  createInterface({ input: child.stdout }).on('line', (line) => {
    const [event, id = ''] = line.split(' ')
    const listener = listeners.get(id)
    if (event === 'asked') return listener?.asked()
    listeners.delete(id)
    if (listeners.size === 0) idle = setTimeout(close, IDLE_MS).unref()
    listener?.answered()
  })
  for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref()
  return ask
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
