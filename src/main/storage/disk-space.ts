import { statfs } from 'node:fs/promises'

/** The room on the disk that holds a folder, which is none once no more files can be made. Null if it cannot be told. */
export async function spaceIn(folder: string): Promise<{ freeBytes: number; totalBytes: number } | null> {
  const disk = await statfs(folder).catch(() => null)
  // A file system that does not count its blocks or its files reports none of either.
  if (!disk?.blocks) return null
  const freeBytes = disk.files > 0 && disk.ffree === 0 ? 0 : disk.bavail * disk.bsize
  return { freeBytes, totalBytes: disk.blocks * disk.bsize }
}
