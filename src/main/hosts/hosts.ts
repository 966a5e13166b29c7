import type { Host } from './host.ts'
import { linuxHost } from './linux/linux-host.ts'
import { parseWslPath } from './wsl/wsl-paths.ts'

export interface Hosts {
  /** The system that Tender itself runs on. */
  local: Host
  /** Throws for a host that this system cannot reach. */
  get(id: string): Host
  /** The ids of the reachable hosts, `local` first. Never rejects. */
  list(): Promise<string[]>
  /** The host that a path from the user is on, and the path in that host's terms. Throws as `get` does. */
  locate(path: string): { host: Host; path: string }
}

export function systemHosts(): Hosts {
  const local = linuxHost
  function get(id: string): Host {
    if (id !== local.id) throw new Error(`The host ${id} cannot be reached from this system.`)
    return local
  }
  return {
    local,
    get,
    list: async () => [local.id],
    locate(path) {
      const inside = parseWslPath(path)
      return inside ? { host: get(`wsl:${inside.distro}`), path: inside.path } : { host: local, path }
    },
  }
}
