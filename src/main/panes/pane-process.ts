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

/** One run of a pane's program, from its start until it is joined or handed over. */
export class PaneProcess {
  readonly child: Child
  readonly pty: Pty
  readonly startedAt = Date.now()
  readonly deadline: number | null
  /** Null if it was handed over, or outlasted a stop: either way it is no longer the pane's. */
  readonly ended: Promise<Exit | null>
  timedOut = false
  readonly #sink: { write(text: string): void }
  readonly #shell: string | null
  readonly #timer: NodeJS.Timeout | undefined
  #letGo: () => void = () => {}
  #handedOver = false

  static async start(children: Children, spec: ChildSpec, options: ProcessOptions): Promise<PaneProcess> {
    const sink = { write: options.onOutput }
    const { child, process } = await children.start(
      spec,
      inPty(options.size, (text) => sink.write(text)),
    )
    return new PaneProcess(child, process, sink, options)
  }

  private constructor(
    child: Child,
    pty: Pty,
    sink: { write(text: string): void },
    { timeLimitMs, shell }: ProcessOptions,
  ) {
    this.child = child
    this.pty = pty
    this.#sink = sink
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

  get shellHasTerminal(): boolean {
    return this.#shell !== null && basename(this.pty.foreground()) === this.#shell
  }

  /** A child that outlasts the stop stays on record, and is shown among the leftovers. */
  async stop(): Promise<void> {
    if (!this.#handedOver && (await this.child.stop()).kind === 'outlasted') this.handOver(() => {})
  }

  handOver(sink: (text: string) => void): void {
    this.#handedOver = true
    this.#sink.write = sink
    clearTimeout(this.#timer)
    this.pty.throttle(false)
    this.#letGo()
  }
}
