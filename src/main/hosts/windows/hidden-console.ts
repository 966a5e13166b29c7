import type { HeldCommand } from '../host.ts'
import { forOwnExecutable } from '../own-environment.ts'

/**
 * Fixed text. It waits for `waitBytes` of input, gives the command the user's variables back, runs it on the same streams,
 * and exits as it did.
 */
const RELAY = `
const [waitBytes, file, ...args] = process.argv.slice(1)
try {
  if (waitBytes > 0 && require('node:fs').readSync(0, Buffer.alloc(+waitBytes)) === 0) process.exit(125)
} catch {
  process.exit(125)
}
const { ELECTRON_RUN_AS_NODE, TENDER_USER_NODE_OPTIONS: NODE_OPTIONS, TENDER_USER_NODE_EXTRA_CA_CERTS, ...env } = process.env
require('node:child_process')
  .spawn(file, args, { stdio: 'inherit', windowsHide: true, env: { ...env, NODE_OPTIONS } })
  .on('error', (error) => (console.error(error.message), process.exit(127)))
  .on('exit', (code) => process.exit(code ?? 1))`

/**
 * Runs a command under a small Node process that gives it a hidden console. Started `detached` it would have none, so
 * PowerShell would not run and each program below it would open a window. Started otherwise it would be in libuv's job,
 * and be killed with Tender even if it is a claimant.
 *
 * That process also holds a command that nothing else holds, so that it is in its job before it can start anything.
 */
export function inHiddenConsole({ file, args, env, cwd, release }: HeldCommand): HeldCommand {
  return {
    cwd,
    release: release || '\n',
    file: process.execPath,
    args: ['--eval', RELAY, '--', release ? '0' : '1', file, ...args],
    env: { ...forOwnExecutable(env), ELECTRON_RUN_AS_NODE: '1' },
  }
}
