import { readdir } from 'node:fs/promises'
import type { Run } from '../../process/run.ts'
import type { Home } from '../home/home.ts'
import { backupFolders } from '../index/home-contents.ts'
import { readIndexMemory, updateIndexMemory } from './index-memory.ts'

/** Codex gives a start up after 30 s, so a rebuild that disturbed one is no older than this. */
const FRESH_BACKUP_MS = 60_000

/** Notices each database that is moved to `db-backups`, by whomever, and also while no Tender runs. */
export class BackupWatch {
  /** The files that this run has reported. */
  reported: string[] = []
  readonly #run: Run
  #known: string[] | null = null

  constructor(run: Run) {
    this.#run = run
  }

  /** The entries of `db-backups` that are, or hold, the reported files. */
  entries({ host: { path } }: Home): string[] {
    const entryOf = (file: string): string =>
      path.basename(path.dirname(file)) === 'db-backups' ? file : path.dirname(file)
    return [...new Set(this.reported.map(entryOf))]
  }

  /** Gives the files that are new. Those that were there before Tender first met the index are not. */
  async findNew(home: Home): Promise<string[]> {
    const known = this.#known ?? (await readIndexMemory(this.#run, home.key)).setAside
    const present = await databasesSetAside(home)
    const added = known ? present.filter((path) => !known.includes(path)) : []
    // A listing that failed is empty, so what was known stays known.
    this.#known = known ? [...known, ...added] : present
    this.reported = [...this.reported, ...added]
    if (!known || added.length > 0) await updateIndexMemory(this.#run, home.key, { setAside: this.#known })
    return added
  }
}

/** The folder in which Codex set a database aside a moment ago, if any. Codex names it `sqlite-SECONDS-N`. */
export async function freshBackupOf(home: Home): Promise<string | undefined> {
  const ageOf = (folder: string): number => Date.now() - Number(/sqlite-(\d+)-\d+$/.exec(folder)?.[1]) * 1000
  const folders = (await databasesSetAside(home)).map((path) => home.host.path.dirname(path))
  return folders.find((folder) => Math.abs(ageOf(folder)) < FRESH_BACKUP_MS)
}

async function databasesSetAside(home: Home): Promise<string[]> {
  const { host } = home
  const list = async (folder: string): Promise<string[]> => {
    const names = await readdir(host.outsidePath(folder), { recursive: true }).catch(() => [])
    const databases = names.filter((name) => name.endsWith('.sqlite'))
    return databases.map((name) => host.path.join(folder, ...name.split(/[\\/]/)))
  }
  return (await Promise.all(backupFolders(home).map(list))).flat()
}
