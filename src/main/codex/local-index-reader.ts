import { realpath } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { messageOf } from '../../shared/errors.ts'
import type { IndexReader } from './index-reader.ts'
import type { Operations, WorkerReply, WorkerRequest } from './index-worker.ts'

export interface WorkerFiles {
  indexWorker: string
  sqliteBinding: string | null
}

/** The slow lane holds a listing of the whole history, which is worth freeing. */
const SLOW_LANE_IDLE_MS = 60_000

/** The calls of one check follow each other closely, and the next check is minutes away. */
const CHECKS_LANE_IDLE_MS = 2000

/** A walk makes garbage fast, and V8 would answer by growing its young generation by tens of megabytes. */
const SMALL_NURSERY = { maxYoungGenerationSizeMb: 4 }

export function localIndexReader(files: WorkerFiles): IndexReader {
  const quick = new Lane(files, null)
  const slow = new Lane(files, SLOW_LANE_IDLE_MS)
  // A check in the background must hold up no start of Codex.
  const checks = new Lane(files, CHECKS_LANE_IDLE_MS)
  return {
    inspect: (sqliteHome) =>
      quick
        .call('inspect', sqliteHome)
        .catch((error: unknown) => ({ state: 'unreadable', database: null, cause: messageOf(error) })),
    query: (...args) => quick.call('query', ...args),
    findDamage: (database) => slow.call('findDamage', database),
    progress: (home, watermark) => slow.call('progress', home, watermark),
    largestAfter: (home, watermark) => slow.call('largestAfter', home, watermark),
    compareHistory: (...args) => checks.call('compareHistory', ...args),
    examineFiles: (home, names) => checks.call('examineFiles', home, names),
    findFileFaults: (home) => checks.call('findFileFaults', home),
    largestIn: (folder) => checks.call('largestIn', folder),
    realPath,
    close: async () => void (await Promise.all([quick.close(), slow.close(), checks.close()])),
  }
}

async function realPath(path: string): Promise<string> {
  try {
    return await realpath(path)
  } catch {
    return dirname(path) === path ? path : join(await realPath(dirname(path)), basename(path))
  }
}

/** One worker thread, started when it is first needed. */
class Lane {
  readonly #files: WorkerFiles
  readonly #idleMs: number | null
  readonly #pending = new Map<number, (reply: WorkerReply) => void>()
  #worker: Worker | null = null
  #idleTimer: NodeJS.Timeout | undefined
  #lastId = 0

  constructor(files: WorkerFiles, idleMs: number | null) {
    this.#files = files
    this.#idleMs = idleMs
  }

  call<Name extends keyof Operations>(
    name: Name,
    ...args: Parameters<Operations[Name]>
  ): Promise<ReturnType<Operations[Name]>> {
    clearTimeout(this.#idleTimer)
    const worker = (this.#worker ??= this.#start())
    const id = ++this.#lastId
    worker.ref()
    worker.postMessage({ id, name, args } satisfies WorkerRequest)
    return new Promise((resolve, reject) => {
      this.#pending.set(id, (reply) => {
        if ('error' in reply) reject(new Error(reply.error))
        else resolve(reply.result as ReturnType<Operations[Name]>)
      })
    })
  }

  async close(cause = 'The index reader was closed.'): Promise<void> {
    const worker = this.#worker
    this.#worker = null
    for (const id of this.#pending.keys()) this.#settle({ id, error: cause })
    clearTimeout(this.#idleTimer)
    await worker?.terminate()
  }

  #start(): Worker {
    return new Worker(this.#files.indexWorker, { workerData: this.#files.sqliteBinding, resourceLimits: SMALL_NURSERY })
      .on('message', (reply: WorkerReply) => this.#settle(reply))
      .on('error', (error) => void this.close(messageOf(error)))
  }

  #settle(reply: WorkerReply): void {
    this.#pending.get(reply.id)?.(reply)
    this.#pending.delete(reply.id)
    if (this.#pending.size > 0) return
    this.#worker?.unref()
    if (this.#idleMs !== null) this.#idleTimer = setTimeout(() => void this.close(), this.#idleMs).unref()
  }
}
