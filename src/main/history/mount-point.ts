// Tells an account that was deleted from one whose disk is not mounted. Both are a folder that is missing, or empty.
import { statSync } from 'node:fs'
import { dirname } from 'node:path'

/** Where the file system that holds an existing folder is mounted. */
export function mountPointOf(folder: string): string {
  return isMountPoint(folder) || dirname(folder) === folder ? folder : mountPointOf(dirname(folder))
}

export function isMountPoint(folder: string): boolean {
  const [own, outer] = [folder, dirname(folder)].map((path) => statSync(path, { throwIfNoEntry: false })?.dev)
  return own !== undefined && (own !== outer || dirname(folder) === folder)
}
