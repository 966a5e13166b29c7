import type { Verdict } from '../../../shared/codex/index-status.ts'
import type { Failure } from '../../../shared/codex/start-failures.ts'
import { messageOf } from '../../../shared/errors.ts'
import type { Home } from '../home/home.ts'
import { databasesOf } from '../index/databases.ts'
import { type FileStamp, stampOf } from '../index/file-stamp.ts'
import { isLockedOut } from '../index/lock-retry.ts'
import { largeLogIn } from '../index/log-database.ts'

export interface Checked {
  /** As it was given, unless a database could not be checked. Then it says why. */
  verdict: Verdict
  /** Names every damaged database, as an agreement to rebuild covers them all. */
  damage: Failure | null
}

/**
 * Runs quick_check on the databases that Codex would discard unasked, and remembers for this run which ones passed.
 * A check reads a whole file, so the gate repeats it only for a file that has been replaced.
 */
export class DatabaseCheck {
  /** The database that is being read now. */
  reading: string | null = null
  readonly #changed: () => void
  readonly #passed = new Map<string, FileStamp>()
  readonly #accepted = new Map<string, FileStamp>()

  constructor(changed: () => void = () => {}) {
    this.#changed = changed
  }

  /** The damaged databases on which the user has chosen to start. */
  get accepted(): string[] {
    return [...this.#accepted.keys()]
  }

  /** Lets these files pass, for as long as they stay. */
  async accept({ host }: Home, paths: string[]): Promise<void> {
    for (const path of paths) {
      const stamp = await stampOf(host, path)
      if (stamp) this.#accepted.set(path, stamp)
    }
  }

  /** Checks each database, except one for which this part of its stamp is unchanged since it last passed. */
  async check(home: Home, verdict: Verdict, part: keyof FileStamp): Promise<Checked> {
    if (verdict.state === 'uninspectable') return { verdict, damage: null }
    const { host } = home
    const databases = await databasesOf(home)
    // A log of gigabytes takes minutes to read, holds nothing of the user's, and has a finding of its own.
    const largeLog = await largeLogIn(home, databases)
    // Codex never discards its transcripts.
    const paths = databases.flatMap(({ role, path }) => (role === 'transcripts' || path === largeLog?.path ? [] : path))
    const stamps = await Promise.all(paths.map((path) => stampOf(host, path)))
    const found = new Map<string, string>()
    try {
      for (const [at, path] of paths.entries()) {
        const stamp = stamps[at]
        if (this.#accepted.get(path)?.identity !== stamp?.identity) this.#accepted.delete(path)
        if (!stamp || this.#accepted.has(path) || this.#passed.get(path)?.[part] === stamp[part]) continue
        this.reading = path
        this.#changed()
        this.#passed.delete(path)
        const detail = await home.reader.findDamage(path)
        if (detail === null) this.#passed.set(path, stamp)
        else found.set(path, `${host.path.basename(path)}: ${detail}`)
      }
    } catch (error) {
      return { verdict: await unchecked(home, this.reading ?? home.sqliteHome, messageOf(error)), damage: null }
    } finally {
      const hasRead = this.reading !== null
      this.reading = null
      if (hasRead) this.#changed()
    }
    const detail = [...found.values()].join('\n')
    return { verdict, damage: found.size === 0 ? null : { kind: 'damaged', detail, paths: [...found.keys()] } }
  }
}

/** The state of an index with a database that could not be checked. A locked or just moved one is worth a retry. */
async function unchecked({ host }: Home, database: string, cause: string): Promise<Verdict> {
  const isTransient = isLockedOut(cause) || (await stampOf(host, database)) === null
  return { state: isTransient ? 'busy' : 'unreadable', database, cause }
}
