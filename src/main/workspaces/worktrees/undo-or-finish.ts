// The two ends of a making or a restoring: it is undone, or, once it is whole, finished. Each is safe to run again after
// a kill, and starts no recorded child, so that it works on a full disk and while Tender quits.
import { mkdir, rmdir } from 'node:fs/promises'
import { MAKING_WARNINGS, NEW_COMMITS, newFilesText } from '../../../shared/words/making.ts'
import type { Host } from '../../hosts/host.ts'
import { randomId } from '../../process/identity.ts'
import { type Git, runInGitFolder } from '../git/git.ts'
import { deleteTree, move, statOf, textOf } from './files.ts'
import { MARK, writeMarkIn } from './mark.ts'
import { newFilesIn } from './new-files.ts'
import { moveToRemoved } from './removed-worktrees.ts'
import { gitFolderNamedIn, linkedWorktreesIn, pointsAt, removeParentIfEmpty } from './repository.ts'
import { lockReasonOf, type PlannedWorktree, reflogEntryOf, type Unfinished } from './unfinished.ts'

/** Git's file that holds the reason for a worktree's lock. */
const LOCK = 'locked'

const NO_FILES = { files: [], areFromMaking: false }

/** Hands the worktrees over, by unlocking them, and deletes what they replace. */
export async function finish(git: Git, record: Unfinished): Promise<void> {
  const { host } = git
  for (const index of record.worktrees.keys()) {
    const own = await lockedGitFolder(host, record, index)
    if (own) await deleteTree(host, own, LOCK)
  }
  for (const path of record.deleteOnceWhole.paths) await deleteTree(host, path)
  for (const ref of record.deleteOnceWhole.refs) await runInGitFolder(git, record.gitFolder, 'update-ref', '-d', ref)
}

/**
 * Takes away the record's worktrees and branches, and gives a warning for each worktree that may hold work. `isAtOnce` says
 * that the making has only just stopped.
 */
export async function undo(git: Git, record: Unfinished, isAtOnce: boolean): Promise<string[]> {
  const warnings: string[] = []
  // The last goes first: on a full disk, that makes room for the rest of the undoing.
  for (const [index, planned] of [...record.worktrees.entries()].reverse()) {
    const warning = await undoWorktree(git, record, planned, index, isAtOnce)
    if (warning) warnings.push(warning)
  }
  for (const branch of record.branches) await undoBranch(git, record, branch)
  return warnings
}

/** Git's own folder for the record's worktree at this index, if one is locked with that worktree's reason or plain lock. */
export async function lockedGitFolder(host: Host, record: Unfinished, index: number): Promise<string | null> {
  const { path = '', hasPlainLock } = record.worktrees[index] ?? {}
  const paths = hasPlainLock ? [path, await host.realPath(path).catch(() => path)] : []
  for (const { gitFolder, path: listed } of await linkedWorktreesIn(host, record.gitFolder)) {
    if ((await textOf(host, gitFolder, LOCK)).trim() === lockReasonOf(record, index)) return gitFolder
    if (listed && paths.includes(listed) && (await statOf(host, gitFolder, LOCK))) return gitFolder
  }
  return null
}

/** Gives a warning if the worktree may hold work. */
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
  const hasFolder = await isFolderOf(host, path, own)
  if (hasFolder) await moveBack(host, planned)
  // Git may have got no further than an empty folder.
  const hasFiles =
    hasFolder &&
    (await rmdir(host.outsidePath(path)).then(
      () => false,
      () => true,
    ))
  const hasCommits = own !== null && (await hasNewHead(git, own, planned.commit))
  const { files, areFromMaking } =
    hasFiles && !hasCommits ? await unaccountedFiles(git, record, planned, own, isAtOnce) : NO_FILES
  if (hasCommits || files.length > 0 || (own && !hasFolder && (await hasMoved(host, record, own)))) {
    // The lock goes first: with both, a later undo would take the worktree for a finished one.
    if (own) await deleteTree(host, own, LOCK).then(() => writeMarkIn(host, own, planned.worktree))
    if (hasCommits) return MAKING_WARNINGS.left(host.outsidePath(path), NEW_COMMITS)
    if (files.length === 0) return null
    if (!own || !areFromMaking) return MAKING_WARNINGS.left(host.outsidePath(path), newFilesText(files))
    // They are most likely a hook's, but the user can write to a worktree while its hook runs.
    const aside = { id: randomId(), repository: record.repository, path, gitFolder: own }
    await moveToRemoved(git.with({ unrecorded: true }), aside, () => {})
    return MAKING_WARNINGS.setAside(planned.worktree.branch, newFilesText(files))
  }

  // Each goes in one step, so that a kill cannot leave a part that has lost its proof.
  const name = `.undone-${record.id}-${index}`
  const [trash, ownTrash] = [host.path.join(host.path.dirname(path), name), host.path.join(record.gitFolder, name)]
  if (hasFiles) await move(host, path, trash)
  if (own) await move(host, own, ownTrash)
  for (const folder of [trash, ownTrash]) await deleteTree(host, folder)
  await removeParentIfEmpty(host, path)
  return null
}

/** Whether the folder can be the record's: its `.git` leads to the lock, or, as when git was cut short, nowhere. */
async function isFolderOf(host: Host, path: string, own: string | null): Promise<boolean> {
  if (!(await statOf(host, path))?.isDirectory()) return false
  const named = await gitFolderNamedIn(host, path)
  if (named === null) return !(await statOf(host, path, '.git'))?.isDirectory()
  return !(await statOf(host, named)) || (own !== null && (await host.realPath(named)) === (await host.realPath(own)))
}

async function hasMoved(host: Host, record: Unfinished, own: string): Promise<boolean> {
  const listed = (await linkedWorktreesIn(host, record.gitFolder)).find(({ gitFolder }) => gitFolder === own)
  return listed?.path ? pointsAt(host, listed.path, own) : false
}

async function hasNewHead(git: Git, own: string, commit: string): Promise<boolean> {
  // Until git has set it, HEAD is missing, invalid or all zeros.
  const head = await runInGitFolder(git, own, 'rev-parse', '--verify', 'HEAD').catch(() => '')
  return /[^0]/.test(head) && head !== commit
}

/** The files that may be work. `areFromMaking` if all of them were written while the worktree was being made. */
async function unaccountedFiles(
  git: Git,
  record: Unfinished,
  planned: PlannedWorktree,
  own: string | null,
  isAtOnce: boolean,
): Promise<{ files: string[]; areFromMaking: boolean }> {
  const { host } = git
  const mark = own && (await statOf(host, own, MARK))
  // A restore's files have been moved back, and a checkout that wrote no index has run no hook.
  if (own && !mark && isAtOnce && (planned.movesFrom || !(await statOf(host, own, 'index')))) return NO_FILES
  const files = await newFilesIn(git.with({ runsPrograms: true }), record, planned, mark || isAtOnce ? own : null)
  if (!mark) return { files, areFromMaking: isAtOnce }
  const later: string[] = []
  for (const name of files) {
    const stat = await statOf(host, planned.path, name)
    if (!stat || stat.isDirectory() || stat.ctimeMs > mark.ctimeMs) later.push(name)
  }
  // A restore runs no hook, so its earlier files are its own.
  return later.length > 0 || planned.movesFrom ? { files: later, areFromMaking: false } : { files, areFromMaking: true }
}

async function moveBack(host: Host, { path, movesFrom }: PlannedWorktree): Promise<void> {
  for (const name of movesFrom?.names ?? []) {
    const [here, there] = [host.path.join(path, name), host.path.join(movesFrom?.folder ?? '', name)]
    if ((await statOf(host, there)) || !(await statOf(host, here))) continue
    await mkdir(host.outsidePath(host.path.dirname(there)), { recursive: true })
    await move(host, here, there)
  }
}

/** Deletes a branch that the record created, that has never been at another commit, and that no worktree is on. */
async function undoBranch(git: Git, record: Unfinished, { name, commit }: Unfinished['branches'][number]) {
  const ask = (...args: string[]): Promise<string> =>
    runInGitFolder(git.with({ runsPrograms: true }), record.gitFolder, ...args)
  const ref = `refs/heads/${name}`
  const found = await ask('for-each-ref', '--format=%(refname) %(objectname) [%(worktreepath)]', ref)
  if (found !== `${ref} ${commit} []`) return
  const entries = (await ask('log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', ref, '--')).split('\n')
  const isOurs = entries.at(-1)?.startsWith(`${commit} ${reflogEntryOf(record)}`)
  if (isOurs && entries.every((entry) => entry.startsWith(commit))) await ask('branch', '-D', '--', name)
}
