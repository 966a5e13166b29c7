import { setTimeout as sleep } from 'node:timers/promises'
import type { Environment, Host } from '../hosts/host.ts'
import { withoutLaunchingTerminal } from '../hosts/launching-terminal.ts'
import { askLoginShell, LOGIN_TIMEOUT_MS } from './login-environment.ts'
import type { Run } from './run.ts'

export type LoginEnvironments = (host: Host) => Promise<Environment>

export const LOGIN_TIMES = {
  firstMs: LOGIN_TIMEOUT_MS,
  /** A shell that was too slow gets this long the next time. */
  againMs: 60_000,
  /** Callers wait only for the first part of that, so that a profile which always hangs costs little. */
  waitAgainMs: 3000,
}

/**
 * Asks each host's login shell, and keeps its answer for the run. A host that could not be reached, or whose shell
 * was too slow, is asked again at the next call.
 */
export function loginEnvironments({ children, log }: Run, times = LOGIN_TIMES): LoginEnvironments {
  const cache = new Map<string, Promise<Environment>>()
  const slow = new Set<string>()

  async function ask(host: Host, timeoutMs: number): Promise<Environment> {
    try {
      const { env, timedOut } = await askLoginShell(children, host, log, timeoutMs)
      if (timedOut) slow.add(host.id)
      if (timedOut) cache.delete(host.id)
      else cache.set(host.id, Promise.resolve(env))
      return env
    } catch (error) {
      cache.delete(host.id)
      throw error
    }
  }

  function askAgain(host: Host): Promise<Environment> {
    const meanwhile = sleep(times.waitAgainMs, null, { ref: false })
      .then(() => host.environment())
      .then(withoutLaunchingTerminal)
    return Promise.race([ask(host, times.againMs), meanwhile])
  }

  return (host) => {
    const asked = cache.get(host.id) ?? (slow.has(host.id) ? askAgain(host) : ask(host, times.firstMs))
    cache.set(host.id, asked)
    return asked
  }
}
