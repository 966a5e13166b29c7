import type { Host } from './host.ts'
import { linuxHost } from './linux/linux-host.ts'

export interface Hosts {
  /** The system that Tender itself runs on. */
  local: Host
  /** Throws for a host that this system cannot reach. */
  get(id: string): Host
}

export function systemHosts(): Hosts {
  return {
    local: linuxHost,
    get(id) {
      if (id !== linuxHost.id) throw new Error(`The host ${id} cannot be reached from this system.`)
      return linuxHost
    },
  }
}
