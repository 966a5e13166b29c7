import type { BigIntStats } from 'node:fs'
import { stat } from 'node:fs/promises'
import type { Host } from '../../hosts/host.ts'

export interface FileStamp {
  /** Differs once another file has taken the path. */
  identity: string
  /** Differs after any write too. */
  contents: string
}

/** Null for a file that is not there. A database's write-ahead log counts as part of it. */
export async function stampOf(host: Host, path: string): Promise<FileStamp | null> {
  const look = (file: string): Promise<BigIntStats | null> =>
    stat(host.outsidePath(file), { bigint: true }).catch(() => null)
  const [file, log] = await Promise.all([look(path), look(`${path}-wal`)])
  if (!file) return null
  const identity = `${file.ino}:${file.birthtimeNs}`
  // A mere reader can create an empty log.
  return { identity, contents: [identity, file.size, file.mtimeNs, log?.size ? log.mtimeNs : ''].join(':') }
}
