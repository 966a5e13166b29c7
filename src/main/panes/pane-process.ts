import { basename } from 'node:path'
import type { Size } from '../../shared/panes.ts'
import type { Exit } from '../../shared/processes.ts'
import type { Host } from '../hosts/host.ts'
import type { Child } from '../process/child.ts'
import type { Children, ChildSpec } from '../process/children.ts'
import { type Foreground, foregroundOf } from './foreground.ts'
import { LeftModes } from './left-modes.ts'
import { inPty, type Pty } from './pty.ts'
import { type Job, ShellJobs } from './shell-jobs.ts'
import { continueAfterSuspendKey, SUSPEND_KEY } from './suspend-key.ts'

/** A key that is handled this soon after Enter is that Enter. */
const SAME_KEY_MS = 50

export interface ProcessOptions {
  size: Size
  timeLimitMs: number | null
  /** The program's name, if it is a shell. */
  shell: string | null
  onOutput(text: string): void
}

/** Enough for the error that a program prints when it fails to start. */
const LAST_OUTPUT_CHARACTERS = 2000

/** A line that has had no answer for this long was ignored, as an empty one is by most agents. */
const IGNORED_LINE_MS = 10_000

/** Where a process's output goes, and what is remembered of it. */
interface Output {
  sink(text: string): void
  last: string
  lastAt: number
  /** These are set for a shell. */
  jobs?: ShellJobs
  foreground?: Foreground
  modes?: LeftModes
}

/** A pane's process, from its start until it is joined or handed over. */
export class PaneProcess {
  readonly child: Child
  readonly pty: Pty
  readonly startedAt = Date.now()
  readonly deadline: number | null
  /** Null if it was handed over, or survived a stop: either way it is no longer the pane's. */
  readonly ended: Promise<Exit | null>
  timedOut = false
  hasBeenTypedInto = false
  readonly #began = performance.now()
  readonly #host: Host
  readonly #output: Output
  readonly #shell: string | null
  readonly #timer: NodeJS.Timeout | undefined
  #resolveHandedOver: () => void = () => {}
  #handedOver = false
  #enterAt = -Infinity
  #continuing = new AbortController()

  static async start(children: Children, spec: ChildSpec, options: ProcessOptions): Promise<PaneProcess> {
    const output: Output = { sink: options.onOutput, last: '', lastAt: 0 }
    const receive = (text: string): void => {
      output.last = (text.length < LAST_OUTPUT_CHARACTERS ? output.last + text : text).slice(-LAST_OUTPUT_CHARACTERS)
      output.lastAt = performance.now()
      output.jobs?.noteOutput()
      if (text) output.sink(text)
      output.modes?.noteOutput(text)
    }
    const { child, process } = await children.start(spec, inPty(options.size, receive))
    if (options.shell !== null) {
      output.jobs = new ShellJobs(child, spec.host)
      output.foreground = foregroundOf(options.shell, process, child, spec.host)
      output.modes = new LeftModes(output.foreground, (text) => output.sink(text))
      output.jobs.noteOutput()
      output.modes.noteOutput(output.last)
    }
    return new PaneProcess(child, spec.host, process, output, options)
  }

  private constructor(child: Child, host: Host, pty: Pty, output: Output, { timeLimitMs, shell }: ProcessOptions) {
    this.child = child
    this.#host = host
    this.pty = pty
    this.#output = output
    this.#shell = shell
    this.deadline = timeLimitMs === null ? null : this.startedAt + timeLimitMs
    if (timeLimitMs !== null) {
      this.#timer = setTimeout(() => {
        this.timedOut = true
        void child.stop()
      }, timeLimitMs)
    }
    const handedOver = new Promise<null>((resolve) => (this.#resolveHandedOver = () => resolve(null)))
    this.ended = Promise.race([child.ended, handedOver]).finally(() => {
      clearTimeout(this.#timer)
      this.#continuing.abort()
      output.modes?.stop()
    })
  }

  /** The end of what it has printed, escape sequences included. */
  get lastOutput(): string {
    return this.#output.last
  }

  get ageMs(): number {
    return performance.now() - this.#began
  }

  /** How long it has printed nothing. */
  get quietMs(): number {
    return performance.now() - Math.max(this.#began, this.#output.lastAt)
  }

  get sinceEnterMs(): number {
    return performance.now() - this.#enterAt
  }

  /** Tells Enter from other keys, while the event for a key is handled. */
  get wasEnterJustPressed(): boolean {
    return this.sinceEnterMs <= SAME_KEY_MS
  }

  /** It has just been given a line and has printed nothing since, so it may not have read that yet. */
  get isSilentSinceEnter(): boolean {
    return this.#output.lastAt < this.#enterAt && this.sinceEnterMs < IGNORED_LINE_MS
  }

  get isShell(): boolean {
    return this.#shell !== null
  }

  get shellHasTerminal(): boolean {
    return this.#shell !== null && basename(this.pty.foreground()) === this.#shell && !this.pty.jobHasTerminal()
  }

  /** The name of the job that a shell is running, or null. Windows does not tell which has the terminal, so any counts. */
  async foregroundJob(): Promise<string | null> {
    if (!this.isShell) return null
    if (process.platform !== 'win32') return this.shellHasTerminal ? null : basename(this.pty.foreground())
    return (await this.#output.jobs?.list())?.[0]?.name ?? null
  }

  /** A process of the job that has the terminal, if any is known, and then the pane's own. */
  async pidsInFront(): Promise<number[]> {
    const job = await this.#output.foreground?.jobPid().catch(() => null)
    return [...(job ? [job] : []), this.child.record.leader.pid]
  }

  /** A shell's jobs, in the foreground or not, without that of `exceptPid`. Rejects if they cannot be listed. */
  async jobs(exceptPid?: number): Promise<Job[]> {
    const jobs = (await this.#output.jobs?.list(exceptPid)) ?? []
    if (jobs.length > 0 || exceptPid !== undefined) return jobs
    // A profile may run a program in the foreground, and `exec` puts one in the shell's place.
    const name = await this.foregroundJob()
    return name === null ? [] : [{ name, isSuspended: false }]
  }

  /**
   * Records a shell's helpers now. Call it before typing its first command: only a person is slow enough not to need
   * it.
   */
  async noteHelpers(): Promise<void> {
    await this.#output.jobs?.noteHelpers()
  }

  /** Passes on what the user, or a script of theirs, has typed. */
  write(data: string | Buffer): void {
    const text = String(data)
    if (this.#output.modes?.isStrayReport(text)) return
    this.#output.jobs?.noteInput(text)
    if (/[\r\n]/.test(text)) this.#enterAt = performance.now()
    this.pty.write(data)
    if (this.isShell || !SUSPEND_KEY.test(text)) return
    this.#continuing.abort()
    this.#continuing = new AbortController()
    void continueAfterSuspendKey(this.child, this.#host, this.#continuing.signal)
  }

  /** Ends the process. One that survives the stop stays on record, and is shown among the leftovers. */
  async stop(): Promise<void> {
    if (!this.#handedOver && (await this.child.stop()).kind === 'outlasted') this.handOver(() => {})
  }

  handOver(sink: (text: string) => void): void {
    this.#handedOver = true
    this.#output.sink = sink
    clearTimeout(this.#timer)
    this.pty.throttle(false)
    this.#resolveHandedOver()
  }
}
