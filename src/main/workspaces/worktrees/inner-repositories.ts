// Submodules and nested repositories. They are kept with the worktree, but no longer than it is.
import { CANNOT_KEEP } from '../../../shared/words/removal.ts'
import type { Host } from '../../hosts/host.ts'
import { answerOf, type Git, SUBMODULE_MODE } from '../git/git.ts'
import { statOf, textOf } from './files.ts'
import { type FolderTree, foldersWith, pathIn, readTree } from './folder-tree.ts'
import { gitFolderOf, linkedWorktreesIn } from './repository.ts'
import { type IndexEntry, indexOf, statusOf } from './status.ts'

/**
 * The files that the repositories inside a worktree track, ignored repositories too. Rejects if one holds work that
 * exists nowhere else, or has worktrees of its own.
 */
export async function innerRepositories(
  git: Git,
  path: string,
  gitFolder: string,
  tree: FolderTree,
  index: IndexEntry[],
): Promise<string[]> {
  const { host } = git
  const inner = foldersWith(tree, '.git').filter((name) => name !== '.')
  const checkEmptySubmodules = (parent: string, entries: IndexEntry[]): void => {
    for (const name of submodulesOf(entries).map((submodule) => pathIn(parent, submodule.name)))
      if (!inner.includes(name) && tree.get(name)?.length) throw new Error(CANNOT_KEEP.inEmptySubmodule(name))
  }
  checkEmptySubmodules('.', index)
  const tracked: string[][] = []
  for (const name of inner) {
    const folder = host.path.join(path, name)
    // Some tools leave an empty `.git` as a marker.
    if ((await answerOf(git, folder, ['rev-parse', '--resolve-git-dir', '.git'])) === null) continue
    const own = await gitFolderOf(git, folder)
    await checkHasNoWorktrees(host, name, own)
    if (await hasOwnCommits(git, path, own)) throw new Error(CANNOT_KEEP.commitsIn(name))
    const entries = await indexOf(git, folder)
    const status = await statusOf(git, folder, own, entries)
    if (status.some(({ code }) => code !== '!!')) throw new Error(CANNOT_KEEP.changesIn(name))
    checkEmptySubmodules(name, entries)
    tracked.push(entries.map((entry) => pathIn(name, entry.name)))
  }
  for (const name of foldersWith(tree, 'HEAD', 'objects', 'worktrees'))
    await checkHasNoWorktrees(host, name, host.path.join(path, name))
  // A submodule that is no longer checked out still has its commits there.
  const modules = host.path.join(gitFolder, 'modules')
  for (const name of foldersWith(await readTree(host, modules, 'objects'), 'HEAD', 'objects')) {
    const own = host.path.join(modules, name)
    await checkHasNoWorktrees(host, name, own)
    if (await hasOwnCommits(git, path, own)) throw new Error(CANNOT_KEEP.commitsIn(name))
  }
  return tracked.flat()
}

/** Wherever such a worktree lies, it would lose its repository. */
async function checkHasNoWorktrees(host: Host, name: string, gitFolder: string): Promise<void> {
  for (const { path } of await linkedWorktreesIn(host, gitFolder))
    if (path && (await statOf(host, path))) throw new Error(CANNOT_KEEP.worktreeOf(name, host.outsidePath(path)))
}

/** Whether the repository at `gitFolder`, inside the worktree at `path`, has a commit that is wanted and that no remote has. */
async function hasOwnCommits(git: Git, path: string, gitFolder: string): Promise<boolean> {
  const { host } = git
  const env = { GIT_DIR: gitFolder, GIT_WORK_TREE: path }
  const commits = async (args: string[], input?: string): Promise<string[]> =>
    (await git.run(path, ['rev-list', '--ignore-missing', ...args], { env, input })).split('\n').filter(Boolean)
  // The ends of a shallow history came from a remote, though none of its branches may lead to them.
  const ends = await textOf(host, gitFolder, 'shallow')
  const unpushed = (...starts: string[]) =>
    commits(['--stdin', ...starts, '--not', '--remotes'], ends.replaceAll(/^(?=.)/gm, '^'))
  if ((await unpushed('-1', 'HEAD', 'refs/stash', '--branches')).length > 0) return true

  // Git does not note which tags came from a remote, so a commit under a tag counts only if the reflog has it made here.
  const tagged = new Set(await unpushed('--tags'))
  const left = new Set(await unpushed('--reflog'))
  if (left.size === 0) return false
  const made = await commits(['--walk-reflogs', '--grep-reflog=^commit', 'HEAD'])
  if (made.some((commit) => tagged.has(commit))) return true

  // A submodule's commit is often on no branch, and only the outer repository points to it.
  const visited = new Set(await commits(['--walk-reflogs', 'HEAD']))
  const onNoBranch = [...visited].filter((commit) => left.has(commit) && !tagged.has(commit))
  return pointsToAny(git, path, onNoBranch)
}

async function pointsToAny(git: Git, path: string, commits: string[]): Promise<boolean> {
  if (commits.length === 0) return false
  if (submodulesOf(await indexOf(git, path)).some(({ object }) => commits.includes(object))) return true
  const search = ['log', '--all', '-m', '-1', '--no-patch', '--format=%H', '--ignore-submodules=none']
  return (await git.run(path, [...search, ...commits.map((commit) => `--find-object=${commit}`)])) !== ''
}

function submodulesOf(index: IndexEntry[]): IndexEntry[] {
  return index.filter(({ mode }) => mode === SUBMODULE_MODE)
}
