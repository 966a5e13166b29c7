import { basename } from 'node:path'
import type { Size } from '../../shared/panes.ts'
import type { Exit } from '../../shared/processes.ts'
import type { Child } from '../process/child.ts'
import type { Children, ChildSpec } from '../process/children.ts'
import { inPty, type Pty } from './pty.ts'

export interface ProcessOptions {
  size: Size
  timeLimitMs: number | null
  /** The program's name, if it is a shell. */
  shell: string | null
  onOutput(text: string): void
}

/** Enough for the words with which a program explains a failed start. */
const LAST_OUTPUT_CHARACTERS = 2000

const CONSOLE_HOST = /^(conhost|OpenConsole)\b/i

/** Where a process's output goes, and what is remembered of it. */
interface Output {
  sink(text: string): void
  last: string
  lastAt: number
}

/** A pane's process, from its start until it is joined or handed over. */
export class PaneProcess {
  readonly child: Child
  readonly pty: Pty
  readonly startedAt = Date.now()
  readonly deadline: number | null
  /** Null if it was handed over, or outlasted a stop: either way it is no longer the pane's. */
  readonly ended: Promise<Exit | null>
  timedOut = false
  hasBeenTypedInto = false
  readonly #began = performance.now()
  readonly #output: Output
  readonly #shell: string | null
  readonly #timer: NodeJS.Timeout | undefined
  #letGo: () => void = () => {}
  #handedOver = false

  static async start(children: Children, spec: ChildSpec, options: ProcessOptions): Promise<PaneProcess> {
    const output: Output = { sink: options.onOutput, last: '', lastAt: 0 }
    const receive = (text: string): void => {
      output.last = (text.length < LAST_OUTPUT_CHARACTERS ? output.last + text : text).slice(-LAST_OUTPUT_CHARACTERS)
      output.lastAt = performance.now()
      if (text) output.sink(text)
    }
    const { child, process } = await children.start(spec, inPty(options.size, receive))
    return new PaneProcess(child, process, output, options)
  }

  private constructor(child: Child, pty: Pty, output: Output, { timeLimitMs, shell }: ProcessOptions) {
    this.child = child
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
    const lettingGo = new Promise<null>((resolve) => (this.#letGo = () => resolve(null)))
    this.ended = Promise.race([child.ended, lettingGo]).finally(() => clearTimeout(this.#timer))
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

  get isShell(): boolean {
    return this.#shell !== null
  }

  get shellHasTerminal(): boolean {
    return this.#shell !== null && basename(this.pty.foreground()) === this.#shell && !this.pty.isLentToJob()
  }

  /** The name of the job that a shell is running, or null. Windows does not tell which has the terminal, so any counts. */
  async foregroundJob(): Promise<string | null> {
    if (!this.isShell) return null
    if (process.platform !== 'win32') return this.shellHasTerminal ? null : basename(this.pty.foreground())
    const { owned } = await this.child.survey()
    return owned.find(({ pid, name }) => pid !== this.child.record.leader.pid && !CONSOLE_HOST.test(name))?.name ?? null
  }

  /** Ends the process. One that outlasts the stop stays on record, and is shown among the leftovers. */
  async stop(): Promise<void> {
    if (!this.#handedOver && (await this.child.stop()).kind === 'outlasted') this.handOver(() => {})
  }

  handOver(sink: (text: string) => void): void {
    this.#handedOver = true
    this.#output.sink = sink
    clearTimeout(this.#timer)
    this.pty.throttle(false)
    this.#letGo()
  }
}
