import { realpath } from 'node:fs/promises'
import { hostname } from 'node:os'
import { posix } from 'node:path'
import type { Listener } from '../../../shared/processes.ts'
import type { Environment, Host, Machine, Probe, ProcessCommand, ProcessEntry } from '../host.ts'
import { probeListed } from '../listed-probe.ts'
import { findExecutable, thisSystem } from '../local.ts'
import { withSystemNodeOptions } from '../own-environment.ts'
import { holdInWrapper, loginArguments, sendSignal, userShell } from '../posix.ts'
import { query, type System } from '../query.ts'
import { batched, memoized } from '../sharing.ts'
import { childIdAfter, parseLsof, parseNetstat, parsePs, parsePsCommand, type PsRow } from './macos-formats.ts'

/** A start time is an identity only if it reads the same in every language and time zone. */
const NEUTRAL: Environment = { LC_ALL: 'C', TZ: 'UTC0' }

/** In the C locale, ps escapes all that is not ASCII. */
const IN_UTF8 = { LC_ALL: '', LC_CTYPE: 'en_US.UTF-8', LC_TIME: 'C', TZ: 'UTC0' }

/** ps prints 0 for every session. JavaScript for Automation is part of the system, and can call getsid(2) and getpgid(2). */
const SESSIONS = `
ObjC.bindFunction('getsid', ['int', ['int']])
ObjC.bindFunction('getpgid', ['int', ['int']])
function run(pids) { return pids.map(Number).map((pid) => $.getsid(pid) + ',' + $.getpgid(pid)).join(' ') }`

export function macosHost({ root, timeoutMs }: System): Host {
  const ask = async (program: string, args: string[], emptyStatus?: number, env = NEUTRAL): Promise<string> =>
    String(await query(posix.join(root, program), args, { env, timeoutMs, emptyStatus }))

  async function ps(flags: string, last: string, env = NEUTRAL): Promise<PsRow[]> {
    const columns = ['pid', 'stat', 'lstart', last].flatMap((column) => ['-o', `${column}=`])
    return parsePs(await ask('bin/ps', [flags, ...columns], undefined, env))
  }
  const list = batched(() => ps('-axww', 'comm'))
  const probe = (pid: number): Promise<Probe> => probeListed(pid, list)

  const nodeOptions = memoized(async () => (await ask('bin/launchctl', ['getenv', 'NODE_OPTIONS'])).trim())

  async function machine(): Promise<Machine> {
    const [platform, session] = await Promise.all([
      ask('usr/sbin/ioreg', ['-rd1', '-c', 'IOPlatformExpertDevice']),
      ask('usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid']),
    ])
    const host = /"IOPlatformUUID" = "([^"]+)"/.exec(platform)?.[1]
    const boot = session.trim()
    if (!host || !boot) throw new Error('macOS did not name this machine and its boot')
    return { host, hostname: hostname(), boot, pidNamespace: '' }
  }

  /**
   * Lists the processes, with their sessions and child ids. A session is asked for by PID, so it counts only between
   * two listings that show the same process.
   */
  async function processes(): Promise<ProcessEntry[]> {
    const before = await list()
    const pids = before.map(({ pid }) => String(pid))
    const sessions = (await ask('usr/bin/osascript', ['-l', 'JavaScript', '-e', SESSIONS, ...pids])).match(
      /-?\d+,-?\d+/g,
    )
    if (sessions?.length !== pids.length) throw new Error('osascript did not give a session for every process')
    const after = new Map((await ps('-axwwE', 'command')).map((row) => [row.pid, row]))
    return before.flatMap(({ pid, start, text }, index) => {
      const now = after.get(pid)
      if (now?.start !== start || now.dead) return []
      const name = posix.basename(text)
      const [session = -1, group = -1] = sessions[index]?.split(',').map(Number) ?? []
      return [{ pid, start, name, session, group, childId: childIdAfter(now.text) }]
    })
  }

  const commands = batched(() => Promise.all(['-axww', '-axwwE'].map((flags) => ps(flags, 'command', IN_UTF8))))

  async function commandOf(pid: number): Promise<ProcessCommand | null> {
    const [plain, withVariables] = (await commands()).map((rows) => rows.find((row) => row.pid === pid))
    return plain && !plain.dead ? parsePsCommand(plain.text, withVariables?.text ?? '') : null
  }

  async function listeners(pids: number[]): Promise<Listener[]> {
    const selection = ['-a', '-p', pids.join(','), '-iTCP', '-sTCP:LISTEN']
    const [ours, all] = await Promise.all([
      pids.length > 0 ? ask('usr/sbin/lsof', ['-nPw', '-Fptn', ...selection], 1).then(parseLsof) : [],
      ask('usr/sbin/netstat', ['-anl', '-p', 'tcp']).then(parseNetstat),
    ])
    const others = all.filter(({ address, port }) => !ours.some((own) => own.address === address && own.port === port))
    return [...ours, ...others]
  }

  /** Without the developer tools, `/usr/bin/git` is a stub that opens a dialog to install them. It is passed over. */
  async function which(name: string, env: Environment): Promise<string | null> {
    const found = await findExecutable(name, env)
    const stub = posix.join(root, 'usr/bin/git')
    if (name !== 'git' || found === null || (await realpath(found)) !== (await realpath(stub).catch(() => null)))
      return found
    const tools = env.DEVELOPER_DIR || (await ask('usr/bin/xcode-select', ['--print-path']).catch(() => '')).trim()
    const developer = tools.replace(/\.app\/?$/, '.app/Contents/Developer')
    if (tools && (await findExecutable(posix.join(developer, 'usr/bin/git'), env))) return found
    const folders = (env.PATH ?? '').split(':')
    const rest = folders.filter((folder) => posix.resolve(folder, name) !== posix.resolve(found))
    return rest.length < folders.length ? which(name, { ...env, PATH: rest.join(':') }) : null
  }

  return {
    ...thisSystem,
    path: posix,
    utf8Locale: 'en_US.UTF-8',
    machine: memoized(machine),
    probe,
    processes: batched(processes),
    commandOf,
    async signal(targets, signal) {
      const starts = new Map((await list()).map(({ pid, start }) => [pid, start]))
      for (const { pid, start } of targets) if (starts.get(pid) === start) sendSignal(pid, signal)
    },
    listeners,
    hold: holdInWrapper,
    leaderOf: probe,
    environment: () => withSystemNodeOptions(nodeOptions),
    // Terminals on macOS start login shells, and profiles are written for that.
    defaultShell: (env) => ({ file: userShell(env), args: ['-l'] }),
    loginArguments,
    which,
  }
}
