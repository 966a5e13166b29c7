import { realpath } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { messageOf } from '../../../shared/errors.ts'
import type { Host } from '../../hosts/host.ts'
import { WorkerThread } from '../../process/worker-thread.ts'
import type { IndexReader } from './index-reader.ts'
import type { Operations } from './index-worker.ts'
import { pastLock } from './lock-retry.ts'
import { wslIndexReader } from './wsl/wsl-index-reader.ts'

export interface WorkerFiles {
  indexWorker: string
  sqliteBinding: string | null
}

/** The thread for slow calls holds a listing of the whole history, which is worth freeing. */
const SLOW_IDLE_MS = 60_000

/** The calls of one check follow each other closely, and the next check is minutes away. */
const CHECKS_IDLE_MS = 2000

/** A walk makes garbage fast, and V8 would answer by growing its young generation by tens of megabytes. */
const SMALL_NURSERY = { maxYoungGenerationSizeMb: 4 }

export interface ReaderOptions {
  /** Checks get a thread of their own, so that one in the background holds up no start of Codex. Without this, all large reads share one thread's memory. */
  checksApart?: boolean
  /** No walk for progress begins before this has settled. */
  progressAfter?: Promise<void>
}

export function localIndexReader(files: WorkerFiles, { checksApart, progressAfter }: ReaderOptions = {}): IndexReader {
  const thread = (idleMs?: number): WorkerThread<Operations> =>
    new WorkerThread(files.indexWorker, { workerData: files.sqliteBinding, resourceLimits: SMALL_NURSERY, idleMs })
  const quick = thread()
  const slow = thread(SLOW_IDLE_MS)
  const checks = checksApart ? thread(CHECKS_IDLE_MS) : slow
  return {
    inspect: (sqliteHome, name) =>
      quick
        .call('inspect', sqliteHome, name)
        .catch((error: unknown) => ({ state: 'unreadable', database: null, cause: messageOf(error) })),
    query: (...args) => pastLock(() => (checksApart ? quick : slow).call('query', ...args)),
    findDamage: (database) => pastLock(() => slow.call('findDamage', database)),
    async progress(home, watermark) {
      await progressAfter
      return slow.call('progress', home, watermark)
    },
    largestAfter: (home, watermark) => slow.call('largestAfter', home, watermark),
    compareHistory: (...args) => pastLock(() => checks.call('compareHistory', ...args)),
    examineFiles: (home, names) => checks.call('examineFiles', home, names),
    findFileFaults: (home) => checks.call('findFileFaults', home),
    measure: (paths, limits) => checks.call('measure', paths, limits),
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

export interface IndexReaders {
  on(host: Host): IndexReader
  close(): Promise<void>
}

export function indexReaders(files: WorkerFiles, options?: ReaderOptions): IndexReaders {
  const local = localIndexReader(files, options)
  const distros = new Map<Host, IndexReader>()
  return {
    on(host) {
      if (host.id === 'local') return withPathsFor(host, local)
      // Plain files, unlike databases, can be read from outside the distro.
      const reader = distros.get(host) ?? { ...local, ...wslIndexReader(host) }
      distros.set(host, reader)
      return reader
    },
    close: async () => void (await Promise.all([local, ...distros.values()].map((reader) => reader.close()))),
  }
}

/** SQLite, unlike Node, needs a long Windows path to be marked as one. */
function withPathsFor({ outsidePath }: Host, reader: IndexReader): IndexReader {
  return {
    ...reader,
    inspect: (sqliteHome, name) => reader.inspect(outsidePath(sqliteHome), name),
    findDamage: (database) => reader.findDamage(outsidePath(database)),
    query: (database, ...rest) => reader.query(outsidePath(database), ...rest),
    compareHistory: (home, index, transcripts) =>
      reader.compareHistory(home, outsidePath(index), transcripts && outsidePath(transcripts)),
  }
}
