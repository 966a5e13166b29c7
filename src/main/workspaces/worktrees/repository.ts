// Where a repository is, and where its worktrees go. What git lists as the main worktree is often no working tree: for a
// submodule, a bare repository and one made with --separate-git-dir, it is git's own folder.
import { readFile, rmdir } from 'node:fs/promises'
import { MAKING_ERRORS } from '../../../shared/words/making.ts'
import type { Host } from '../../hosts/host.ts'
import { answerOf, type Git, worktreesOf } from '../git/git.ts'
import { statOf } from './files.ts'

/** Beside the repository, where neither its tools nor its status will come upon them. */
export const WORKTREES_SUFFIX = '.worktrees'

export interface RepositoryLocation {
  /** The top of the working tree. Null in a bare repository. */
  top: string | null
  /** What git lists as the main worktree. */
  repository: string
  /** The branch or the commit that it is on. */
  current: string
}

export async function placeOf(git: Git, folder: string): Promise<RepositoryLocation> {
  const [found, top, branch, head] = await Promise.all([
    git.attempt(folder, ['rev-parse', '--git-dir']),
    git.attempt(folder, ['rev-parse', '--show-toplevel']),
    branchOf(git, folder),
    answerOf(git, folder, ['rev-parse', '--verify', 'HEAD']),
  ])
  if (found.code !== 0) throw new Error(MAKING_ERRORS.noRepository(folder, found.stderr))
  if (head === null) throw new Error(MAKING_ERRORS.noCommits(folder))
  const [main] = await worktreesOf(git, folder)
  return {
    top: top.code === 0 ? await git.host.realPath(top.stdout.replace(/\n$/, '')) : null,
    repository: await git.host.realPath(main?.path ?? folder),
    current: branch ?? head,
  }
}

/** A git that can run in `repository` even if that is git's own folder, which `safe.bareRepository=explicit` wants named. */
export async function inRepository(git: Git, repository: string): Promise<Git> {
  if (!(await isGitFolder(git.host, repository))) return git
  const named: <T>(run: (cwd: string, args: string[], purpose?: Parameters<Git['output']>[2]) => T) => typeof run =
    (run) => (cwd, args, purpose) =>
      run(cwd, args, cwd === repository ? { ...purpose, env: { GIT_DIR: repository, ...purpose?.env } } : purpose)
  return { ...git, attempt: named(git.attempt), output: named(git.output) }
}

/** The git folder that a folder's `.git` file points to, whether or not it exists. Null if there is no such file. */
export async function gitFolderNamedIn(host: Host, folder: string): Promise<string | null> {
  const pointer = await readFile(host.outsidePath(host.path.join(folder, '.git')), 'utf8').catch(() => '')
  const named = /^gitdir: (.+)/.exec(pointer)?.[1]
  return named ? host.path.resolve(folder, named) : null
}

/** Whether a folder is the repository, or the working tree or project folder whose `.git` file points to it. */
export async function standsFor(host: Host, folder: string, repository: string): Promise<boolean> {
  if (folder === repository) return true
  const named = await gitFolderNamedIn(host, folder)
  return named !== null && (await host.realPath(named).catch(() => null)) === repository
}

/** Null if HEAD is detached. */
export async function branchOf(git: Git, folder: string): Promise<string | null> {
  return (await answerOf(git, folder, ['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '') ?? null
}

/** The commit that a local branch is at. Null if there is no such branch. */
export function tipOf(git: Git, folder: string, branch: string): Promise<string | null> {
  return answerOf(git, folder, ['show-ref', '--verify', '--hash', `refs/heads/${branch}`])
}

/**
 * A path for a worktree at which nothing exists, and that git does not list. Git would move into an empty folder. `known`
 * is any working tree that the repository has or had, since a separate git folder does not know its own.
 */
export async function freePath(git: Git, repository: string, branch: string, known?: string | null): Promise<string> {
  const { host } = git
  const listed = (await worktreesOf(await inRepository(git, repository), repository)).map(({ path }) => path)
  const stem = await stemOf(git, repository, known ? [known, ...listed] : listed)
  const name = branch.replace(/[/<>|"]/g, '-')
  for (let number = 1; ; number++) {
    const path = host.path.join(`${stem}${WORKTREES_SUFFIX}`, number === 1 ? name : `${name}-${number}`)
    if (!listed.includes(path) && !(await statOf(host, path))) return path
  }
}

/** Removes the folder that held a repository's worktrees. That fails, as it should, while others are left. */
export async function tidyAround(host: Host, path: string): Promise<void> {
  const parent = host.path.dirname(path)
  if (parent.endsWith(WORKTREES_SUFFIX)) await rmdir(host.outsidePath(parent)).catch(() => {})
}

/** The path that `.worktrees` is added to. For a submodule it is `SUPERPROJECT-NAME`, outside the superproject. */
async function stemOf(git: Git, repository: string, worktrees: string[]): Promise<string> {
  const folder = await projectFolderOf(git, repository, worktrees)
  // The git folder of a submodule that is not checked out lies inside that of its superproject.
  if (folder === null) return repository.replace(/[\\/]\.(git|bare)[\\/](.*[\\/])?/, '-')
  const outer = await answerOf(git, folder, ['rev-parse', '--show-superproject-working-tree'])
  if (!outer) return folder
  const { top, repository: outerRepository } = await placeOf(git, outer)
  return `${await stemOf(git, outerRepository, top ? [top] : [])}-${git.host.path.basename(folder)}`
}

/** The folder that the user knows a repository by. Null if there is only git's own. */
async function projectFolderOf(git: Git, repository: string, worktrees: string[]): Promise<string | null> {
  const { host } = git
  if (!(await isGitFolder(host, repository))) return repository
  const setting = ['config', '--file', host.path.join(repository, 'config'), 'core.worktree']
  const configured = await answerOf(git, repository, setting)
  const besideWorktrees = worktrees
    .map((path) => host.path.dirname(path))
    .flatMap((parent) => (parent.endsWith(WORKTREES_SUFFIX) ? parent.slice(0, -WORKTREES_SUFFIX.length) : []))
  const submodule = configured ? [host.path.resolve(repository, configured)] : []
  for (const folder of [...submodule, host.path.dirname(repository), ...worktrees, ...besideWorktrees])
    if (folder !== repository && (await standsFor(host, folder, repository))) return folder
  return null
}

async function isGitFolder(host: Host, folder: string): Promise<boolean> {
  const has = async (name: string): Promise<boolean> => (await statOf(host, host.path.join(folder, name))) !== null
  return !(await has('.git')) && has('HEAD')
}
