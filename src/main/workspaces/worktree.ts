import { lstat, rmdir, writeFile } from 'node:fs/promises'
import { messageOf } from '../../shared/errors.ts'
import type { Obstacle } from '../../shared/removal.ts'
import { GIT_ERRORS } from '../../shared/words/removal.ts'
import type { Workspace } from '../../shared/workspace.ts'
import type { Environment, Host } from '../hosts/host.ts'
import type { Run } from '../process/run.ts'
import { findGit, type Git } from './git.ts'
import { admitTo, DELETING, folderExists, foldersAround } from './seal.ts'

/** A file name holds 255 bytes, and git and Tender each add a few. */
const BRANCH_BYTES = 200

/** Enough to recognise the work by. */
const FILES_SHOWN = 8

/** Beside the repository, where neither its tools nor its status will come upon them. */
const WORKTREES_SUFFIX = '.worktrees'

/** An empty file among git's own files for the worktree. One that the user makes at the same path will not have it. */
export const MARK = 'made-by-tender'

export interface WorktreeRequest {
  /** The new branch starts at this workspace's HEAD. */
  workspace: Workspace
  branch: string
  env: Environment
  warn?(text: string): void
}

/** Checks out a new branch in `REPOSITORY.worktrees/BRANCH`. */
export async function makeWorktree(run: Run, request: WorktreeRequest): Promise<Pick<Workspace, 'path' | 'worktree'>> {
  const { workspace, env } = request
  const branch = request.branch.trim().normalize()
  const git = await findGit(run, workspace.hostId, env)
  await checkBranch(git, workspace.path, branch)
  const [main = workspace.path] = await worktreesOf(git, workspace.path)
  const repository = await git.host.realPath(main)
  const path = await freePath(git.host, `${repository}${WORKTREES_SUFFIX}`, branch.replace(/[/<>|"]/g, '-'))
  const purpose = { workspace: workspace.path, admit: admitTo(run, workspace) }
  try {
    await git.output(workspace.path, ['worktree', 'add', '--quiet', '-b', branch, '--', path, 'HEAD'], purpose)
  } catch (error) {
    // A post-checkout hook that fails makes git fail too, after the worktree has been made.
    const made = await git.host.realPath(path).catch(() => path)
    if (!(await worktreesOf(git, repository)).includes(made)) throw error
    request.warn?.(GIT_ERRORS.madeAnyway(messageOf(error)))
  }
  await writeFile(await markOf(git, path), '')
  return { path: await git.host.realPath(path), worktree: { repository, branch } }
}

/** What deleting the worktree would lose. Rejects if the folder is not one that Tender may delete. */
export async function unsavedWork(git: Git, path: string, repository: string): Promise<Obstacle | null> {
  const { host } = git
  const [, ...linked] = await worktreesOf(git, repository)
  const isLinked = linked.includes(path) && (await host.realPath(path)) === path
  if (!isLinked || !(await exists(await markOf(git, path)))) throw new Error(GIT_ERRORS.notOurs(path))
  const inner = linked.find((other) => other !== path && foldersAround(host, other).includes(path))
  if (inner && (await folderExists(host, inner))) throw new Error(GIT_ERRORS.holdsWorktree(inner))

  const [status, commits] = await Promise.all([
    // The flags overrule settings that hide changes.
    git.output(path, ['status', '--porcelain', '-z', '--no-renames', '-unormal', '--ignore-submodules=none']),
    git.output(path, ['rev-list', '--count', '--ignore-missing', 'HEAD', '--not', '--branches', '--tags', '--remotes']),
  ])
  const files = status.split('\0').flatMap((entry) => entry.slice('XY '.length) || [])
  if (files.length === 0 && commits === '0') return null
  return { kind: 'changes', files: files.slice(0, FILES_SHOWN), fileCount: files.length, commits: Number(commits) }
}

/** The branch is kept. Unless `force` is set, git makes its own check for changes, at the last moment. */
export async function deleteWorktree(git: Git, path: string, repository: string, force: boolean): Promise<void> {
  const args = ['worktree', 'remove', ...(force ? ['--force'] : []), '--', path]
  await git.output(repository, args, { subject: DELETING, workspace: path })
  const parent = git.host.path.dirname(path)
  // This fails, as it should, while other worktrees are left.
  if (parent.endsWith(WORKTREES_SUFFIX)) await rmdir(git.host.outsidePath(parent)).catch(() => {})
}

/**
 * Takes a worktree whose folder is gone off git's list. Git keeps the branch of a worktree that was deleted by hand
 * checked out, until it is told. Deletes no files.
 */
export async function unlistWorktree(git: Git, path: string, repository: string): Promise<void> {
  await git.output(repository, ['worktree', 'remove', '--', path])
}

async function checkBranch(git: Git, cwd: string, branch: string): Promise<void> {
  if (Buffer.byteLength(branch) > BRANCH_BYTES) throw new Error(GIT_ERRORS.longBranch(BRANCH_BYTES))
  // As a full name these would pass, and then be read as an option or as the current branch.
  if (/^(-|HEAD$|@$)|\0/.test(branch)) throw new Error(GIT_ERRORS.badBranch(branch))
  const ref = `refs/heads/${branch}`
  const [format, repository, head, existing] = await Promise.all([
    git.attempt(cwd, ['check-ref-format', ref]),
    git.attempt(cwd, ['rev-parse', '--git-dir']),
    git.attempt(cwd, ['rev-parse', '--verify', 'HEAD']),
    git.attempt(cwd, ['show-ref', '--verify', ref]),
  ])
  if (repository.code !== 0) throw new Error(GIT_ERRORS.noRepository(cwd, repository.stderr))
  if (format.code !== 0) throw new Error(GIT_ERRORS.badBranch(branch))
  if (head.code !== 0) throw new Error(GIT_ERRORS.noCommits(cwd))
  if (existing.code === 0) throw new Error(GIT_ERRORS.branchExists(branch))
}

/** The main one first. */
async function worktreesOf(git: Git, cwd: string): Promise<string[]> {
  const listing = await git.output(cwd, ['worktree', 'list', '--porcelain'])
  return [...listing.matchAll(/^worktree (.*)$/gm)].map(([, path = '']) => git.host.path.normalize(path))
}

/**
 * A path for a new worktree at which nothing exists. Git would move into an empty folder that is not Tender's to
 * delete, so any taken name is passed over.
 */
async function freePath(host: Host, parent: string, name: string): Promise<string> {
  for (let number = 1; ; number++) {
    const path = host.path.join(parent, number === 1 ? name : `${name}-${number}`)
    if (!(await exists(host.outsidePath(path)))) return path
  }
}

async function markOf(git: Git, path: string): Promise<string> {
  const { host } = git
  return host.outsidePath(host.path.join(await git.output(path, ['rev-parse', '--absolute-git-dir']), MARK))
}

async function exists(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => null)) !== null
}
