import { randomUUID } from 'node:crypto'
import { posix } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../../shared/errors.ts'
import type { Listener } from '../../../shared/processes.ts'
import type { Environment, Host, Machine, Probe, ProcessEntry } from '../host.ts'
import { childIdIn, parseCommand, parseListeningSockets, parseStat } from '../linux/proc-formats.ts'
import { isProvenGone } from '../local.ts'
import { holdInWrapper, loginArguments } from '../posix.ts'
import { QUERY_TIMEOUT_MS, type System } from '../query.ts'
import { batched, memoized } from '../sharing.ts'
import { parseVariables, withoutShellState } from '../variables.ts'
import { BASH, queryInside, throughWsl } from './wsl-exe.ts'
import { windowsPath, withoutDrives } from './wsl-paths.ts'
import { COMMAND, SIGNAL, SNAPSHOT, SOCKETS, WHICH } from './wsl-scripts.ts'

/** A child's wsl.exe and the query that looks for it start side by side, so the first query can be too early. */
const LEADER_POLL_MS = 20

export function wslHost(system: System, distro: string, windows: Host): Host {
  const exec: Host['exec'] = (file, args, { env = {}, timeoutMs = system.timeoutMs } = {}) =>
    queryInside({ ...system, timeoutMs }, distro, [file, ...args], env)
  const bash = (script: string, args: string[] = [], env: Environment = {}): Promise<string> =>
    queryInside(system, distro, [...BASH, script, 'tender', ...args], { ...env, LC_ALL: 'C' })
  // Never cached: a distro stops when it is idle, and starts again with new PIDs.
  const snapshot = batched(async () => parseSnapshot(await bash(SNAPSHOT)))

  async function machine(): Promise<Machine> {
    const [{ host, hostname }, { boot }] = await Promise.all([windows.machine(), snapshot()])
    return { host: `${host}/${distro}`, hostname: `${distro} on ${hostname}`, boot, pidNamespace: '' }
  }

  async function find(matches: (entry: ProcessEntry) => boolean): Promise<Probe> {
    try {
      const [first] = (await snapshot()).processes.filter(matches).sort((a, b) => Number(a.start) - Number(b.start))
      return first ? { kind: 'running', pid: first.pid, start: first.start } : { kind: 'gone' }
    } catch (error) {
      return { kind: 'unknown', cause: messageOf(error) }
    }
  }

  /** Finds a child inside the distro by its id. `pid` is that of wsl.exe, which does not say what it started. */
  async function leaderOf(pid: number, childId: string): Promise<Probe> {
    const deadline = performance.now() + (system.timeoutMs ?? QUERY_TIMEOUT_MS)
    while (performance.now() < deadline) {
      const ended = isProvenGone(pid)
      const leader = await find((entry) => entry.childId === childId && entry.session === entry.pid)
      if (leader.kind !== 'gone' || ended) return leader
      await sleep(LEADER_POLL_MS)
    }
    return { kind: 'unknown', cause: `it did not appear in ${distro}, which has to run on WSL 2` }
  }

  async function listeners(pids: number[]): Promise<Listener[]> {
    const [tables = '', ...descriptors] = (await bash(SOCKETS, pids.map(String))).split('\0')
    return parseListeningSockets(tables).map(({ address, port, inode }) => {
      const pid = pids.find((_, index) => descriptors[index]?.includes(`socket:[${inode}]`)) ?? null
      return { pid, address, port }
    })
  }

  const environment = memoized(async (): Promise<Environment> => {
    // WSL gives each call an interop socket of its own.
    const { WSL_INTEROP: _socket, ...env } = parseVariables(await exec('/usr/bin/env', ['-0']))
    return withoutShellState(env)
  })

  return {
    id: `wsl:${distro}`,
    path: posix,
    utf8Locale: 'C.UTF-8',
    machine,
    probe: (pid) => find((entry) => entry.pid === pid),
    processes: async () => (await snapshot()).processes,
    async commandOf(pid) {
      const marker = randomUUID()
      const [cmdline = '', environ = ''] = (await bash(COMMAND, [String(pid), marker])).split(marker)
      return parseCommand(cmdline, environ)
    },
    async signal(targets, signal) {
      await bash(SIGNAL, [signal, ...targets.flatMap(({ pid, start }) => [String(pid), start])])
    },
    listeners,
    hold(command, releaseFd) {
      // Only the three standard descriptors cross into a distro.
      const held = releaseFd === 0 ? holdInWrapper(command, releaseFd) : { ...command, release: '' }
      return { ...held, ...throughWsl(system, distro, held) }
    },
    inBackground: windows.inBackground,
    leaderOf,
    userHome: async () => (await environment()).HOME ?? '/',
    outsidePath: (path) => windowsPath(distro, path),
    realPath: async (path) => (await exec('/usr/bin/realpath', ['-e', '--', path])).slice(0, -1),
    exec,
    environment: async () => ({ ...(await environment()) }),
    defaultShell: (env) => ({ file: env.SHELL || '/bin/bash', args: ['-l'] }),
    loginArguments,
    which: async (name, env) =>
      (await bash(WHICH, [name], { PATH: withoutDrives(env.PATH ?? '') || '/nonexistent' })) || null,
  }
}

function parseSnapshot(output: string): { boot: string; processes: ProcessEntry[] } {
  const [kernelBoot, ...fields] = output.split('\0')
  const processes: ProcessEntry[] = []
  for (let index = 0; index + 1 < fields.length; index += 2) {
    const { dead, ...stat } = parseStat(fields[index] ?? '')
    if (!dead) processes.push({ ...stat, childId: childIdIn(fields[index + 1] ?? '') })
  }
  // Distros share a kernel, so it is PID 1 that shows a restart. Where it is hidden, others may be too.
  const init = processes.find(({ pid }) => pid === 1)
  if (!init) throw new Error('The distro hides some of its processes')
  return { boot: `${kernelBoot}/${init.start}`, processes }
}
