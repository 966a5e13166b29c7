import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process'
import { defer } from './clean-up.ts'

export interface Outcome {
  code: number | null
  signal: NodeJS.Signals | null
  stdout: string
  stderr: string
}

export interface Child {
  process: ChildProcess
  pid: number
  /** What it has printed so far. */
  output: { stdout: string; stderr: string }
  /** Settles once it has exited and its output has ended. */
  ended: Promise<Outcome>
}

/** Starts a program with no input. If it still runs at clean-up, it is killed and joined. */
export function start(file: string, args: string[], options: SpawnOptions = {}): Child {
  const child = spawn(file, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options })
  const output = { stdout: '', stderr: '' }
  child.stdout?.setEncoding('utf8').on('data', (text: string) => (output.stdout += text))
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (output.stderr += text))
  const exited = new Promise((resolve) => child.once('exit', resolve).once('error', resolve))
  const ended = new Promise<Outcome>((resolve, reject) => {
    child.once('error', reject).once('close', (code, signal) => resolve({ code, signal, ...output }))
  })
  defer(() => {
    child.kill('SIGKILL')
    return exited
  })
  return { process: child, pid: child.pid ?? Number.NaN, output, ended }
}

/** Runs a program to its end, whatever its exit status. */
export function run(file: string, args: string[], options: SpawnOptions = {}): Promise<Outcome> {
  return start(file, args, options).ended
}
