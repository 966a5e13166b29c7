import type { Host } from '../../hosts/host.ts'
import type { IndexReader } from './index-reader.ts'
import { localIndexReader, type ReaderOptions, type WorkerFiles } from './local-index-reader.ts'
import { wslIndexReader } from './wsl/wsl-index-reader.ts'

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
