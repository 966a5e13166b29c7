import { isDeepStrictEqual } from 'node:util'
import type { Account, ConversationRef, ConversationState } from '../../shared/conversations.ts'
import { requireAnswer } from '../hosts/answering.ts'
import type { Run } from '../process/run.ts'
import { WorkerThread } from '../process/worker-thread.ts'
import type { Conversations, Following } from './conversations.ts'
import type { ReaderCalls } from './reader-calls.ts'
import type { ListedConversation } from './reader.ts'
import type { Snapshot } from './state.ts'

/** A conversation is looked at often while it is in use, and seldom in a turn that has been quiet for a while. */
const POLL = { busyMs: 500, quietMs: 3000, quietAfterMs: 30_000 }

/** The thread holds nothing between calls, and is worth freeing once every conversation is at rest. */
const IDLE_MS = 10_000

/** Reading makes garbage fast, and V8 would answer by growing its young generation by tens of megabytes. */
const SMALL_NURSERY = { maxYoungGenerationSizeMb: 4 }

export interface ConversationThreadFiles {
  conversationWorker: string
  sqliteBinding: string | null
}

/** Runs the readers off the main thread. */
export class ConversationThread implements Conversations {
  readonly #run: Pick<Run, 'hosts' | 'log'>
  readonly #thread: WorkerThread<ReaderCalls>
  #isClosed = false

  constructor(run: Pick<Run, 'hosts' | 'log'>, { conversationWorker, sqliteBinding }: ConversationThreadFiles) {
    this.#run = run
    const options = { workerData: sqliteBinding, idleMs: IDLE_MS, resourceLimits: SMALL_NURSERY }
    this.#thread = new WorkerThread(conversationWorker, options)
  }

  follow(conversation: ConversationRef, onChange: (state: ConversationState | null) => void): Following {
    let snapshot: Snapshot | null = null
    let [isStopped, hasFailed, usedAt] = [false, false, 0]
    let timer: NodeJS.Timeout | undefined
    let underWay: Promise<unknown> = Promise.resolve()
    let queued: Promise<ConversationState | null> | null = null
    const isOver = (): boolean => isStopped || this.#isClosed

    const look = async (): Promise<void> => {
      const earlier = snapshot
      const latest = await this.call(conversation.account, 'snapshot', conversation, earlier)
      if (isOver()) return
      snapshot = latest
      if (latest?.listed.stamp !== earlier?.listed.stamp) usedAt = performance.now()
      if (!isDeepStrictEqual(latest?.state, earlier?.state)) onChange(latest?.state ?? null)
    }
    // A look that is under way may have missed what the caller knows of, so another follows it.
    const lookSoon = (): Promise<ConversationState | null> =>
      (underWay = queued ??= underWay.then(async () => {
        queued = null
        clearTimeout(timer)
        try {
          if (!isOver()) await look()
          hasFailed = false
        } catch (error) {
          if (!hasFailed && !isOver()) this.#run.log(`Could not read the conversation ${conversation.id}`, error)
          hasFailed = true
        }
        const isQuiet = performance.now() - usedAt >= POLL.quietAfterMs
        // Between turns, a key or a signal comes before any news, and so an idle app reads nothing.
        const isAtRest = isQuiet && !hasFailed && snapshot?.state.turn?.outcome !== 'running'
        if (!isOver() && !isAtRest)
          timer = setTimeout(() => void lookSoon(), isQuiet ? POLL.quietMs : POLL.busyMs).unref()
        return snapshot?.state ?? null
      }))
    const refresh = (): Promise<ConversationState | null> => ((usedAt = performance.now()), lookSoon())

    void refresh()
    return {
      get state() {
        return snapshot?.state ?? null
      },
      refresh,
      stop() {
        isStopped = true
        clearTimeout(timer)
      },
    }
  }

  async stateOf(conversation: ConversationRef): Promise<ConversationState | null> {
    return (await this.call(conversation.account, 'snapshot', conversation, null))?.state ?? null
  }

  lastAnswerOf(conversation: ConversationRef): Promise<string | null> {
    return this.call(conversation.account, 'lastAnswer', conversation)
  }

  changedSince(agent: string, account: Account, time: number): Promise<ListedConversation[]> {
    return this.call(account, 'changedSince', agent, account, time)
  }

  /** Makes a call that reads an account, once its folder has answered: a read on a dead mount would take the thread for good. */
  async call<Name extends keyof ReaderCalls>(
    { hostId, path }: Account,
    name: Name,
    ...args: Parameters<ReaderCalls[Name]>
  ): Promise<Awaited<ReturnType<ReaderCalls[Name]>>> {
    await requireAnswer(this.#run.hosts.get(hostId).outsidePath(path))
    if (this.#isClosed) throw new Error('Tender is quitting.')
    return await this.#thread.call(name, ...args)
  }

  close(): Promise<void> {
    this.#isClosed = true
    return this.#thread.close()
  }
}
