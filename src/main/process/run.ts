import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Log } from '../../shared/errors.ts'
import { type Hosts, systemHosts } from '../hosts/hosts.ts'
import { Saves } from '../storage/saves.ts'
import { Children } from './children.ts'
import { identify } from './identity.ts'
import { Ledger } from './ledger.ts'
import { OwnerLock } from './owner-lock.ts'
import { Scratch } from './scratch.ts'
import { STOP_TIMES, type StopTimes } from './stop-and-join.ts'
import { sweepOrphans } from './sweep.ts'

/** One run of the app or of the CLI on a data folder: who it is, and what it owns. */
export interface Run {
  dataFolder: string
  hosts: Hosts
  children: Children
  scratch: Scratch
  saves: Saves
  log: Log
  lock(name: string): OwnerLock
  /** Clears up after Tenders that have died. Never rejects. */
  sweep(): Promise<void>
}

export interface RunOptions {
  dataFolder: string
  log: Log
  hosts?: Hosts
  times?: StopTimes
  /** For a run that must write nothing, not even the data folder. */
  readOnly?: boolean
  /** For a run that has work to do even if the data folder cannot be made. Each write then fails by itself. */
  dataFolderIsOptional?: boolean
}

export async function openRun(options: RunOptions): Promise<Run> {
  const { dataFolder, log, hosts = systemHosts(), times = STOP_TIMES } = options
  if (!options.readOnly) {
    await mkdir(dataFolder, { recursive: true, mode: 0o700 }).catch(options.dataFolderIsOptional ? () => {} : undefined)
  }
  const self = await identify(hosts.local, process.pid)
  const children = new Children({ hosts, ledger: new Ledger(dataFolder), self, times })
  const scratch = new Scratch(dataFolder, children)
  return {
    dataFolder,
    hosts,
    children,
    scratch,
    saves: new Saves(),
    log,
    lock: (name) => new OwnerLock(join(dataFolder, 'locks', name), hosts.local, self),
    async sweep() {
      const failed = (error: unknown): void => log('Could not clear up after an earlier run', error)
      await sweepOrphans(children, log).catch(failed)
      await scratch.sweep().catch(failed)
      await children.ledger.removeAbandonedDrafts().catch(failed)
    },
  }
}
