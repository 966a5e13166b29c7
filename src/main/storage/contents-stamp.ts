import type { BigIntStats } from 'node:fs'

/** Differs after any write to a plain file. */
export function contentsStamp(file: BigIntStats): string {
  return `${identityStamp(file)}:${file.size}:${file.mtimeNs}`
}

/** Differs once another file has taken the path. */
export function identityStamp(file: BigIntStats): string {
  return `${file.ino}:${file.birthtimeNs}`
}
