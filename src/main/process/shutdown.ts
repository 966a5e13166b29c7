import { constants } from 'node:os'
import type { Log } from '../../shared/errors.ts'
import type { Run } from './run.ts'

export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Steps run stage by stage. A lock is released only after the children that it covers are dead. */
const STAGES = ['stop-starting', 'stop-children', 'release'] as const

type Stage = (typeof STAGES)[number]

interface Step {
  stage: Stage
  name: string
  run(): unknown
}

/** The one way out of the app and of the CLI. */
export class Shutdown {
  readonly #steps: Step[] = []
  readonly #log: Log
  readonly #exit: (code: number) => void
  #firstSignal: NodeJS.Signals | null = null
  #ending: Promise<void> | null = null

  constructor(log: Log, exit: (code: number) => void = process.exit) {
    this.#log = log
    this.#exit = exit
  }

  get begun(): boolean {
    return this.#ending !== null
  }

  /** The steps of one stage run side by side. */
  add(stage: Stage, name: string, run: () => unknown): void {
    this.#steps.push({ stage, name, run })
  }

  /** Adds the steps that every run needs. */
  cover({ children, scratch }: Run): void {
    const stop = async (select?: Parameters<typeof children.stopAll>[0]): Promise<void> => {
      for (const cause of await children.stopAll(select)) this.#log(cause)
    }
    if (this.begun) children.close()
    this.add('stop-starting', 'refuse new children', () => children.close())
    // The guardian goes last, so that a kill during the clean-up is covered too.
    this.add('stop-children', 'stop children', () => stop(({ role }) => role !== 'guardian'))
    this.add('release', 'remove temporary files', () => scratch.remove())
    this.add('release', 'stop the guardian', () => stop(({ role }) => role === 'guardian'))
  }

  /** In Electron, call this once the app is ready: it replaces the handlers that were set before. */
  listen(): void {
    for (const signal of ENDING_SIGNALS) {
      // Libraries add handlers that end the process at once, and libuv installs its own only for the first listener.
      process.removeAllListeners(signal)
      process.on(signal, () => void this.endBy(signal))
    }
    const fail = (error: unknown): void => {
      this.#log('Unexpected error', error)
      void this.end(1)
    }
    process.on('uncaughtException', fail)
    process.on('unhandledRejection', fail)
    // After a hang-up the terminal is gone, and the report of that must not be another error to report.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  }

  /** Cleans up, then dies of the first signal that was given. */
  endBy(signal: NodeJS.Signals): Promise<void> {
    this.#firstSignal ??= signal
    return this.end(128 + constants.signals[signal])
  }

  /** Cleans up, then exits. Later calls change nothing. */
  end(code: number): Promise<void> {
    this.#ending ??= this.#cleanUp().then(() => {
      if (this.#firstSignal) dieOf(this.#firstSignal)
      this.#exit(code)
    })
    return this.#ending
  }

  async #cleanUp(): Promise<void> {
    for (const stage of STAGES) {
      await Promise.all(this.#steps.filter((step) => step.stage === stage).map((step) => this.#attempt(step)))
    }
  }

  async #attempt(step: Step): Promise<void> {
    try {
      await step.run()
    } catch (error) {
      this.#log(`Could not ${step.name}`, error)
    }
  }
}

/** A calling shell stops its loop only for a child that died of the signal, not for one that exited with 130. */
export function dieOf(signal: NodeJS.Signals): void {
  if (process.platform === 'win32') return
  process.removeAllListeners(signal)
  process.kill(process.pid, signal)
}
