// /proc is memory, and a trip through the thread pool costs more than a read of it, so reads here are synchronous.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import { posix } from 'node:path'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import type { Listener } from '../../../shared/processes.ts'
import type { Host, Machine, Probe, ProcessEntry } from '../host.ts'
import { findExecutable, isProvenGone, thisSystem } from '../local.ts'
import { holdInWrapper, loginArguments, sendSignal, userShell } from '../posix.ts'
import { childIdIn, parseListeningSockets, parseStat } from './proc-formats.ts'

export const linuxHost: Host = {
  ...thisSystem,
  path: posix,
  machine: async () => machine(),
  probe: async (pid) => probe(pid),
  processes: async () => processes(),
  async signal(targets, signal) {
    for (const { pid, start } of targets) {
      const now = probe(pid)
      if (now.kind === 'running' && now.start === start) sendSignal(pid, signal)
    }
  },
  listeners: async (pids) => listeners(pids),
  hold: holdInWrapper,
  leaderOf: async (pid) => probe(pid),
  defaultShell: (env) => ({ file: userShell(env), args: [] }),
  loginArguments,
  which: findExecutable,
}

function machine(): Machine {
  return {
    // Containers often have no machine-id.
    host: ifVisible(() => readFileSync('/etc/machine-id', 'utf8').trim()) || hostname(),
    hostname: hostname(),
    boot: readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim(),
    pidNamespace: readlinkSync('/proc/self/ns/pid'),
  }
}

function probe(pid: number): Probe {
  try {
    const { dead, start, stopped } = parseStat(readFileSync(`/proc/${pid}/stat`, 'utf8'))
    return dead ? { kind: 'gone' } : { kind: 'running', pid, start, ...(stopped && { stopped }) }
  } catch (error) {
    return isProvenGone(pid) ? { kind: 'gone' } : { kind: 'unknown', cause: messageOf(error) }
  }
}

function processes(): ProcessEntry[] {
  return readdirSync('/proc').flatMap((entry) => {
    const text = /^\d+$/.test(entry) && ifVisible(() => readFileSync(`/proc/${entry}/stat`, 'utf8'))
    if (!text) return []
    const { dead, stopped: _, ...stat } = parseStat(text)
    if (dead) return []
    const environ = ifVisible(() => readFileSync(`/proc/${entry}/environ`, 'latin1'))
    return [{ ...stat, childId: childIdIn(environ ?? '') }]
  })
}

function listeners(pids: number[]): Listener[] {
  const holders = new Map<string | null, number>()
  for (const pid of pids) {
    for (const fd of ifVisible(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const target = ifVisible(() => readlinkSync(`/proc/${pid}/fd/${fd}`))
      holders.set(target, pid)
    }
  }
  return ['tcp', 'tcp6']
    .flatMap((table) => parseListeningSockets(ifVisible(() => readFileSync(`/proc/net/${table}`, 'utf8')) ?? ''))
    .map(({ address, port, inode }) => ({ pid: holders.get(`socket:[${inode}]`) ?? null, address, port }))
}

const GONE_OR_FOREIGN = new Set(['ENOENT', 'ESRCH', 'EACCES', 'EPERM'])

/**
 * Gives null for a process that is gone, or is another user's. Any other error, such as running out of descriptors,
 * must not pass for "nothing there".
 */
function ifVisible<T>(read: () => T): T | null {
  try {
    return read()
  } catch (error) {
    if (GONE_OR_FOREIGN.has(codeOf(error) ?? '')) return null
    throw error
  }
}
