import { execFile } from 'node:child_process'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { SetUpError } from './runtime-folder.js'

/**
 * Runs a step of the set-up quietly, and returns what it printed.
 * @param {string} file
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv }} [options]
 */
export async function runQuietly(file, args, options = {}) {
  try {
    return (await promisify(execFile)(file, args, { ...options, maxBuffer: Infinity })).stdout
  } catch (cause) {
    const { stderr, message } = /** @type {Error & { stderr?: string }} */ (cause)
    throw new SetUpError(`${file} failed: ${stderr?.trim() || message}`, { cause })
  }
}

/**
 * The command that runs npm. On Windows `npm` is a batch file, which would need a shell.
 * @param {string[]} args
 * @returns {[file: string, args: string[]]}
 */
export function npmCommand(...args) {
  if (process.platform !== 'win32') return ['npm', args]
  const cli = process.env.npm_execpath ?? join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js')
  return [process.execPath, [cli, ...args]]
}
