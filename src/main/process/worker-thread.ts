import { setTimeout as sleep } from 'node:timers/promises'
import {
  getEnvironmentData,
  isMainThread,
  parentPort,
  setEnvironmentData,
  Worker,
  type WorkerOptions,
} from 'node:worker_threads'
import { type BirpcReturn, createBirpc } from 'birpc'

type Functions<T> = Record<keyof T, (...args: never[]) => unknown>
type Calls = BirpcReturn<Record<string, (...args: unknown[]) => unknown>, object, false>

/** A call may read a whole history, so none has a time limit. */
const RPC = { timeout: -1, proxify: false } as const

/** The bits of a number that a thread shares with its owner: it must not be ended now, and it is about to be. */
const GUARD = { key: 'guard', busy: 1, ending: 2, pollMs: 2 }

interface Running {
  worker: Worker
  calls: Calls
  guard: Int32Array
}

export interface ThreadOptions extends Pick<WorkerOptions, 'workerData' | 'resourceLimits'> {
  /** Ends the thread once it has had no call for this long, to free what it holds. */
  idleMs?: number
  /** Called when the thread has died by itself, and taken its state with it. */
  onDeath?(error: unknown): void
}

/** Calls the functions of a script that runs off the main thread. The thread starts when needed, and again after it dies. */
export class WorkerThread<T extends Functions<T>> {
  readonly #script: string
  readonly #options: ThreadOptions
  #running: Running | null = null
  #underWay = 0
  #idleTimer: NodeJS.Timeout | undefined

  constructor(script: string, options: ThreadOptions = {}) {
    this.#script = script
    this.#options = options
  }

  /** The thread receives calls in the order in which they are made. It keeps the process alive only during one. */
  async call<Name extends keyof T & string>(
    name: Name,
    ...args: Parameters<T[Name]>
  ): Promise<Awaited<ReturnType<T[Name]>>> {
    clearTimeout(this.#idleTimer)
    const { worker, calls } = (this.#running ??= this.#start())
    this.#underWay += 1
    worker.ref()
    try {
      return (await calls.$call(name, ...args)) as Awaited<ReturnType<T[Name]>>
    } finally {
      if (--this.#underWay === 0) this.#rest()
    }
  }

  /** Ends the thread, and rejects the calls that are under way. */
  async close(cause = new Error('The worker thread was closed.')): Promise<void> {
    const running = this.#running
    this.#running = null
    clearTimeout(this.#idleTimer)
    if (!running) return
    running.calls.$close(cause)
    // A thread that has died in the middle of a step has no id.
    while (Atomics.or(running.guard, 0, GUARD.ending) & GUARD.busy && running.worker.threadId !== -1)
      await sleep(GUARD.pollMs)
    await running.worker.terminate()
  }

  #start(): Running {
    const { workerData, resourceLimits, onDeath } = this.#options
    const guard = new Int32Array(new SharedArrayBuffer(4))
    setEnvironmentData(GUARD.key, guard)
    const worker = new Worker(this.#script, { workerData, resourceLimits }).on('error', (error: Error) => {
      void this.close(error)
      onDeath?.(error)
    })
    const calls: Calls = createBirpc(
      {},
      { ...RPC, post: (message) => worker.postMessage(message), on: (receive) => void worker.on('message', receive) },
    )
    return { worker, calls, guard }
  }

  #rest(): void {
    const { idleMs } = this.#options
    this.#running?.worker.unref()
    if (idleMs !== undefined) this.#idleTimer = setTimeout(() => void this.close(), idleMs).unref()
  }
}

/** Lets the `WorkerThread` that started this script call these functions. */
export function serveInThread(functions: object): void {
  createBirpc(functions, {
    ...RPC,
    post: (message) => parentPort?.postMessage(message),
    on: (receive) => void parentPort?.on('message', receive),
  })
}

/** Runs a step in the middle of which this thread is never ended. Ending one inside a native addon aborts the process. */
export function uninterrupted<T>(step: () => T): T {
  if (isMainThread) return step()
  const guard = getEnvironmentData(GUARD.key) as Int32Array
  if (Atomics.compareExchange(guard, 0, 0, GUARD.busy) !== 0) throw new Error('The worker thread is being closed.')
  try {
    return step()
  } finally {
    Atomics.and(guard, 0, ~GUARD.busy)
  }
}
