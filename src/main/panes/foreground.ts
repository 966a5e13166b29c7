import { basename } from 'node:path'
import type { Host, ProcessEntry } from '../hosts/host.ts'
import { foregroundGroupOf } from '../hosts/linux/proc-files.ts'
import type { Child } from '../process/child.ts'
import { type Pty, UNNAMED_PROGRAM } from './pty.ts'
import { CONSOLE_HOST, isSuspended } from './shell-jobs.ts'

/**
 * The shell, or a job: by its process group where Linux gives one, or else by its name. An `unnamed` job may be one that
 * had a name before. On Windows it is always `shell`.
 */
export type Holder = 'shell' | 'unnamed' | `group ${number}` | `name ${string}`

/** Tells who has the terminal of a shell's pane. */
export interface Foreground {
  holder(): Holder
  /** Whether a holder lives. For the shell, whether a program runs that cannot be told from it. May reject. */
  stateOf(holder: Holder): Promise<'running' | 'stopped' | 'gone'>
  /** A process of the job that has the terminal. Null if that is the shell, or is not known. */
  jobPid(): Promise<number | null>
}

export function foregroundOf(shell: string, pty: Pty, child: Child, host: Host): Foreground {
  function holder(): Holder {
    if (process.platform === 'win32') return 'shell'
    const group = process.platform === 'linux' ? foregroundGroupOf(pty.pid) : null
    if (group !== null && group !== pty.pid) return `group ${group}`
    const name = basename(pty.foreground())
    return name === shell ? 'shell' : name === UNNAMED_PROGRAM ? 'unnamed' : `name ${name}`
  }

  async function processesOf(job: Holder): Promise<ProcessEntry[]> {
    const { owned } = await child.survey()
    if (job !== 'shell') return owned.filter(({ group, name }) => job === `group ${group}` || job === `name ${name}`)
    const shellPid = child.record.leader.pid
    return owned.filter(({ pid, group, name }) => {
      // In WSL, only its name shows that `exec` has put a program in the shell's place.
      if (pid === shellPid) return host.id !== 'local' && name !== shell
      if (process.platform === 'win32') return !CONSOLE_HOST.test(name)
      // On macOS, a script that is run by a shell of the same name passes for the shell.
      return group === shellPid || (process.platform === 'darwin' && name === shell)
    })
  }

  return {
    holder,
    async stateOf(job) {
      const [first] = await processesOf(job)
      return !first ? 'gone' : (await isSuspended(host, first.pid)) ? 'stopped' : 'running'
    },
    async jobPid() {
      const job = holder()
      return job === 'shell' ? null : ((await processesOf(job))[0]?.pid ?? null)
    },
  }
}
