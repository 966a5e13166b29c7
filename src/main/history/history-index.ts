// The index, as the main thread of the app or of the command uses it.
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../shared/errors.ts'
import type * as History from '../../shared/history/history.ts'
import { FOLDER_WORDS } from '../../shared/words/folders.ts'
import { HISTORY_WORDS } from '../../shared/words/history.ts'
import { isAnswering } from '../hosts/answering.ts'
import type { Hosts } from '../hosts/hosts.ts'
import { unlessAborted } from '../hosts/sharing.ts'
import { WorkerThread } from '../process/worker-thread.ts'
import { DAMAGED, deleteIndex, indexPath, REPLACED } from './index-file.ts'
import type { IndexFunctions, IndexThreadData } from './index-thread.ts'
import { knownAccounts, type NamedAccounts } from './known-accounts.ts'
import type { UpdateStep } from './update.ts'

/** A thread ends after this long without work, so that an idle app holds no memory for the history. */
const IDLE_MS = 30_000

/** When a step of an update takes this long, the accounts are asked whether they still answer. */
const STALL_MS = 2000
const STALLED = 'An account stopped answering during the update.'

/** A damaged index takes two tries, and one more if another Tender finds the damage too. */
const TRIES = 3

/** Nearly all that a thread makes is garbage at once. The larger its limits, the more of that V8 lets pile up. */
const RESOURCE_LIMITS = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 512 }

export interface HistoryIndexOptions {
  dataFolder: string
  hosts: Hosts
  installation: { historyWorker: string; sqliteBinding: string | null }
  /** Updates then have a thread of their own, of low priority, and searches never wait for them. */
  updatesInBackground: boolean
}

/** How far an update has come. All up to there can be found. */
export interface UpdateReport {
  progress: History.IndexingProgress
  revision: string
}

type OnStep = (report: UpdateReport) => void

export class HistoryIndex {
  readonly #options: HistoryIndexOptions
  readonly #newestSearch = new Int32Array(new SharedArrayBuffer(4))
  /** An update that began before the last `close` must start no new thread. */
  #closing = new AbortController()
  #queries: WorkerThread<IndexFunctions>
  #updates: WorkerThread<IndexFunctions>
  /** Storing takes as long as reading, so a long update does them side by side. */
  readonly #stores: WorkerThread<IndexFunctions>

  constructor(options: HistoryIndexOptions) {
    this.#options = options
    this.#queries = this.#newThread(false)
    this.#updates = options.updatesInBackground ? this.#newThread(true) : this.#queries
    this.#stores = this.#newThread(options.updatesInBackground)
  }

  /** Gives what could not be read. One at a time. It rebuilds a damaged index, and asks for the accounts at each try. */
  async update(accounts: () => Promise<NamedAccounts>, onStep: OnStep = () => {}): Promise<History.Unreadable[]> {
    const { signal } = this.#closing
    for (let tries = 1; ; tries++) {
      try {
        const named = await unlessAborted(accounts(), signal)
        const { unreadable, isAllStored } = await this.#updateOnce(named, onStep, signal)
        if (isAllStored || tries === TRIES) return unreadable
      } catch (error) {
        if (!signal.aborted) await this.#updates.call('endUpdate')
        if (tries === TRIES || !(needsRebuild(error) || messageOf(error) === STALLED)) throw error
      }
    }
  }

  /** Null if a newer search has begun. */
  search(request: History.HistorySearch): Promise<History.HistoryResults | null> {
    return this.#queries.call('search', request, Atomics.add(this.#newestSearch, 0, 1) + 1)
  }

  transcript(request: History.TranscriptRequest): Promise<History.TranscriptPage | null> {
    return this.#queries.call('transcript', request)
  }

  projects(): Promise<History.HistoryProject[]> {
    return this.#queries.call('projects')
  }

  /** By its id or a unique prefix. Of one that a copied account holds too, the copy that was used last. */
  async find(id: string): Promise<History.ConversationSummary> {
    const found = id === '' ? [] : await this.#queries.call('withPrefix', id)
    const ids = [...new Set(found.map(({ conversation }) => conversation.id))]
    if (ids.length > 1) throw new Error(HISTORY_WORDS.ambiguous(id, ids.slice(0, 2)))
    if (!found[0]) throw new Error(HISTORY_WORDS.noSuchConversation(id))
    return found[0]
  }

  /** Ends the threads, and rejects what is under way. */
  async close(): Promise<void> {
    this.#closing.abort()
    this.#closing = new AbortController()
    await Promise.all([this.#queries, this.#updates, this.#stores].map((thread) => thread.close()))
  }

  async delete(): Promise<void> {
    await this.close()
    deleteIndex(indexPath(this.#options.dataFolder))
  }

  async #updateOnce(
    named: NamedAccounts,
    onStep: OnStep,
    signal: AbortSignal,
  ): Promise<{ unreadable: History.Unreadable[]; isAllStored: boolean }> {
    const { dataFolder, hosts } = this.#options
    const accounts = await knownAccounts(dataFolder, hosts, named, signal)
    const unreadable = accounts
      .filter((one) => !one.isAnswering)
      .map(({ account: { path } }) => ({ path, cause: FOLDER_WORDS.notAnswering(path) }))
    const paths = accounts.flatMap((one) =>
      one.isAnswering && one.account.hostId === hosts.local.id ? one.account.path : [],
    )
    let [isAllStored, writer] = [true, this.#updates]
    const open = (thread: WorkerThread<IndexFunctions>): WorkerThread<IndexFunctions> => (
      signal.throwIfAborted(),
      thread
    )
    const store = async ({ additions, progress, isLast }: UpdateStep): Promise<void> => {
      if (additions.list.length > 0 && !isLast) writer = this.#stores
      if (additions.list.length > 0 && !(await open(writer).call('store', additions))) isAllStored = false
      onStep({ progress, revision: await open(writer).call('revision') })
    }
    await open(this.#updates).call('beginUpdate', accounts)
    for (let storing = Promise.resolve(); ;) {
      // Both are waited for, so that after a failure nothing is still under way.
      const reading = this.#unlessStalled(open(this.#updates).call('continueUpdate'), paths)
      await Promise.allSettled([reading, storing])
      const [step] = await Promise.all([reading, storing])
      if (!step) return { unreadable, isAllStored }
      for (const item of step.unreadable) unreadable.push(item)
      storing = store(step)
      if (step.isLast || writer === this.#updates) await storing
    }
  }

  /** A read on a mount that has died cannot be ended, so its thread is left behind for a new one. */
  async #unlessStalled<T>(step: Promise<T>, paths: string[]): Promise<T> {
    const over = new AbortController()
    const { signal } = over
    const watch = async (): Promise<never> => {
      do await sleep(STALL_MS, null, { signal })
      while ((await Promise.all(paths.map((path) => isAnswering(path, { signal })))).every(Boolean))
      signal.throwIfAborted()
      const stuck = this.#updates
      this.#updates = this.#newThread(this.#options.updatesInBackground)
      if (this.#queries === stuck) this.#queries = this.#updates
      void stuck.close(new Error(STALLED))
      throw new Error(STALLED)
    }
    return Promise.race([step, watch()]).finally(() => over.abort())
  }

  #newThread(yieldsToOthers: boolean): WorkerThread<IndexFunctions> {
    const { dataFolder, installation } = this.#options
    const location = { path: indexPath(dataFolder), sqliteBinding: installation.sqliteBinding }
    const workerData: IndexThreadData = { location, newestSearch: this.#newestSearch, yieldsToOthers }
    return new WorkerThread(installation.historyWorker, {
      workerData,
      resourceLimits: RESOURCE_LIMITS,
      idleMs: IDLE_MS,
    })
  }
}

/** Whether a call failed because the index is gone, which the next update mends. */
export function needsRebuild(error: unknown): boolean {
  return [DAMAGED, REPLACED].includes(messageOf(error))
}
