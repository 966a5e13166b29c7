import type { Host } from '../hosts/host.ts'
import type { IndexReader } from './index-reader.ts'
import { localIndexReader, type WorkerFiles } from './local-index-reader.ts'

export interface IndexReaders {
  on(host: Host): IndexReader
  close(): Promise<void>
}

export function indexReaders(files: WorkerFiles): IndexReaders {
  const local = localIndexReader(files)
  return { on: () => local, close: () => local.close() }
}
