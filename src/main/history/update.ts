// One update of the index: list every account, remove what has gone, and read what is new, the latest first.
import { messageOf } from '../../shared/errors.ts'
import type { IndexingProgress, Unreadable } from '../../shared/history/history.ts'
import { HISTORY_WORDS } from '../../shared/words/history.ts'
import type { AgentAccount } from '../conversations/accounts.ts'
import type { Batch, ConversationReader, ListedConversation, OpenAccount } from '../conversations/reader.ts'
import type { Hosts } from '../hosts/hosts.ts'
import { HistoryDatabase, type IndexLocation } from './database.ts'
import { isMountPoint, mountPointOf } from './mount-point.ts'
import { textOf } from './passages.ts'
import { type Addition, addToConversation, eraseRemovedText, removeConversation, storedConversation } from './writes.ts'

/** A transaction holds about this much text, which bounds the memory, or what was read in this time. */
const COMMIT = { characters: 2_000_000, ms: 400 }

/** What an entry takes besides its text. */
const ENTRY_CHARACTERS = 50

const REMOVALS_AT_ONCE = 500

/** An account that does not answer keeps what the index has of it. One that is not given at all is removed. */
export interface AccountToIndex extends AgentAccount {
  isAnswering: boolean
}

export interface UpdateStep {
  progress: IndexingProgress
  revision: string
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
  isSecondTry?: boolean
}

/** It pauses after each transaction. It can be left at any pause, or killed anywhere, and the next one goes on from there. */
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
  #pending: { job: Job; addition: Addition }[] = []
  #pendingCharacters = 0
  #committedAt = 0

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
    yield this.#commit()
    for (let job = this.#jobs.pop(); job; job = this.#jobs.pop()) {
      yield* this.#read(job)
      if (!job.isSecondTry) this.#progress.done += 1
      if (this.#isDue() || this.#jobs.length === 0) yield this.#commit()
    }
    this.#database.use(() => eraseRemovedText(this.#database))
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
      yield this.#commit()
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
        yield this.#commit()
        after = addition.cursor
        addition = null
      }
      const { isRestart, cursor, facts, entries } = batch
      if (!addition) {
        addition = { account: source.key, listed, after, cursor, facts, isRestart, entries: [], isLast: false }
        this.#pending.push({ job, addition })
      }
      Object.assign(addition, { cursor, facts }, isRestart && { isRestart, entries: [] })
      for (const entry of entries) {
        addition.entries.push(entry)
        this.#pendingCharacters += textOf(entry).length + ENTRY_CHARACTERS
      }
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
    return this.#pendingCharacters >= COMMIT.characters || performance.now() - this.#committedAt >= COMMIT.ms
  }

  #commit(): UpdateStep {
    const pending = this.#pending
    const add = (): typeof pending => pending.filter(({ addition }) => !addToConversation(this.#database, addition))
    // Another Tender was reading the same conversation, and may not have come as far.
    for (const { job, addition } of pending.length > 0 ? this.#database.write(add) : [])
      if (addition.isLast && !job.isSecondTry) this.#jobs.unshift({ ...job, isSecondTry: true })
    this.#pending = []
    this.#pendingCharacters = 0
    this.#committedAt = performance.now()
    const revision = this.#database.use(() => this.#database.revision())
    return { progress: { ...this.#progress }, revision, unreadable: this.#unreadable.splice(0) }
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
