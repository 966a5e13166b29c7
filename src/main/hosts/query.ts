import { execFile } from 'node:child_process'
import { basename } from 'node:path'
import type { Environment } from './host.ts'
import { systemText } from './system-text.ts'
import { wslFailureText } from './wsl/wsl-output.ts'

/** A distro that has to boot first takes several seconds. */
export const QUERY_TIMEOUT_MS = 20_000

/** Far above a listing of every process with its environment. */
const OUTPUT_LIMIT_BYTES = 64 * 1024 * 1024

/** Where a system's own programs are, and how long one may take. */
export interface System {
  root: string
  timeoutMs?: number
}

interface QueryOptions {
  env: Environment
  timeoutMs?: number
  signal?: AbortSignal
  /** The exit status with which the program says that it found nothing. */
  emptyStatus?: number
}

/** Runs a program and gives its output. Rejects with its error text, or when it is killed at its time limit. */
export function query(file: string, args: string[], options: QueryOptions): Promise<Buffer> {
  const { env, timeoutMs: timeout = QUERY_TIMEOUT_MS, emptyStatus, signal } = options
  const limits = { timeout, signal, killSignal: 'SIGKILL', maxBuffer: OUTPUT_LIMIT_BYTES } as const
  return new Promise((resolve, reject) => {
    execFile(file, args, { ...limits, env, encoding: 'buffer', windowsHide: true }, (error, stdout, stderr) => {
      if (!error || error.code === emptyStatus) return resolve(stdout)
      if (error.killed) return reject(new Error(`${basename(file)} did not answer within ${timeout / 1000} s`))
      // The standard output may hold secrets, as a listing by ps does.
      const cause = (file.endsWith('wsl.exe') ? wslFailureText(stdout, stderr, error.code) : systemText(stderr)).trim()
      reject(new Error(`${basename(file)} failed: ${cause || (error.signal ?? error.code)}`))
    }).stdin?.end()
  })
}
