import { constants } from 'node:os'
import type { Log } from '../../shared/errors.ts'
import type { Run } from './run.ts'

export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Steps run stage by stage. A lock is released only after the children that it covers are dead. */
const STAGES = ['stop-starting', 'stop-children', 'release', 'last'] as const

/** Signals are ignored during the clean-up, so a step that hangs is left behind. Well above a stop and its join. */
const STEP_LIMIT_MS = 20_000

type Stage = (typeof STAGES)[number]

interface Step {
  stage: Stage
  name: string
  run(): unknown
}

/** Runs the clean-up and then exits. The app and the CLI end in no other way. */
export class Shutdown {
  #steps: Step[] = []
  readonly #log: Log
  readonly #exit: (code: number) => void
  readonly #stepLimitMs: number
  #begun = false
  #firstSignal: NodeJS.Signals | null = null
  #ending: Promise<void> | undefined

  constructor(log: Log, exit: (code: number) => void = process.exit, stepLimitMs = STEP_LIMIT_MS) {
    this.#log = log
    this.#exit = exit
    this.#stepLimitMs = stepLimitMs
  }

  get begun(): boolean {
    return this.#begun
  }

  /** The steps of one stage run side by side. One that is added during the clean-up still runs. */
  add(stage: Stage, name: string, run: () => unknown): void {
    this.#steps.push({ stage, name, run })
  }

  /** Adds the steps that every run needs. */
  cover({ children, scratch, saves }: Run): void {
    const stop = async (select?: Parameters<typeof children.stopAll>[0]): Promise<void> => {
      for (const cause of await children.stopAll(select)) this.#log(cause)
    }
    if (this.begun) children.close()
    this.add('stop-starting', 'refuse new children', () => children.close())
    // The guardian goes last, so that a kill during the clean-up is covered too.
    this.add('stop-children', 'stop children', () => stop(({ role }) => role !== 'guardian'))
    this.add('release', 'finish saving', async () => {
      for (const path of await saves.flush()) this.#log(`Could not save ${path}`)
    })
    this.add('release', 'remove temporary files', () => scratch.remove())
    this.add('last', 'stop the guardian', () => stop(({ role }) => role === 'guardian'))
  }

  /** Ends the run on a signal or an uncaught error, and on an unhandled rejection unless `onRejection` is given. */
  listen(onRejection?: (error: unknown) => void): void {
    for (const signal of ENDING_SIGNALS) {
      // Removes the handlers of libraries, which end the process at once. Ours is added first, since Node drops a
      // signal that it has yet to deliver when the last listener is removed.
      const others = process.listeners(signal)
      process.on(signal, () => void this.endBy(signal))
      for (const other of others) process.off(signal, other)
    }
    const fail = (error: unknown): void => {
      this.#log('Unexpected error', error)
      void this.end(1)
    }
    process.on('uncaughtException', fail)
    process.on('unhandledRejection', onRejection ?? fail)
    // Ignores write errors. After a hang-up the terminal is gone, and logging one would cause the next.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  }

  /** Cleans up, then dies of the first signal that was given. */
  endBy(signal: NodeJS.Signals): Promise<void> {
    this.#firstSignal ??= signal
    return this.end(128 + constants.signals[signal])
  }

  /** Cleans up, then exits. Later calls change nothing. */
  async end(code: number): Promise<void> {
    if (this.#begun) return this.#ending
    this.#begun = true
    this.#ending = this.#cleanUp().then(() => {
      if (this.#firstSignal) dieOf(this.#firstSignal)
      this.#exit(code)
    })
    return this.#ending
  }

  async #cleanUp(): Promise<void> {
    while (this.#steps.length > 0) {
      const next = STAGES.find((stage) => this.#steps.some((step) => step.stage === stage))
      const due = this.#steps.filter((step) => step.stage === next)
      this.#steps = this.#steps.filter((step) => step.stage !== next)
      await Promise.allSettled(due.map((step) => this.#attempt(step)))
    }
  }

  async #attempt(step: Step): Promise<void> {
    let timer: NodeJS.Timeout | undefined
    const limit = new Promise((_, reject) => {
      timer = setTimeout(() => reject(new Error('It took too long.')), this.#stepLimitMs)
    })
    try {
      await Promise.race([step.run(), limit])
    } catch (error) {
      this.#log(`Could not ${step.name}`, error)
    } finally {
      clearTimeout(timer)
    }
  }
}

/** Ends this process by a signal. A calling shell stops its loop only for that, and not for an exit with 130. */
export function dieOf(signal: NodeJS.Signals): void {
  if (process.platform === 'win32') return
  process.removeAllListeners(signal)
  process.kill(process.pid, signal)
}
