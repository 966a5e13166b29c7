// Git compares only the files that its index has. To have it compare untracked ones too, they are entered in a copy.
import { rm } from 'node:fs/promises'
import { randomId } from '../../process/identity.ts'
import { attributesOf } from '../git/git.ts'
import type { Comparisons } from '../git/unchanged-files.ts'
import type { UnfilteredGit } from '../git/without-filters.ts'
import { copyIndex } from '../worktrees/files.ts'
import { type TrackedChanges, trackedChanges } from './tracked-changes.ts'

/** Git reads each of these files at every look. Its own search for renames gives up at about as many. */
const MOST_ENTERED = 2000

interface Comparison {
  git: UnfilteredGit
  top: string
  gitFolder: string
  against: string
  compared: Comparisons
}

/**
 * The changes of the tracked files, and of each untracked one that only git can judge: one that may be a missing file,
 * written again or renamed, and one whose attributes say how it is counted.
 */
export async function changesAsIfStaged(comparison: Comparison, listing: Promise<string[]>): Promise<TrackedChanges> {
  const { git, top, against, compared } = comparison
  // A name that ends in a slash is another repository, and git cannot be given one that is not UTF-8.
  const usable = listing.then((paths) => paths.filter((path) => !/\/$|\ufffd/.test(path)))
  const [tracked, untracked, special] = await Promise.all([
    trackedChanges(git, top, against, compared),
    usable,
    usable.then((paths) => withAttributes(comparison, paths.slice(0, MOST_ENTERED))),
  ])
  const missing = new Set(tracked.files.flatMap(({ path, from, status }) => from ?? (status === 'deleted' ? path : [])))
  const mayBeRenamed = missing.size > 0 && untracked.length <= MOST_ENTERED
  const entered = untracked.filter((path) => mayBeRenamed || missing.has(path) || special.has(path))
  if (entered.length === 0) return tracked
  // A full disk has no room for the copy. Those files then count as new.
  return withEntered(comparison, entered).catch(() => tracked)
}

async function withAttributes({ git, top }: Comparison, paths: string[]): Promise<Set<string>> {
  const attributes = await attributesOf(git, top, ['diff', 'filter'], paths)
  const special = attributes.filter(({ name, value }) =>
    name === 'diff' ? value === 'set' || value === 'unset' : value !== 'unspecified',
  )
  return new Set(special.map(({ path }) => path))
}

async function withEntered(comparison: Comparison, paths: string[]): Promise<TrackedChanges> {
  const { git, top, gitFolder, against, compared } = comparison
  const { host } = git
  const copy = host.path.join(await git.scratchFolder(), `index-${randomId()}`)
  const env = { GIT_INDEX_FILE: copy }
  try {
    await copyIndex(host, gitFolder, copy)
    // An entry without times makes git read the file, so any id will do, and no object is stored.
    const input = paths.map((path) => `100644 ${against}\t${path}\0`).join('')
    const options = { env, input, options: ['-c', 'core.ignoreStat=false'] }
    await git.run(top, ['update-index', '-z', '--index-info'], options)
    return { ...(await trackedChanges(git, top, against, compared, env)), entered: new Set(paths) }
  } finally {
    for (const path of [copy, `${copy}.lock`]) await rm(host.outsidePath(path), { force: true })
  }
}
