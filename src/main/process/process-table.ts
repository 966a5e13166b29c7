import { once } from 'node:events'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { Listener } from '../../shared/processes.ts'
import type { Host, ProcessEntry } from '../hosts/host.ts'

/** The usual pause between background checks. Every other pause is this one, doubled or halved a number of times. */
export const TICK_MS = 5000

/** How long a background check waits for others to share its listing, such as those of tasks that woke at one tick. */
export const BACKGROUND_DELAY_MS = 100

type BatchedRead<Key, Result> = (keys: Key[], maxDelayMs: number) => Promise<Result>

const tables = new WeakMap<Host, ProcessTable>()

export function processTableOf(host: Host): ProcessTable {
  const table = tables.get(host) ?? new ProcessTable(host)
  tables.set(host, table)
  return table
}

/**
 * Waits for at most `ms`, until the next tick of a schedule that all pollers of processes share. However many panes,
 * tasks and stops there are, they wake together and share a listing.
 */
export function nextSharedTick(ms: number, signal?: AbortSignal): Promise<void> {
  const period = TICK_MS * 2 ** Math.floor(Math.log2(ms / TICK_MS))
  // A timer can fire a fraction early, and must not be followed by a second one for the same tick.
  return sleep(Math.ceil(period - (performance.now() % period)) + 1, undefined, { signal })
}

/** The processes and the listening sockets of one host. Reading them is costly, so callers share each result. */
export class ProcessTable {
  readonly #processes: BatchedRead<never, ProcessEntry[]>
  readonly #listeners: BatchedRead<number, Listener[]>

  constructor(host: Pick<Host, 'processes' | 'listeners'>) {
    this.#processes = batchedRead(() => host.processes())
    this.#listeners = batchedRead((pids) => host.listeners(pids))
  }

  /** A listing that begins after the call, and at the latest `maxDelayMs` after it unless one is still under way. */
  processes(maxDelayMs = 0): Promise<ProcessEntry[]> {
    return this.#processes([], maxDelayMs)
  }

  /** Every listening socket, attributed to one of `pids` where it is theirs. */
  async listeners(pids: number[]): Promise<Listener[]> {
    const all = await this.#listeners(pids, 0)
    return all.map((listener) => (pids.includes(listener.pid ?? 0) ? listener : { ...listener, pid: null }))
  }
}

/** Runs one read at a time, on behalf of all who have asked since the last one began. */
function batchedRead<Key, Result>(read: (keys: Key[]) => Promise<Result>): BatchedRead<Key, Result> {
  const inTurn = pLimit(1)
  const keys = new Set<Key>()
  let next: { due: AbortController; result: Promise<Result> } | null = null
  const begin = (): Promise<Result> => {
    const asked = [...keys]
    keys.clear()
    next = null
    return read(asked)
  }
  return (wanted, maxDelayMs) => {
    for (const key of wanted) keys.add(key)
    const due = next?.due ?? new AbortController()
    next ??= { due, result: once(due.signal, 'abort').then(() => inTurn(begin)) }
    const delay = maxDelayMs === 0 ? setImmediate() : sleep(maxDelayMs, null, { signal: due.signal })
    void delay.catch(() => {}).then(() => due.abort())
    return next.result
  }
}
