// What a worktree holds that a fresh checkout would not, and all that would keep it from being removed or restored.
import { createHash } from 'node:crypto'
import { access, constants } from 'node:fs/promises'
import { codeOf } from '../../../shared/errors.ts'
import { isWithin } from '../../../shared/paths.ts'
import { pathList, type RemovalPreview } from '../../../shared/removal.ts'
import { CANNOT_KEEP, GIT_ERRORS } from '../../../shared/words/removal.ts'
import type { Worktree } from '../../../shared/workspace.ts'
import type { Host } from '../../hosts/host.ts'
import { baseOf } from '../changes/base.ts'
import { answerOf, type Git, worktreesOf } from '../git/git.ts'
import { withoutFilters } from '../git/without-filters.ts'
import { branchState, type BranchTip } from '../merging/branch-state.ts'
import { folderExists } from '../seal.ts'
import { cachesIn } from './caches.ts'
import { foldersAbove, parentOf, statOf } from './files.ts'
import { type FolderTree, readTree } from './folder-tree.ts'
import { operationInProgress } from './in-progress.ts'
import { includedFiles } from './included.ts'
import { innerRepositories } from './inner-repositories.ts'
import { MARK } from './mark.ts'
import { branchOf, commonFolderOf, gitFolderOf, tipOf } from './repository.ts'
import { indexOf, statusOf, countUnreferencedArgs } from './status.ts'

export interface Contents {
  gitFolder: string
  /** The files that are not committed. */
  changed: string[]
  caches: string[]
  preview: RemovalPreview
}

/**
 * Rejects if the folder is not one that Tender may remove, or if it holds something that cannot be kept. `named` is the
 * branch that the user has asked for it by.
 */
export async function contentsOf(git: Git, path: string, worktree: Worktree, named?: string): Promise<Contents> {
  const { host } = git
  const gitFolder = await checkRemovable(git, path, worktree.repository)
  const [tree, index, checkedOut] = await Promise.all([
    readTree(host, path, '.git'),
    indexOf(git, path),
    branchOf(git, path),
  ])
  const wantedBranch = named ?? checkedOut ?? worktree.branch
  const head = await tipOf(git, path, wantedBranch)
  const branch = head ? wantedBranch : null
  const [inner, status, included, commits, merge] = await Promise.all([
    innerRepositories(git, path, gitFolder, tree, index),
    statusOf(git, path, gitFolder, index),
    includedFiles(git, path, [path, worktree.repository]),
    git.run(path, countUnreferencedArgs('HEAD')),
    head === null ? null : mergeOf(git.with({ unrecorded: true }), path, worktree, { branch, head }),
  ])
  if (status.some(({ code }) => /U|AA|DD/.test(code))) throw new Error(CANNOT_KEEP.conflicts)
  for (const { name } of status.filter((one) => one.name.includes('\ufffd')))
    if (!(await statOf(host, path, name))) throw new Error(CANNOT_KEEP.oddName(name))
  const tracked = index.map(({ name }) => name)
  await checkMovable(host, path, tree, foldersAbove(tracked))

  const changed = [
    ...new Set(status.filter(({ code, name }) => code !== '!!' && !name.endsWith('/')).map(({ name }) => name)),
  ]
  const caches = await cachesIn(host, path, tree, [...tracked, ...changed, ...included, ...inner])
  const ignored = status.filter(({ code }) => code === '!!').map(({ name }) => name)
  // Ignored files are kept whether or not they were shown, so a server that writes its log does not undo the consent.
  const agreedTo = JSON.stringify([changed, caches, commits, branch, merge?.isMerged])
  const preview: RemovalPreview = {
    consent: createHash('sha256').update(agreedTo).digest('hex'),
    work: pathList(changed),
    commits: Number(commits),
    ignored: pathList(outside(caches, ignored)),
    notKept: pathList(caches.map((name) => `${name}/`)),
    branch,
    merge,
  }
  return { gitFolder, changed, caches, preview }
}

function outside(folders: string[], paths: string[]): string[] {
  const known = new Set(folders)
  const isInside = (path: string): boolean => path !== '.' && (known.has(path) || isInside(parentOf(path)))
  return paths.filter((path) => !isInside(path))
}

/** Gives the folder of git's own files for the worktree. */
async function checkRemovable(git: Git, path: string, repository: string): Promise<string> {
  const { host } = git
  const [, ...linked] = await worktreesOf(git, repository)
  const listed = linked.find((one) => one.path === path)
  if (!listed || (await host.realPath(path)) !== path) throw new Error(GIT_ERRORS.notOurs(path))
  const gitFolder = await gitFolderOf(git, path)
  if (!(await statOf(host, gitFolder, MARK))) throw new Error(GIT_ERRORS.notOurs(path))
  if (await statOf(host, gitFolder, 'locked')) throw new Error(CANNOT_KEEP.locked(path))
  const inner = linked.find((other) => other !== listed && isWithin(other.path, path))
  if (inner && (await folderExists(host, inner.path))) throw new Error(GIT_ERRORS.holdsWorktree(inner.path))
  const operation = await operationInProgress(git, path, gitFolder)
  if (operation) throw new Error(CANNOT_KEEP.inProgress(operation))
  if (!(await answerOf(git, path, ['rev-parse', '--verify', 'HEAD']))) throw new Error(CANNOT_KEEP.noCommit)

  const parent = host.path.dirname(path)
  const [own, around] = await Promise.all([statOf(host, path), statOf(host, parent)])
  if (own?.dev !== around?.dev) throw new Error(CANNOT_KEEP.mounted(path))
  for (const folder of [parent, gitFolder, host.path.dirname(gitFolder)]) await checkWritable(host, folder, folder)
  return gitFolder
}

/**
 * A restore moves what lies in each tracked folder, and a folder can be moved only by one who may write to it. A
 * container often leaves folders that belong to root. An empty one is made again instead.
 */
async function checkMovable(host: Host, path: string, tree: FolderTree, tracked: Set<string>): Promise<void> {
  for (const [folder, entries] of tree)
    if (entries.length > 0 && tracked.has(parentOf(folder)))
      await checkWritable(host, host.path.join(path, folder), folder)
}

function checkWritable(host: Host, folder: string, name: string): Promise<void> {
  return access(host.outsidePath(folder), constants.W_OK).catch((error: unknown) => {
    if (codeOf(error) === 'EACCES') throw new Error(CANNOT_KEEP.notPermitted(name))
    if (codeOf(error) !== 'ENOENT') throw error
  })
}

async function mergeOf(
  git: Git,
  path: string,
  { repository, base }: Worktree,
  own: BranchTip,
): Promise<RemovalPreview['merge']> {
  const { name, tips } = await baseOf(git, path, repository, base)
  if (tips.length === 0 || name === own.branch) return null
  const source = { git: await withoutFilters(git, path), top: path, commonFolder: await commonFolderOf(git, path) }
  const { state, target = name } = await branchState(source, own, tips)
  if (state === 'empty') return { base: name, isMerged: true, isEmpty: true }
  return state === 'merged' ? { base: target, isMerged: true } : { base: name, isMerged: false }
}
