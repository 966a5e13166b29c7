import { forOwnExecutable } from '../hosts/own-environment.ts'
import type { Children } from './children.ts'
import { withPipes } from './spawners.ts'

/** A shell does the waiting, since a second Electron would slow the launch and hold memory for as long as the app runs. */
const ONCE_INPUT_ENDS = 'read -r _; exec "$@"'

/**
 * Starts the process that ends this run's children if Tender is killed. It learns of that from the end of its
 * standard input, and is in a session of its own so that a signal to Tender's group misses it.
 */
export async function startGuardian(children: Children, script: string, dataFolder: string): Promise<void> {
  const host = children.hosts.local
  const args = [script, dataFolder, JSON.stringify(children.self)]
  const command = {
    ...(process.platform === 'win32'
      ? { file: process.execPath, args }
      : { file: '/bin/sh', args: ['-c', ONCE_INPUT_ENDS, 'tender-guardian', process.execPath, ...args] }),
    cwd: dataFolder,
    env: { ...forOwnExecutable(await host.environment()), ELECTRON_RUN_AS_NODE: '1' },
  }
  const spec = { host, command, role: 'guardian', subject: 'guardian', label: 'Guardian' } as const
  // It is Tender's own executable, which needs no console.
  await children.start(spec, { ...withPipes('ignore', 'ignore'), isInBackground: false })
}
