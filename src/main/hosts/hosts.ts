import type { Host } from './host.ts'
import { linuxHost } from './linux/linux-host.ts'
import { macosHost } from './macos/macos-host.ts'
import type { System } from './query.ts'
import { windowsHost } from './windows/windows-host.ts'
import { isDistroName, listDistros } from './wsl/wsl-exe.ts'
import { wslHost } from './wsl/wsl-host.ts'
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
  if (process.platform === 'darwin') return hostsFrom(macosHost({ root: '/' }))
  if (process.platform !== 'win32') return hostsFrom(linuxHost)
  const windows = { root: process.env.SystemRoot ?? 'C:\\Windows' }
  return hostsFrom(windowsHost(windows), windows)
}

/** `local`, and the distros that the wsl.exe of `windows` runs. */
export function hostsFrom(local: Host, windows?: System): Hosts {
  const distros = new Map<string, Host>()

  function get(id: string): Host {
    if (id === local.id) return local
    // WSL ignores the case of a name, and one distro must have one id, or it would have two locks.
    const name = id.startsWith('wsl:') ? id.slice('wsl:'.length).toLowerCase() : ''
    if (!windows || !isDistroName(name)) throw new Error(`The host ${id} cannot be reached from this system.`)
    const host = distros.get(name) ?? wslHost(windows, name, local)
    distros.set(name, host)
    return host
  }

  return {
    local,
    get,
    async list() {
      const names = windows ? await listDistros(windows) : []
      return [local.id, ...names.map((name) => get(`wsl:${name}`).id)]
    },
    locate(path) {
      const inside = parseWslPath(path)
      return inside ? { host: get(`wsl:${inside.distro}`), path: inside.path } : { host: local, path }
    },
  }
}
