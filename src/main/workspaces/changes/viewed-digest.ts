import { createHash } from 'node:crypto'
import { statOf } from '../worktrees/files.ts'
import { workingBytesOf } from './file-diff.ts'
import type { Checkout, TreeChanges } from './read-changes.ts'

/** By path, so that a file is read again only once it has been written. */
export type Digests = Map<string, { stamp: string; digest: string }>

/** Differs once a file's diff does, and not when the file is only touched, staged or committed. */
export async function viewedDigestOf(
  checkout: Checkout,
  look: TreeChanges,
  path: string,
  known: Digests,
): Promise<string> {
  const stat = await statOf(checkout.git.host, checkout.top, path)
  const stamp = `${stat?.size} ${stat?.mtimeMs} ${stat?.ctimeMs}`
  const { blobs: [before = '', after = ''] = [] } = look.entries.get(path) ?? {}
  // A submodule has only its commit to go by, and a huge file its size and time.
  const digestOf = async (): Promise<string> =>
    createHash('sha256')
      .update((await workingBytesOf(checkout, path)) ?? stamp)
      .digest('base64')
  const earlier = known.get(path)
  const digest = stat?.isDirectory() ? after : earlier?.stamp === stamp ? earlier.digest : await digestOf()
  known.set(path, { stamp, digest })
  return `${before.replace(/^0+$/, '')} ${(stat?.mode ?? 0) & 0o170100} ${digest}`
}
