// The app's history. It updates the index at the start, when a turn begins or ends, and when the user searches. It has
// no timer or watcher of its own, so it costs an idle app nothing.
import { EventEmitter } from 'node:events'
import type { ConversationRef } from '../../shared/conversations.ts'
import { type Log, messageOf } from '../../shared/errors.ts'
import type * as Shared from '../../shared/history/history.ts'
import { HISTORY_WORDS } from '../../shared/words/history.ts'
import { type AgentAccount, keyOf } from '../conversations/accounts.ts'
import type { Shutdown } from '../process/shutdown.ts'
import { HistoryIndex, type HistoryIndexOptions, needsRebuild, type UpdateReport } from './history-index.ts'
import { type NamedAccounts } from './known-accounts.ts'

/** An agent saves its turn a moment after it reports the end. Several panes' turns also share one update. */
const AFTER_TURN_MS = 2000

/** A search starts an update if the last is older than this, for what was said outside Tender. */
const FRESH_MS = 10_000

/** An update that is over sooner shows no progress. */
const QUIET_MS = 500

const UNREADABLE_NAMED = 100

const AT_START: Shared.HistoryState = {
  isComplete: false,
  progress: null,
  revision: '',
  unreadable: [],
  unreadableCount: 0,
  failure: null,
}

export interface HistoryOptions extends Omit<HistoryIndexOptions, 'updatesInBackground'> {
  /** The setting. */
  isOn(): boolean
  accounts(): Promise<NamedAccounts>
  warn(text: string): void
  log: Log
}

/** What the history needs to know of a pane. */
export interface PaneTurn {
  conversation: ConversationRef | null
  /** When its status began. */
  since: number | null
  topic: string | null
}

export class History extends EventEmitter<{ change: [] }> {
  state = AT_START
  readonly #options: HistoryOptions
  readonly #index: HistoryIndex
  readonly #seen = new Map<string, AgentAccount>()
  #turns = new Set<string>()
  #timer: NodeJS.Timeout | undefined
  /** The last of the updates and deletions, which run one after another. */
  #last = Promise.resolve()
  #next: Promise<void> | null = null
  #freshAt = -Infinity
  #isStarted = false
  #isEnded = false

  constructor(options: HistoryOptions) {
    super()
    this.#options = options
    this.#index = new HistoryIndex({ ...options, updatesInBackground: true })
  }

  /** From now on it updates by itself. The first update comes a little later, after the panes have started. */
  start(): void {
    this.#isStarted = true
    this.refreshSoon()
  }

  /** Resolves once an update that began after this call is over, or with the setting off, a deletion. Never rejects. */
  refresh(): Promise<void> {
    // An update that is under way is not waited for.
    if (!this.#options.isOn()) this.#last = Promise.all([this.#last, this.#index.close()]).then(() => {})
    this.#next ??= this.#last = this.#last.then(async () => {
      this.#next = null
      if (!this.#isEnded) await (this.#options.isOn() ? this.#update() : this.#delete())
    })
    return this.#next
  }

  refreshSoon(): void {
    if (!this.#isStarted || this.#isEnded) return
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      void this.refresh()
    }, AFTER_TURN_MS)
  }

  /** To be called whenever the panes have changed. */
  follow(panes: PaneTurn[]): void {
    const before = this.#turns
    this.#turns = new Set()
    for (const { conversation, since, topic } of panes) {
      if (!conversation) continue
      this.#seen.set(keyOf(conversation), { agent: conversation.agent, account: conversation.account })
      this.#turns.add(`${conversation.id} ${since} ${topic}`)
    }
    if (this.#turns.size !== before.size || [...this.#turns].some((turn) => !before.has(turn))) this.refreshSoon()
  }

  search(request: Shared.HistorySearch): Promise<Shared.HistoryResults | null> {
    if (performance.now() - this.#freshAt > FRESH_MS) this.refreshSoon()
    return this.#ask(() => this.#index.search(request), { hits: [], hasMore: false })
  }

  transcript(request: Shared.TranscriptRequest): Promise<Shared.TranscriptPage | null> {
    return this.#ask(() => this.#index.transcript(request), null)
  }

  projects(): Promise<Shared.HistoryProject[]> {
    return this.#ask(() => this.#index.projects(), [])
  }

  /** A conversation by its id or a unique prefix, after an update. Rejects with words for the user. */
  async find(id: string): Promise<Shared.ConversationSummary> {
    for (let isLastTry = false; ; isLastTry = true) {
      await this.refresh()
      const found = await this.#ask(() => this.#index.find(id), null)
      if (found) return found
      if (isLastTry) throw new Error(this.state.failure ?? HISTORY_WORDS.noSuchConversation(id))
    }
  }

  endWith(shutdown: Shutdown): void {
    shutdown.add('stop-starting', 'stop updating the history', () => {
      this.#isEnded = true
      clearTimeout(this.#timer)
    })
    shutdown.add('release', 'close the history', () => Promise.all([this.#index.close(), this.#last]))
  }

  /** A damaged index has been deleted by now. It answers as an empty one, and is built again. */
  async #ask<T>(query: () => Promise<T>, whenEmpty: T): Promise<T> {
    if (this.#isEnded) return whenEmpty
    if (!this.#options.isOn()) throw new Error(HISTORY_WORDS.off)
    try {
      return await query()
    } catch (error) {
      if (!needsRebuild(error)) throw error
      this.#set({ isComplete: false })
      void this.refresh()
      return whenEmpty
    }
  }

  async #update(): Promise<void> {
    const startedAt = (this.#freshAt = performance.now())
    const accounts = async (): Promise<NamedAccounts> => ({
      ...(await this.#options.accounts()),
      seen: [...this.#seen.values()],
    })
    const onStep = ({ progress, revision }: UpdateReport): void => {
      const isShown = progress.done < progress.total && performance.now() - startedAt > QUIET_MS
      this.#set({ revision, progress: isShown ? progress : null })
    }
    try {
      const all = await this.#index.update(accounts, onStep)
      const unreadable = all.slice(0, UNREADABLE_NAMED)
      this.#set({ isComplete: true, progress: null, unreadable, unreadableCount: all.length, failure: null })
    } catch (error) {
      if (this.#isEnded || !this.#options.isOn()) return
      this.#options.log('Could not update the history', error)
      this.#set({ progress: null, failure: HISTORY_WORDS.failed(messageOf(error)) })
    }
  }

  async #delete(): Promise<void> {
    await this.#index.delete().catch((error: unknown) => this.#options.warn(HISTORY_WORDS.notDeleted(messageOf(error))))
    this.#set(AT_START)
  }

  #set(change: Partial<Shared.HistoryState>): void {
    this.state = { ...this.state, ...change }
    this.emit('change')
  }
}
