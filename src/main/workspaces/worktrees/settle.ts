// The two ends of a making or a restoring: it is undone, or, once it is whole, finished. Each is safe to run again after
// a kill, and starts no recorded child, so that it works on a full disk and while Tender quits.
import { mkdir, readFile, rename, rmdir } from 'node:fs/promises'
import { MAKING_WARNINGS, NEW_COMMITS, newFilesText } from '../../../shared/words/making.ts'
import type { Host } from '../../hosts/host.ts'
import { namesIn } from '../../storage/folders.ts'
import type { Git } from '../git/git.ts'
import { deleteTree, statOf } from './files.ts'
import { MARK, writeMarkIn } from './mark.ts'
import { newFilesIn } from './new-files.ts'
import { gitFolderNamedIn, tidyAround } from './repository.ts'
import { lockReasonOf, type PlannedWorktree, reflogEntryOf, type Unfinished } from './unfinished.ts'

/** Git's file that holds the reason for a worktree's lock. */
const LOCK = 'locked'

/** Hands the worktrees over, by unlocking them, and deletes what they replace. */
export async function finish(git: Git, record: Unfinished): Promise<void> {
  const { host } = git
  for (const index of record.worktrees.keys()) {
    const own = await lockedGitFolder(host, record, index)
    if (own) await deleteTree(host, host.path.join(own, LOCK))
  }
  for (const path of record.deleteOnceWhole.paths) await deleteTree(host, path)
  for (const ref of record.deleteOnceWhole.refs) await gitIn(git, record.gitFolder, 'update-ref', '-d', ref)
}

/**
 * Takes away the record's worktrees and branches, and gives a warning for each worktree that stays because it may hold
 * work. `isAtOnce` says that the making has only just stopped, so all in the worktree that it was at is its own.
 */
export async function undo(git: Git, record: Unfinished, isAtOnce: boolean): Promise<string[]> {
  const warnings: string[] = []
  // The last goes first: on a full disk, that makes room for the rest of the undoing.
  for (const [index, planned] of [...record.worktrees.entries()].reverse()) {
    const work = await undoWorktree(git, record, planned, index, isAtOnce)
    if (work) warnings.push(MAKING_WARNINGS.left(git.host.outsidePath(planned.path), work))
  }
  for (const branch of record.branches) await undoBranch(git, record, branch)
  return warnings
}

/** Git's own folder for the record's worktree at this index, if one is locked with that worktree's reason. */
export async function lockedGitFolder(host: Host, record: Unfinished, index: number): Promise<string | null> {
  const all = host.path.join(record.gitFolder, 'worktrees')
  for (const name of await namesIn(host.outsidePath(all))) {
    const gitFolder = host.path.join(all, name)
    if ((await lineOf(host, gitFolder, LOCK)) === lockReasonOf(record, index)) return gitFolder
  }
  return null
}

/** Gives the work that the worktree holds, in words, if it has to stay. */
async function undoWorktree(
  git: Git,
  record: Unfinished,
  planned: PlannedWorktree,
  index: number,
  isAtOnce: boolean,
): Promise<string | null> {
  const { host } = git
  const { path } = planned
  const own = await lockedGitFolder(host, record, index)
  const hasFolder = await hasFolderOf(host, record, index, path)
  if (hasFolder) await moveBack(host, planned)
  // Git may have got no further than an empty folder.
  const hasFiles =
    hasFolder &&
    (await rmdir(host.outsidePath(path)).then(
      () => false,
      () => true,
    ))
  const work = await workIn(git, record, planned, { own, hasFiles, isAtOnce })
  const isElsewhere = own !== null && !hasFolder && (await hasMoved(host, own))
  if (work || isElsewhere) {
    if (own) await writeMarkIn(host, own, planned.worktree)
    if (own) await deleteTree(host, host.path.join(own, LOCK))
    return work
  }

  // Each goes in one step, so that a kill cannot leave a part that has lost its proof.
  const name = `.undone-${record.id}-${index}`
  const [trash, ownTrash] = [host.path.join(host.path.dirname(path), name), host.path.join(record.gitFolder, name)]
  if (hasFiles) await rename(host.outsidePath(path), host.outsidePath(trash))
  if (own) await rename(host.outsidePath(own), host.outsidePath(ownTrash))
  for (const folder of [trash, ownTrash]) await deleteTree(host, folder)
  await tidyAround(host, path)
  return null
}

/** Whether the folder can be the record's: its `.git` leads to the lock, or, as when git was cut short, nowhere. */
async function hasFolderOf(host: Host, record: Unfinished, index: number, path: string): Promise<boolean> {
  if (!(await statOf(host, path))?.isDirectory()) return false
  const named = await gitFolderNamedIn(host, path)
  if (named === null) return !(await statOf(host, host.path.join(path, '.git')))?.isDirectory()
  return !(await statOf(host, named)) || (await lineOf(host, named, LOCK)) === lockReasonOf(record, index)
}

async function hasMoved(host: Host, own: string): Promise<boolean> {
  const pointer = await lineOf(host, own, 'gitdir')
  const named = pointer && (await gitFolderNamedIn(host, host.path.resolve(own, pointer, '..')))
  return Boolean(named) && host.path.basename(named ?? '') === host.path.basename(own)
}

async function workIn(
  git: Git,
  record: Unfinished,
  planned: PlannedWorktree,
  { own, hasFiles, isAtOnce }: { own: string | null; hasFiles: boolean; isAtOnce: boolean },
): Promise<string | null> {
  const { host } = git
  // Until git has set it, HEAD is missing, invalid or all zeros.
  const head = own && (await gitIn(git, own, 'rev-parse', '--verify', 'HEAD').catch(() => null))
  if (head && /[^0]/.test(head) && head !== planned.commit) return NEW_COMMITS
  const mark = own && (await statOf(host, host.path.join(own, MARK)))
  if (!hasFiles || (own && !mark && isAtOnce)) return null
  const files = await newFilesIn(git, record, planned, own && mark ? { gitFolder: own, at: mark.ctimeMs } : null)
  return files.length > 0 ? newFilesText(files) : null
}

async function moveBack(host: Host, { path, movesFrom }: PlannedWorktree): Promise<void> {
  for (const name of movesFrom?.names ?? []) {
    const [here, there] = [host.path.join(path, name), host.path.join(movesFrom?.folder ?? '', name)]
    if ((await statOf(host, there)) || !(await statOf(host, here))) continue
    await mkdir(host.outsidePath(host.path.dirname(there)), { recursive: true })
    await rename(host.outsidePath(here), host.outsidePath(there))
  }
}

/** Deletes a branch that the record created, that has never been at another commit, and that no worktree is on. */
async function undoBranch(git: Git, record: Unfinished, { name, commit }: Unfinished['branches'][number]) {
  const ask = (...args: string[]): Promise<string> => gitIn(git, record.gitFolder, ...args)
  const ref = `refs/heads/${name}`
  const found = await ask('for-each-ref', '--format=%(refname) %(objectname) [%(worktreepath)]', ref)
  if (found !== `${ref} ${commit} []`) return
  const entries = (await ask('log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', ref, '--')).split('\n')
  const isOurs = entries.at(-1) === `${commit} ${reflogEntryOf(record)}`
  if (isOurs && entries.every((entry) => entry.startsWith(commit))) await ask('branch', '-D', '--', name)
}

async function gitIn(git: Git, gitFolder: string, ...args: string[]): Promise<string> {
  return (await git.unrecorded(gitFolder, args, { GIT_DIR: gitFolder })).trim()
}

async function lineOf(host: Host, folder: string, name: string): Promise<string> {
  return (await readFile(host.outsidePath(host.path.join(folder, name)), 'utf8').catch(() => '')).trim()
}
