import { mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Host } from '../../../src/main/hosts/host.ts'
import { type Hosts, hostsFrom, systemHosts } from '../../../src/main/hosts/hosts.ts'
import { linuxHost } from '../../../src/main/hosts/linux/linux-host.ts'
import { macosHost } from '../../../src/main/hosts/macos/macos-host.ts'
import { tempFolder } from '../../support/temp-folder.ts'

export interface Subject {
  hosts: Hosts
  host: Host
  /** Node, by a name that the host can start. */
  node: string
}

export interface StandIn extends Subject {
  root: string
  /** Replaces the program that lists processes with a shell script. */
  sabotage(script: string): void
}

export function install(root: string, path: string, script: string): string {
  const file = join(root, path)
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  return file
}

function systemOf(programs: string[], source: string): { root: string; sabotage(script: string): void } {
  const root = tempFolder()
  const script = join(import.meta.dirname, source)
  for (const path of programs) {
    const [runner, first] = source.endsWith('.sh') ? ['/bin/bash', root] : [process.execPath, basename(path)]
    install(root, path, `STAND_IN='${root}' exec '${runner}' '${script}' '${first}' "$@"`)
  }
  return { root, sabotage: (replacement) => void install(root, programs[0]!, replacement) }
}

export function realSystem(): Subject {
  const hosts = systemHosts()
  return { hosts, host: hosts.local, node: process.execPath }
}

export function macos(timeoutMs?: number): StandIn {
  const administrative = ['ioreg', 'sysctl', 'lsof', 'netstat'].map((name) => `usr/sbin/${name}`)
  const system = systemOf(['bin/ps', 'bin/launchctl', 'usr/bin/osascript', ...administrative], 'macos.js')
  const host = macosHost({ root: system.root, timeoutMs })
  return { ...system, hosts: hostsFrom(host), host, node: process.execPath }
}

/** The distro's home folder is `home` under the root. */
export function wsl(timeoutMs?: number): StandIn {
  const system = systemOf(['System32/wsl.exe'], 'wsl.sh')
  mkdirSync(join(system.root, 'home'))
  const hosts = hostsFrom(linuxHost, { root: system.root, timeoutMs })
  return { ...system, hosts, host: hosts.get('wsl:Ubuntu-24.04'), node: process.execPath }
}

/** The stand-ins report this system's /proc. */
export const hasStandIns = process.platform === 'linux'
