import type { BigIntStats } from 'node:fs'
import { stat } from 'node:fs/promises'
import type { Host } from '../../hosts/host.ts'
import { contentsStamp, identityStamp } from '../../storage/contents-stamp.ts'
import { mapInBatches } from '../home/host-files.ts'

const DATABASE = /\.sqlite(-wal|-shm)?$/

export interface FileStamp {
  /** Differs once another file has taken the path. */
  identity: string
  /** Differs after any write too. */
  contents: string
  /**
   * Differs once a person has edited the file, or changed its permissions. A database or a folder changes whenever
   * Codex runs, so for those it is the `identity`. A log grows then, so only the order of its size counts.
   */
  manualEdit: string
}

/** Null for a file that is not there. A database's write-ahead log counts as part of it. */
export async function stampOf(host: Host, path: string): Promise<FileStamp | null> {
  const statOf = (file: string): Promise<BigIntStats | null> =>
    stat(host.outsidePath(file), { bigint: true }).catch(() => null)
  const isDatabase = DATABASE.test(path)
  const [file, log] = await Promise.all([statOf(path), isDatabase ? statOf(`${path}-wal`) : null])
  if (!file) return null
  const identity = identityStamp(file)
  const edited = path.endsWith('.log') ? `${identity}:${file.size.toString(2).length}` : `${file.size}:${file.ctimeNs}`
  return {
    identity,
    // A mere reader can create an empty log.
    contents: `${contentsStamp(file)}:${log?.size ? log.mtimeNs : ''}`,
    manualEdit: isDatabase || file.isDirectory() ? identity : edited,
  }
}

/** One part of the stamps of several files, as one text. */
export async function stampsOf(host: Host, paths: string[], part: keyof FileStamp): Promise<string> {
  return (await mapInBatches(paths, (path) => stampOf(host, path))).map((stamp) => stamp?.[part]).join()
}
