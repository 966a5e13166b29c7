import { hostname } from 'node:os'
import { join, win32 } from 'node:path'
import type { Listener } from '../../../shared/processes.ts'
import { searchableFor } from '../answering.ts'
import type { Environment, Host, Machine } from '../host.ts'
import { probeListed } from '../listed-probe.ts'
import { thisSystem } from '../local.ts'
import { ownEnvironment, withSystemNodeOptions } from '../own-environment.ts'
import { query, type System } from '../query.ts'
import { batched, memoized } from '../sharing.ts'
import { systemText } from '../system-text.ts'
import { inHiddenConsole } from './hidden-console.ts'
import { powershellPath, throughPowerShell } from './powershell.ts'
import { ProcessTrees } from './process-trees.ts'
import { findProgram, splitWindowsCommandLine, startable } from './windows-commands.ts'

/** MAX_PATH, less room in a folder for the name of a database's journal. Node marks long paths itself, SQLite does not. */
const LONGEST_PLAIN_PATH = 230

/** netstat translates the word LISTENING, but in every language only a listener has no remote port. */
const LISTENING = /^ *TCP +\[?([^\s\]]+)\]?:(\d+) +\S+:0 .* (\d+)\s*$/gm

/** Where Windows keeps the variables of the user, which win, and those of the machine. */
const VARIABLE_KEYS = [
  String.raw`HKCU\Environment`,
  String.raw`HKLM\SYSTEM\CurrentControlSet\Control\Session Manager\Environment`,
]

export function windowsHost(system: System): Host {
  const program = (name: string): string => join(system.root, 'System32', name)
  const ask = async (name: string, args: string[]): Promise<string> =>
    systemText(await query(program(name), args, { env: ownEnvironment(), timeoutMs: system.timeoutMs }))
  const powershell = throughPowerShell(system)
  const list = batched(powershell.list)
  const trees = new ProcessTrees(process.pid)

  async function machine(): Promise<Machine> {
    const key = String.raw`HKLM\SOFTWARE\Microsoft\Cryptography`
    const host = /REG_SZ\s+(\S+)/.exec(await ask('reg.exe', ['query', key, '/v', 'MachineGuid', '/reg:64']))?.[1]
    if (!host) throw new Error('Windows did not name this machine')
    // A start is a date, so it tells boots apart by itself. The boot time that Windows reports drifts.
    return { host, hostname: hostname(), boot: '', pidNamespace: '' }
  }

  const nodeOptions = memoized(async () => {
    const asked = VARIABLE_KEYS.map((key) => ask('reg.exe', ['query', key, '/v', 'NODE_OPTIONS']).catch(() => ''))
    const value = /REG_(?:EXPAND_)?SZ +(.+)/.exec((await Promise.all(asked)).join('\n'))?.[1]
    return value?.replace(/%(\w+)%/g, (whole, name: string) => process.env[name] ?? whole)
  })

  async function listeners(pids: number[]): Promise<Listener[]> {
    return [...(await ask('netstat.exe', ['-ano'])).matchAll(LISTENING)].map(([, address = '', port, pid]) => ({
      pid: pids.includes(Number(pid)) ? Number(pid) : null,
      address,
      port: Number(port),
    }))
  }

  return {
    ...thisSystem,
    path: win32,
    utf8Locale: null,
    machine: memoized(machine),
    probe: (pid) => probeListed(pid, list),
    processes: async () => trees.place(await list()),
    async commandOf(pid) {
      const words = splitWindowsCommandLine(await powershell.commandLineOf(pid))
      // Only a debugger can read the variables of another process.
      return words.length > 0 ? { words, isExact: true, variables: null } : null
    },
    // Windows has no polite signal that reaches a process in another console, and nothing there waits to be continued.
    signal: async (targets, signal) => (signal === 'SIGCONT' ? undefined : powershell.terminate(targets)),
    listeners,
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
    defaultShell: (env) => ({ file: findProgram('pwsh.exe', env) ?? powershellPath(system), args: ['-NoLogo'] }),
    loginArguments: () => null,
    which: async (name, env) => findProgram(name, await searchableFor(name, env, ';')),
  }
}

/** Windows usually spells it `Path`, and a copy of the environment no longer ignores case. */
function withUpperCasePath(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.replace(/^path$/i, 'PATH'), value]))
}
