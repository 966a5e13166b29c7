import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Listener } from '../../shared/processes.ts'
import type { Host, ProcessEntry } from '../hosts/host.ts'

/** The usual pause between background looks. Every other pause is this one, doubled or halved a number of times. */
export const TICK_MS = 5000

/** How long a background look waits for others to join it, as after the probes of tasks that woke at one tick. */
export const BACKGROUND_PATIENCE_MS = 100

const tables = new WeakMap<Host, ProcessTable>()

export function processTableOf(host: Host): ProcessTable {
  const table = tables.get(host) ?? new ProcessTable(host)
  tables.set(host, table)
  return table
}

/**
 * Waits for at most `ms`, until a moment of the one schedule that all watchers of processes keep. However many panes,
 * tasks and stops there are, they wake together and share a listing.
 */
export function nextTick(ms: number, signal?: AbortSignal): Promise<void> {
  const period = TICK_MS * 2 ** Math.floor(Math.log2(ms / TICK_MS))
  // A timer can fire a fraction early, and must not be followed by a second one for the same tick.
  return sleep(Math.ceil(period - (performance.now() % period)) + 1, undefined, { signal })
}

/** The processes and the listening sockets of one host. Reading them is costly, so callers share each reading. */
export class ProcessTable {
  readonly #processes: SharedReading<never, ProcessEntry[]>
  readonly #listeners: SharedReading<number, Listener[]>

  constructor(host: Pick<Host, 'processes' | 'listeners'>) {
    this.#processes = new SharedReading(() => host.processes())
    this.#listeners = new SharedReading((pids) => host.listeners(pids))
  }

  /** A listing that begins after the call, and at the latest `patienceMs` after it unless one is still under way. */
  processes(patienceMs = 0): Promise<ProcessEntry[]> {
    return this.#processes.next([], patienceMs)
  }

  /** Every listening socket, attributed to one of `pids` where it is theirs. */
  async listeners(pids: number[]): Promise<Listener[]> {
    const all = await this.#listeners.next(pids, 0)
    return all.map((listener) => (pids.includes(listener.pid ?? 0) ? listener : { ...listener, pid: null }))
  }
}

/** Runs one reading at a time, for all who have asked since the last one began. */
class SharedReading<Key, Result> {
  readonly #read: (keys: Key[]) => Promise<Result>
  readonly #inTurn = pLimit(1)
  #next: { keys: Set<Key>; due: AbortController; result: Promise<Result> } | null = null

  constructor(read: (keys: Key[]) => Promise<Result>) {
    this.#read = read
  }

  next(keys: Key[], patienceMs: number): Promise<Result> {
    const { keys: all, due, result } = (this.#next ??= this.#plan())
    for (const key of keys) all.add(key)
    if (patienceMs === 0) setImmediate(() => due.abort())
    else
      sleep(patienceMs, null, { signal: due.signal }).then(
        () => due.abort(),
        () => {},
      )
    return result
  }

  #plan(): { keys: Set<Key>; due: AbortController; result: Promise<Result> } {
    const [keys, due] = [new Set<Key>(), new AbortController()]
    const read = (): Promise<Result> => {
      this.#next = null
      return this.#read([...keys])
    }
    return { keys, due, result: once(due.signal, 'abort').then(() => this.#inTurn(read)) }
  }
}
