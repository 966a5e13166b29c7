// The only database that Tender writes. It is open just for the length of a search or an update.
import { chmodSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, toNamespacedPath } from 'node:path'
import Database from 'better-sqlite3'
import { codeOf } from '../../shared/errors.ts'
import { uninterrupted } from '../process/worker-thread.ts'
import { DAMAGED, deleteIndex, filesOf, identityOf, isDamage, REPLACED } from './index-file.ts'

/** Raise it when the tables, the terms or what a reader gives have changed. An index of another version is made anew. */
const VERSION = 2

/** A passage's id is its conversation's key times this, plus its number. The title has the number 0. */
export const PASSAGE_IDS = 2 ** 22

/**
 * The wait for a lock is made of short tries, between which the thread can be ended. It lasts for as long as another Tender
 * goes on writing, and then `stillMs` more, which is ample for erasing deleted text from a large history.
 */
const LOCK_WAIT = { tryMs: 250, pauseMs: 10, stillMs: 60_000 }

const SCHEMA = `
  CREATE TABLE accounts (
    key INTEGER PRIMARY KEY, agent TEXT NOT NULL, host_id TEXT NOT NULL, path TEXT NOT NULL, mount_point TEXT,
    UNIQUE (agent, host_id, path)
  );
  CREATE TABLE conversations (
    key INTEGER PRIMARY KEY, account INTEGER NOT NULL, id TEXT NOT NULL, parent_id TEXT, continued_in TEXT,
    updated_at INTEGER, passages INTEGER NOT NULL DEFAULT 0, folder TEXT, branch TEXT, is_archived INTEGER,
    stamp TEXT, file TEXT, title TEXT, cursor TEXT,
    UNIQUE (id, account)
  );
  CREATE TABLE passages (id INTEGER PRIMARY KEY, entries TEXT NOT NULL);
  CREATE VIRTUAL TABLE terms USING fts5(
    text, content = '', contentless_delete = 1, detail = none, tokenize = ascii, prefix = '1 2 3'
  );
  INSERT INTO terms (terms, rank) VALUES ('hashsize', 8000000), ('automerge', 16), ('crisismerge', 32);
  CREATE TABLE state (revision TEXT NOT NULL, removals INTEGER NOT NULL);
  INSERT INTO state VALUES ('', 0);
  PRAGMA user_version = ${VERSION};`

export interface IndexLocation {
  path: string
  /** `Installation.sqliteBinding`. */
  sqliteBinding: string | null
}

type Value = string | number | Buffer | null

export class HistoryDatabase {
  readonly identity: bigint | undefined
  readonly #path: string
  readonly #sqlite: Database.Database
  readonly #statements = new Map<string, Database.Statement<Value[]>>()

  /** Makes the index if there is none. Given the `identity` of one that is open elsewhere, it opens no other. */
  static forWriting(location: IndexLocation, identity?: bigint): HistoryDatabase {
    if (identity === undefined) createPrivately(location.path)
    else if (identityOf(location.path) !== identity) throw new Error(REPLACED)
    const database = new HistoryDatabase(location)
    try {
      database.use(() => {
        database.exec('PRAGMA synchronous = NORMAL; PRAGMA cache_size = -8000')
        if (database.#hasTables()) return
        database.exec('PRAGMA page_size = 16384; PRAGMA journal_mode = WAL')
        database.#sqlite.transaction(() => database.#hasTables() || database.exec(SCHEMA)).immediate()
      })
      return database
    } catch (error) {
      database.close()
      throw error
    }
  }

  /** Runs queries on one state of the index. Null if there is no index yet. */
  static read<T>(location: IndexLocation, queries: (database: HistoryDatabase) => T, isAlone = false): T | null {
    let database: HistoryDatabase | undefined
    try {
      const opened = (database = new HistoryDatabase(location))
      return opened.use(() => {
        if (isAlone) opened.exec('PRAGMA locking_mode = EXCLUSIVE')
        return opened.#sqlite.transaction(() => (opened.#hasTables() ? queries(opened) : null))()
      })
    } catch (error) {
      if (!database && identityOf(location.path) === undefined) return null
      if (isAlone || !codeOf(error)?.startsWith('SQLITE_IOERR_SHM')) throw error
    } finally {
      database?.close()
    }
    // A full disk has no room for the file that connections share. One that shares nothing needs none.
    return HistoryDatabase.read(location, queries, true)
  }

  private constructor({ path, sqliteBinding }: IndexLocation) {
    this.#path = path
    this.identity = identityOf(path)
    const options = { fileMustExist: true, timeout: LOCK_WAIT.tryMs, nativeBinding: sqliteBinding ?? undefined }
    this.#sqlite = uninterrupted(() => new Database(toNamespacedPath(path), options))
  }

  /** Every use of the database goes through this. A step that meets a lock is run again. A damaged index is deleted. */
  use<T>(step: () => T): T {
    try {
      return this.#waitingForLocks(step)
    } catch (error) {
      // SQLite calls this a "disk I/O error".
      if (codeOf(error) === 'SQLITE_IOERR_SHMSIZE')
        throw new Database.SqliteError('the disk is full', 'SQLITE_IOERR_SHMSIZE')
      if (this.#isReplaced()) throw new Error(REPLACED, { cause: error })
      if (!isDamage(error)) throw error
      this.close()
      deleteIndex(this.#path)
      throw new Error(DAMAGED, { cause: error })
    }
  }

  /** One transaction. It must read no conversation, since a slow disk would then keep every other Tender waiting. */
  write<T>(changes: () => T): T {
    if (this.#isReplaced()) throw new Error(REPLACED)
    const withRevision = (): T => (this.run('UPDATE state SET revision = hex(randomblob(8))'), changes())
    return this.use(() => this.#sqlite.transaction(withRevision).immediate())
  }

  /** Differs after every write, and between one index and the next. */
  revision(): string {
    return this.get<{ revision: string }>('SELECT revision FROM state')?.revision ?? ''
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#statement(sql).all(...values) as Row[]
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#statement(sql).get(...values) as Row | undefined
  }

  /** Gives the id of the row that it inserted, if any. */
  run(sql: string, ...values: Value[]): number {
    return Number(this.#statement(sql).run(...values).lastInsertRowid)
  }

  exec(sql: string): void {
    this.#sqlite.exec(sql)
  }

  /** Moves the journal into the index, and cuts it to nothing. It waits for any search that is under way. */
  emptyJournal(): void {
    this.use(() => {
      if (this.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy)
        throw new Database.SqliteError('another program is reading it', 'SQLITE_BUSY')
    })
  }

  close(): void {
    uninterrupted(() => this.#sqlite.close())
  }

  #waitingForLocks<T>(step: () => T): T {
    let [lastWrite, lastWriteAt]: [unknown, number] = [null, performance.now()]
    const noteWrites = (): void => {
      const version = this.#sqlite.pragma('data_version', { simple: true })
      if (version !== lastWrite) [lastWrite, lastWriteAt] = [version, performance.now()]
    }
    for (let isWaiting = false; ; isWaiting = true) {
      try {
        if (isWaiting) uninterrupted(noteWrites)
        return uninterrupted(step)
      } catch (error) {
        if (!codeOf(error)?.startsWith('SQLITE_BUSY') || performance.now() - lastWriteAt > LOCK_WAIT.stillMs)
          throw error
        // For some locks, such as the one for a change of journal mode, SQLite does not wait at all.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOCK_WAIT.pauseMs)
      }
    }
  }

  #hasTables(): boolean {
    const version = this.#sqlite.pragma('user_version', { simple: true })
    if (version === 0 || version === VERSION) return version === VERSION
    throw new Database.SqliteError(`The index has version ${version}.`, 'SQLITE_NOTADB')
  }

  #isReplaced(): boolean {
    return identityOf(this.#path) !== this.identity
  }

  #statement(sql: string): Database.Statement<Value[]> {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare<Value[]>(sql)
    this.#statements.set(sql, statement)
    return statement
  }
}

/** SQLite gives its journals the mode of the database. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  try {
    // Never open one that exists: closing it would drop the locks that this process holds on it.
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 })
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error
  }
  // A backup may have put it back with a wider mode.
  for (const file of process.platform === 'win32' ? [] : filesOf(path))
    if ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o077) chmodSync(file, 0o600)
}
