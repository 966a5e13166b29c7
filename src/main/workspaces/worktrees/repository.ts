// Where a repository is, and where its worktrees go. What git lists as the main worktree is often no working tree: for a
// submodule, a bare repository and one made with --separate-git-dir, it is git's own folder.
import { rmdir } from 'node:fs/promises'
import { MAKING_ERRORS } from '../../../shared/words/making.ts'
import type { Host } from '../../hosts/host.ts'
import { namesIn } from '../../storage/folders.ts'
import { answerOf, asGitError, type Git, worktreesOf } from '../git/git.ts'
import { statOf, textOf } from './files.ts'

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

export interface LinkedWorktree {
  gitFolder: string
  path: string | null
}

export async function locateRepository(git: Git, folder: string): Promise<RepositoryLocation> {
  await git.run(folder, ['rev-parse', '--git-dir']).catch((error: unknown) => {
    throw new Error(MAKING_ERRORS.noRepository(folder, asGitError(error).stderr))
  })
  const [top, branch, head] = await Promise.all([
    answerOf(git, folder, ['rev-parse', '--show-toplevel']),
    branchOf(git, folder),
    answerOf(git, folder, ['rev-parse', '--verify', 'HEAD']),
  ])
  if (head === null) throw new Error(MAKING_ERRORS.noCommits(folder))
  const [main] = await worktreesOf(git, folder)
  return {
    top: top && (await git.host.realPath(top)),
    repository: await git.host.realPath(main?.path ?? folder),
    current: branch ?? head,
  }
}

/** A git that can run in `repository` even if that is git's own folder, which `safe.bareRepository=explicit` wants named. */
export async function inRepository(git: Git, repository: string): Promise<Git> {
  return (await isGitFolder(git.host, repository)) ? git.with({ bareRepository: repository }) : git
}

/** Git's own folder for a worktree. */
export async function gitFolderOf(git: Git, path: string): Promise<string> {
  return git.host.path.normalize(await git.run(path, ['rev-parse', '--absolute-git-dir']))
}

/** The git folder that all of a repository's worktrees share. */
export async function commonFolderOf(git: Git, repository: string): Promise<string> {
  return git.host.path.resolve(repository, await git.run(repository, ['rev-parse', '--git-common-dir']))
}

/** What git lists as the main worktree of a common folder. */
export function mainFolderOf({ path }: Host, commonFolder: string): string {
  return path.basename(commonFolder) === '.git' ? path.dirname(commonFolder) : commonFolder
}

/** Git's own folder for each linked worktree, and the path that it lists for that worktree, if any. */
export async function linkedWorktreesIn(host: Host, commonFolder: string): Promise<LinkedWorktree[]> {
  const all = host.path.join(commonFolder, 'worktrees')
  const read = async (name: string): Promise<LinkedWorktree> => {
    const gitFolder = host.path.join(all, name)
    const pointer = (await textOf(host, gitFolder, 'gitdir')).replace(/\n$/, '')
    return { gitFolder, path: pointer ? host.path.resolve(gitFolder, pointer, '..') : null }
  }
  return Promise.all((await namesIn(host.outsidePath(all))).map(read))
}

/** Whether a folder's `.git` file names this git folder, wherever the repository was when the file was written. */
export async function pointsAt(host: Host, folder: string, gitFolder: string): Promise<boolean> {
  const named = await gitFolderNamedIn(host, folder)
  return named !== null && host.path.basename(named) === host.path.basename(gitFolder)
}

/** The git folder that a folder's `.git` file points to, whether or not it exists. Null if there is no such file. */
export async function gitFolderNamedIn(host: Host, folder: string): Promise<string | null> {
  const named = /^gitdir: (.+)/.exec(await textOf(host, folder, '.git'))?.[1]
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
export async function removeParentIfEmpty(host: Host, path: string): Promise<void> {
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
  const { top, repository: outerRepository } = await locateRepository(git, outer)
  return `${await stemOf(git, outerRepository, top ? [top] : [])}-${git.host.path.basename(folder)}`
}

/** The folder that the user knows a repository by. Null if there is only git's own. */
export async function projectFolderOf(git: Git, repository: string, worktrees: string[]): Promise<string | null> {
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
  return !(await statOf(host, folder, '.git')) && (await statOf(host, folder, 'HEAD')) !== null
}
