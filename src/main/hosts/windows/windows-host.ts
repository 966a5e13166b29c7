import { hostname } from 'node:os'
import { join, win32 } from 'node:path'
import { searchableFor } from '../answering.ts'
import type { Environment, Host, Machine } from '../host.ts'
import { probeListed } from '../listed-probe.ts'
import { thisSystem } from '../local.ts'
import { withSystemNodeOptions } from '../own-environment.ts'
import type { System } from '../query.ts'
import { batched, memoized } from '../sharing.ts'
import { ChildJobs } from './child-jobs.ts'
import { inHiddenConsole } from './hidden-console.ts'
import { ProcessTrees } from './process-trees.ts'
import { registryText } from './registry.ts'
import { tcpListeners } from './tcp-listeners.ts'
import { findProgram, splitWindowsCommandLine, startable } from './windows-commands.ts'
import { commandLineOf, listProcesses, terminate } from './windows-processes.ts'

/** MAX_PATH, less room in a folder for the name of a database's journal. Node marks long paths itself, SQLite does not. */
const LONGEST_PLAIN_PATH = 230

export function windowsHost(system: System): Host {
  const program = (...path: string[]): string => join(system.root, 'System32', ...path)
  const list = batched(listProcesses)
  const trees = new ProcessTrees(process.pid)
  const jobs = new ChildJobs()

  return {
    ...thisSystem,
    path: win32,
    utf8Locale: null,
    machine: memoized(machine),
    probe: (pid) => probeListed(pid, list),
    processes: async () => jobs.place(await list(), trees),
    jobs,
    async commandOf(pid) {
      const words = splitWindowsCommandLine(commandLineOf(pid) ?? '')
      // Windows documents no way to read the variables of another process.
      return words.length > 0 ? { words, isExact: true, variables: null } : null
    },
    // Windows has no polite signal that reaches a process in another console, and nothing there waits to be continued.
    signal: async (targets, signal) => (signal === 'SIGCONT' ? undefined : targets.forEach(terminate)),
    listeners: tcpListeners,
    hold: (command) => ({ ...startable(command, program('cmd.exe')), release: '' }),
    inBackground: inHiddenConsole,
    leaderOf: (pid, childId) =>
      probeListed(pid, async () =>
        (await list())
          .filter((entry) => entry.pid === pid)
          .map((entry) => ({ ...entry, dead: !trees.claim(entry, childId) })),
      ),
    outsidePath: (path) => (path.length > LONGEST_PLAIN_PATH ? win32.toNamespacedPath(path) : path),
    environment: async () => withUpperCasePath(await withSystemNodeOptions(nodeOptions)),
    defaultShell: (env) => ({
      file: findProgram('pwsh.exe', env) ?? program('WindowsPowerShell', 'v1.0', 'powershell.exe'),
      args: ['-NoLogo'],
    }),
    loginArguments: () => null,
    which: async (name, env) => findProgram(name, await searchableFor(name, env, ';')),
  }
}

async function machine(): Promise<Machine> {
  const host = registryText('HKLM', String.raw`SOFTWARE\Microsoft\Cryptography`, 'MachineGuid')
  if (!host) throw new Error('Windows did not name this machine')
  // A start is a date, so it tells boots apart by itself. The boot time that Windows reports drifts.
  return { host, hostname: hostname(), boot: '', pidNamespace: '' }
}

/** The user's variable, or else the machine's. */
async function nodeOptions(): Promise<string | undefined> {
  return (
    registryText('HKCU', 'Environment', 'NODE_OPTIONS') ??
    registryText('HKLM', String.raw`SYSTEM\CurrentControlSet\Control\Session Manager\Environment`, 'NODE_OPTIONS')
  )
}

/** Windows usually spells it `Path`, and a copy of the environment no longer ignores case. */
function withUpperCasePath(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.replace(/^path$/i, 'PATH'), value]))
}
