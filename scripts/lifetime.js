// The scripts end as Tender does: the first signal starts the clean-up, later ones are ignored, and the process then
// dies of the first, so that a calling shell loop stops. Plain JavaScript, as set-up runs on the system's Node.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { SetUpError } from '../launcher/runtime-folder.js'

/** Time for a step to clean up after itself, before it is killed. */
const GRACE_MS = 10_000
const PARENT_POLL_MS = 250

const interruption = new AbortController()

/**
 * Runs a script to its end, `finally` blocks included, whatever signals arrive.
 * @param {() => Promise<number>} main Returns the exit status.
 */
export async function runScript(main) {
  const { signal } = interruption
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort(name))
  hangUpWithNpm()
  try {
    process.exitCode = await main()
  } catch (error) {
    if (!signal.aborted) console.error(error instanceof SetUpError ? error.message : error)
    process.exitCode = 1
  }
  if (!signal.aborted) return
  process.removeAllListeners(signal.reason)
  process.kill(process.pid, signal.reason)
}

/**
 * Runs a program in the foreground, passes the script's first signal on to it, and returns its exit status.
 * @param {string} file
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>}
 */
export async function runStep(file, args, options = {}) {
  const { signal } = interruption
  signal.throwIfAborted()
  const child = spawn(file, args, { stdio: 'inherit', ...options })
  const stop = () => {
    child.kill(process.platform === 'win32' ? 'SIGTERM' : signal.reason)
    setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref()
  }
  signal.addEventListener('abort', stop)
  const [code] = await once(child, 'exit').finally(() => signal.removeEventListener('abort', stop))
  signal.throwIfAborted()
  return code ?? 1
}

/** @type {(...step: Parameters<typeof runStep>) => Promise<void>} */
export const requireStep = async (file, args, options) => {
  const status = await runStep(file, args, options)
  if (status !== 0) throw new SetUpError(`${[file, ...args].join(' ')} failed with status ${status}.`)
}

export function throwIfInterrupted() {
  interruption.signal.throwIfAborted()
}

/** npm passes a signal only to the shell between it and the script. When that shell dies, the script hangs up. */
export function hangUpWithNpm() {
  if (!process.env.npm_lifecycle_event) return
  const parent = process.ppid
  const watch = setInterval(() => {
    if (process.ppid === parent) return
    clearInterval(watch)
    process.kill(process.pid, 'SIGHUP')
  }, PARENT_POLL_MS).unref()
}
