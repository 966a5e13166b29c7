import { realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import which from 'which'
import { codeOf } from '../../shared/errors.ts'
import { requireAnswer, searchableFor } from './answering.ts'
import type { Environment, Host } from './host.ts'
import { ownEnvironment } from './own-environment.ts'
import { query } from './query.ts'

/** The parts of the local host that are the same on every system. */
export const thisSystem = {
  id: 'local',
  userHome: async () => homedir(),
  outsidePath: (path) => path,
  // Unlike the callback form, this one asks the system, which also gives the true case.
  realPath: (path) => requireAnswer(path).then(() => realpath(path)),
  exec: async (file, args, { env, inherit = true, timeoutMs, signal } = {}) =>
    String(await query(file, args, { env: { ...(inherit && ownEnvironment()), ...env }, timeoutMs, signal })),
  environment: async () => ownEnvironment(),
  inBackground: (command) => command,
} satisfies Partial<Host>

export async function findExecutable(name: string, env: Environment): Promise<string | null> {
  const { PATH } = await searchableFor(name, env, ':')
  // `which` takes an empty path to mean this process's own.
  return which(name, { path: PATH || '/nonexistent', nothrow: true })
}

/** Only ESRCH proves death: a process can be hidden from a listing, as under `hidepid`. */
export function isProvenGone(pid: number): boolean {
  try {
    process.kill(pid, 0)
    return false
  } catch (error) {
    return codeOf(error) === 'ESRCH'
  }
}
