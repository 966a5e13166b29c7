import type { Children } from './children.ts'
import { withPipes } from './spawners.ts'

/**
 * Starts the process that ends this run's children if Tender is killed. It learns of that from the end of its
 * standard input, and is in a session of its own so that a signal to Tender's group misses it.
 */
export async function startGuardian(children: Children, script: string, dataFolder: string): Promise<void> {
  const host = children.hosts.local
  const command = {
    file: process.execPath,
    args: [script, dataFolder, JSON.stringify(children.self)],
    cwd: dataFolder,
    env: { ...(await host.environment()), ELECTRON_RUN_AS_NODE: '1' },
  }
  const spec = { host, command, role: 'guardian', subject: 'guardian', label: 'Guardian' } as const
  await children.start(spec, withPipes('ignore', 'ignore'))
}
