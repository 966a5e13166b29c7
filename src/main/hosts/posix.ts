import { userInfo } from 'node:os'
import { posix } from 'node:path'
import { codeOf } from '../../shared/errors.ts'
import type { Command, Environment, HeldCommand, StopSignal } from './host.ts'

/**
 * Descriptors are closed before the wait: an inherited copy of the other end of that pipe would keep a crash of Tender
 * from being seen, and Electron's children would otherwise hold its DevTools port and other panes' ptys.
 */
const WRAPPER = `
for tender_fd in /dev/fd/*; do
  tender_fd=\${tender_fd##*/}
  if [ "$tender_fd" -gt 2 ] && [ "$tender_fd" != "$1" ]; then eval "exec $tender_fd>&-"; fi
done
read -r -u "$1" tender_fd || exit 125
if [ "$1" -gt 2 ]; then eval "exec $1<&-"; fi
shift
exec -- "$@"`

/**
 * Wraps a command in a script that waits to be released. Bash, because dash cannot close a descriptor above 9. `-p`
 * keeps BASH_ENV and exported functions out.
 */
export function holdInWrapper(command: Command, releaseFd: number): HeldCommand {
  const wrapper = ['--noprofile', '--norc', '-p', '-c', WRAPPER, 'tender', String(releaseFd)]
  return { ...command, file: '/bin/bash', args: [...wrapper, command.file, ...command.args], release: '\n' }
}

export function userShell(env: Environment): string {
  return env.SHELL || userInfo().shell || '/bin/sh'
}

export function loginArguments(shell: string, script: string): string[] {
  // csh and tcsh accept -l only as their sole argument.
  return /^t?csh$/.test(posix.basename(shell)) ? ['-ic', script] : ['-i', '-l', '-c', script]
}

/**
 * Signals a process, and passes over one that cannot be signalled. A target that has just ended, or that belongs to
 * another user, shows in the join that follows.
 */
export function sendSignal(pid: number, signal: StopSignal | 'SIGCONT'): void {
  try {
    process.kill(pid, signal)
  } catch (error) {
    if (codeOf(error) !== 'ESRCH' && codeOf(error) !== 'EPERM') throw error
  }
}
