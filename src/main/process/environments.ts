import type { Environment, Host } from '../hosts/host.ts'
import { loginEnvironment } from './login-environment.ts'
import type { Run } from './run.ts'

export type LoginEnvironments = (host: Host) => Promise<Environment>

/** Asks each host's login shell once a run. A host that could not be reached is asked again. */
export function loginEnvironments({ children, log }: Run): LoginEnvironments {
  const known = new Map<string, Promise<Environment>>()
  return (host) => {
    const asked = known.get(host.id) ?? loginEnvironment(children, host, log)
    known.set(host.id, asked)
    asked.catch(() => known.delete(host.id))
    return asked
  }
}
