import { readFileSync, readlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import { posix } from 'node:path'
import { messageOf } from '../../../shared/errors.ts'
import type { Host, Machine, Probe } from '../host.ts'
import { findExecutable, isProvenGone, thisSystem } from '../local.ts'
import { holdInWrapper, loginArguments, sendSignal, userShell } from '../posix.ts'
import { ifVisible, listeners, processLister } from './proc-files.ts'
import { parseCommand, parseStat } from './proc-formats.ts'

const processes = processLister()

export const linuxHost: Host = {
  ...thisSystem,
  path: posix,
  utf8Locale: 'C.UTF-8',
  machine: async () => machine(),
  probe: async (pid) => probe(pid),
  processes: async () => processes(),
  async commandOf(pid) {
    const read = (name: string): string => ifVisible(() => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? ''
    return parseCommand(read('cmdline'), read('environ'))
  },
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
