// One update of the index: list every account, remove what has gone, and read what is new, the latest first.
import { messageOf } from '../../shared/errors.ts'
import type { IndexingProgress, Unreadable } from '../../shared/history/history.ts'
import { HISTORY_WORDS } from '../../shared/words/history.ts'
import type { AgentAccount } from '../conversations/accounts.ts'
import type { Batch, ConversationReader, ListedConversation, OpenAccount } from '../conversations/reader.ts'
import type { Hosts } from '../hosts/hosts.ts'
import { HistoryDatabase, type IndexLocation } from './database.ts'
import { isMountPoint, mountPointOf } from './mount-point.ts'
import { passagesOf } from './passages.ts'
import { SharedText } from './shared-text.ts'
import { type Addition, type Additions, eraseRemovedText, removeConversation, storedConversation } from './writes.ts'

/** A step holds about this much of text and terms, which bounds the memory, or what was read in this time. */
const STEP = { bytes: 4_000_000, ms: 1000 }

const REMOVALS_AT_ONCE = 500

/** An account that does not answer keeps what the index has of it. One that is not given at all is removed. */
export interface AccountToIndex extends AgentAccount {
  isAnswering: boolean
}

export interface UpdateStep {
  progress: IndexingProgress
  /** For the caller to store, in order. It may do so in another thread while the next step is read, but no later. */
  additions: Additions
  /** All additions must have been stored before the update goes on from this step. */
  isLast: boolean
  /** Those met since the step before. */
  unreadable: Unreadable[]
}

export interface UpdateMeans {
  location: IndexLocation
  readers: ConversationReader[]
  hosts: Hosts
}

interface Source {
  key: number
  reader: ConversationReader
  account: OpenAccount
}

interface Job {
  source: Source
  listed: ListedConversation
}

/** It pauses at each step. It can be left at any pause, or killed anywhere, and the next one goes on from there. */
export async function* updateIndex(means: UpdateMeans, accounts: AccountToIndex[]): AsyncGenerator<UpdateStep, void> {
  const database = HistoryDatabase.forWriting(means.location)
  try {
    yield* new Update(database, means).run(accounts)
  } finally {
    database.close()
  }
}

class Update {
  readonly #database: HistoryDatabase
  readonly #means: UpdateMeans
  readonly #progress = { done: 0, total: 0 }
  readonly #unreadable: Unreadable[] = []
  readonly #jobs: Job[] = []
  readonly #pending: Addition[] = []
  /** One is filled while the other is being stored. */
  #text = new SharedText(STEP.bytes)
  #earlierText = new SharedText(STEP.bytes)
  #steppedAt = 0

  constructor(database: HistoryDatabase, means: UpdateMeans) {
    this.#database = database
    this.#means = means
  }

  async *run(accounts: AccountToIndex[]): AsyncGenerator<UpdateStep, void> {
    const keys: number[] = []
    for (const account of accounts) {
      const stored = this.#storedAccount(account)
      keys.push(stored.key)
      if (account.isAnswering) yield* this.#compare(account, stored)
    }
    for (const { key } of this.#all<{ key: number }>('SELECT key FROM accounts'))
      if (!keys.includes(key)) yield* this.#remove(key, [...this.#stampsOf(key).keys()])

    this.#jobs.sort((a, b) => a.listed.modifiedAt - b.listed.modifiedAt)
    this.#progress.total = this.#jobs.length
    yield this.#step()
    for (let job = this.#jobs.pop(); job; job = this.#jobs.pop()) {
      yield* this.#read(job)
      this.#progress.done += 1
      if (this.#isDue()) yield this.#step()
    }
    yield { ...this.#step(), isLast: true }
    eraseRemovedText(this.#database)
  }

  #storedAccount({ agent, account }: AgentAccount): { key: number; mountPoint: string | null } {
    const values = [agent, account.hostId, account.path]
    const sql = 'SELECT key, mount_point AS mountPoint FROM accounts WHERE agent = ? AND host_id = ? AND path = ?'
    const [stored] = this.#all<{ key: number; mountPoint: string | null }>(sql, ...values)
    if (stored) return stored
    const insert = 'INSERT OR IGNORE INTO accounts (agent, host_id, path) VALUES (?, ?, ?)'
    this.#database.write(() => this.#database.run(insert, ...values))
    return this.#storedAccount({ agent, account })
  }

  /** Queues the conversations that have changed, and removes those that are proven to have gone. */
  async *#compare(
    { agent, account: { hostId, path } }: AgentAccount,
    { key, mountPoint }: { key: number; mountPoint: string | null },
  ): AsyncGenerator<UpdateStep, void> {
    const reader = this.#means.readers.find((candidate) => candidate.agent === agent)
    if (!reader) return
    // Read before the listing, or else one that another Tender adds meanwhile would seem to have gone.
    const stamps = this.#stampsOf(key)
    let [unreadable, mountedAt]: [Unreadable[], string | null] = [[], mountPoint]
    try {
      const { hosts, location } = this.#means
      const account = { host: hosts.get(hostId), path, sqliteBinding: location.sqliteBinding }
      const source = { key, reader, account }
      const listing = await reader.list(account)
      if (listing.conversations.length > 0) mountedAt = mountPointOf(account.host.outsidePath(path))
      else if (stamps.size > 0 && mountPoint && !isMountPoint(mountPoint))
        throw new Error(HISTORY_WORDS.notMounted(mountPoint))
      for (const listed of listing.conversations) {
        if (stamps.get(listed.id) !== listed.stamp) this.#jobs.push({ source, listed })
        stamps.delete(listed.id)
      }
      unreadable = listing.unreadable
    } catch (error) {
      return void this.#unreadable.push({ path, cause: messageOf(error) })
    }
    for (const item of unreadable) this.#unreadable.push(item)
    if (mountedAt !== mountPoint)
      this.#database.write(() =>
        this.#database.run('UPDATE accounts SET mount_point = ? WHERE key = ?', mountedAt, key),
      )
    const isHidden = (id: string): boolean => {
      const [row] = this.#all<{ file: string | null }>(
        'SELECT file FROM conversations WHERE id = ? AND account = ?',
        id,
        key,
      )
      return unreadable.some((item) => row?.file?.startsWith(item.path))
    }
    yield* this.#remove(
      key,
      [...stamps.keys()].filter((id) => !isHidden(id)),
    )
  }

  *#remove(account: number, ids: string[]): Generator<UpdateStep, void> {
    while (ids.length > 0) {
      const some = ids.splice(-REMOVALS_AT_ONCE)
      this.#database.write(() => some.forEach((id) => removeConversation(this.#database, account, id)))
      yield this.#step()
    }
  }

  async *#read(job: Job): AsyncGenerator<UpdateStep, void> {
    const { source, listed } = job
    const stored = this.#database.use(() => storedConversation(this.#database, source.key, listed.id))
    if (stored?.stamp === listed.stamp) return
    let after = stored?.cursor ?? null
    let addition: Addition | null = null
    for await (const batch of this.#batchesOf(job, after)) {
      if (batch === 'end') {
        if (addition) addition.isLast = true
        return
      }
      if (addition && this.#isDue()) {
        yield this.#step()
        after = addition.cursor
        addition = null
      }
      const { isRestart, cursor, facts, entries } = batch
      if (!addition) {
        addition = { account: source.key, listed, after, cursor, facts, isRestart, passages: [], isLast: false }
        this.#pending.push(addition)
      }
      Object.assign(addition, { cursor, facts }, isRestart && { isRestart, passages: [] })
      for (const { json, terms } of passagesOf(entries))
        addition.passages.push({ json: this.#text.add(json), terms: this.#text.add(terms) })
    }
  }

  /** Has no `end` for a file that cannot be read. That keeps no stamp, and so is tried again by every update. */
  async *#batchesOf({ source, listed }: Job, cursor: string | null): AsyncGenerator<Batch | 'end', void> {
    try {
      yield* source.reader.read(source.account, listed, { cursor })
      yield 'end'
    } catch (error) {
      this.#unreadable.push({ path: listed.files.at(-1) ?? source.account.path, cause: messageOf(error) })
    }
  }

  #isDue(): boolean {
    return this.#text.used >= STEP.bytes || performance.now() - this.#steppedAt >= STEP.ms
  }

  #step(): UpdateStep {
    const text = this.#text
    this.#text = this.#earlierText
    this.#text.used = 0
    this.#earlierText = text
    this.#steppedAt = performance.now()
    return {
      progress: { ...this.#progress },
      additions: { identity: this.#database.identity, list: this.#pending.splice(0), text: text.bytes.buffer },
      isLast: false,
      unreadable: this.#unreadable.splice(0),
    }
  }

  #stampsOf(account: number): Map<string, string | null> {
    const rows = this.#all<{ id: string; stamp: string | null }>(
      'SELECT id, stamp FROM conversations WHERE account = ?',
      account,
    )
    return new Map(rows.map(({ id, stamp }) => [id, stamp]))
  }

  #all<Row>(sql: string, ...values: (string | number)[]): Row[] {
    return this.#database.use(() => this.#database.all<Row>(sql, ...values))
  }
}
