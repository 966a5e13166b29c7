import type { Host, ProcessEntry } from '../hosts/host.ts'
import type { Child } from '../process/child.ts'
import { isSameProcess } from '../process/identity.ts'

/** A shell that has printed nothing for this long has drawn its prompt. */
const PROMPT_QUIET_MS = 100

/** After this, what a shell prints is no longer taken for its start-up. */
const LONGEST_START_MS = 10_000

/** Enter, and the keys that a shell can bind to a command, such as Ctrl+X Ctrl+E. */
const COMMAND_KEY = /[\x00-\x1a]/

export const CONSOLE_HOST = /^(conhost|OpenConsole)\b/i

export interface Job {
  name: string
  isSuspended: boolean
}

/**
 * The jobs of a shell: all in its session, but for what its profile started. Prompts such as Powerlevel10k keep a
 * helper running there, which would make every shell look busy.
 */
export class ShellJobs {
  readonly #child: Child
  readonly #host: Host
  readonly #began = performance.now()
  #helpers: ProcessEntry[] = []
  #hasHadCommand = false
  #timer: NodeJS.Timeout | undefined

  constructor(child: Child, host: Host) {
    this.#child = child
    this.#host = host
    void child.exited.then(() => clearTimeout(this.#timer))
  }

  noteOutput(): void {
    if (this.#hasHadCommand || performance.now() - this.#began > LONGEST_START_MS) return
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => void this.noteHelpers(), PROMPT_QUIET_MS).unref()
  }

  noteInput(text: string): void {
    this.#hasHadCommand ||= COMMAND_KEY.test(text)
  }

  /** One job for each process group, except the group of `exceptPid`. Rejects if the processes cannot be listed. */
  async list(exceptPid?: number): Promise<Job[]> {
    if (!this.#hasHadCommand) return []
    const { owned } = await this.#child.survey()
    const { leader } = this.#child.record
    const skipped = new Set(
      owned
        .filter((entry) => entry.pid === exceptPid || this.#helpers.some((helper) => isSameProcess(helper, entry)))
        .map(({ group }) => group),
    )
    const firsts = new Map<number, ProcessEntry>()
    for (const entry of owned) {
      const { pid, group, name } = entry
      if (pid === leader.pid || skipped.has(group) || CONSOLE_HOST.test(name)) continue
      if (pid === group || !firsts.has(group)) firsts.set(group, entry)
    }
    return Promise.all(
      [...firsts.values()].map(async ({ pid, name }) => ({ name, isSuspended: await isSuspended(this.#host, pid) })),
    )
  }

  /** Records what runs before the first command as helpers. If the listing fails or is too late, they count as jobs. */
  async noteHelpers(): Promise<void> {
    if (this.#hasHadCommand) return
    const survey = await this.#child.survey().catch(() => null)
    const { leader } = this.#child.record
    if (survey && !this.#hasHadCommand) this.#helpers = survey.owned.filter(({ pid }) => pid !== leader.pid)
  }
}

export async function isSuspended(host: Host, pid: number): Promise<boolean> {
  const probe = await host.probe(pid)
  return probe.kind === 'running' && probe.stopped === true
}
