import type { HeldCommand } from '../host.ts'
import { forOwnExecutable } from '../own-environment.ts'

/** Fixed text. It gives the command the user's variables back, runs it on the same streams, and exits as it did. */
const RELAY = `
const [file, ...args] = process.argv.slice(1)
const { ELECTRON_RUN_AS_NODE, TENDER_USER_NODE_OPTIONS: NODE_OPTIONS, TENDER_USER_NODE_EXTRA_CA_CERTS, ...env } = process.env
require('node:child_process')
  .spawn(file, args, { stdio: 'inherit', windowsHide: true, env: { ...env, NODE_OPTIONS } })
  .on('error', (error) => (console.error(error.message), process.exit(127)))
  .on('exit', (code) => process.exit(code ?? 1))`

/**
 * Runs a command under a small Node process that gives it a hidden console. Started `detached` it would have none, so
 * PowerShell would not run and each program below it would open a window. Started otherwise it would be killed with
 * Tender, which breaks the chain of parents by which the guardian finds the rest.
 */
export function inHiddenConsole({ file, args, env, ...rest }: HeldCommand): HeldCommand {
  return {
    ...rest,
    file: process.execPath,
    args: ['--eval', RELAY, '--', file, ...args],
    env: { ...forOwnExecutable(env), ELECTRON_RUN_AS_NODE: '1' },
  }
}
