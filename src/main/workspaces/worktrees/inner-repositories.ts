// Submodules and nested repositories. Their commits live inside the worktree or its part of .git, and go with it.
import { readdir, readFile } from 'node:fs/promises'
import { posix } from 'node:path'
import pLimit from 'p-limit'
import { codeOf } from '../../../shared/errors.ts'
import { CANNOT_KEEP } from '../../../shared/words/removal.ts'
import type { Host } from '../../hosts/host.ts'
import { fieldsOf, type Git } from '../git.ts'
import { statOf } from './files.ts'
import { gitFolderOf } from './mark.ts'
import { statusOf } from './status.ts'

const SUBMODULE_MODE = '160000'

/** The folders of the repositories inside a worktree, ignored ones too. Rejects if one holds work that exists nowhere else. */
export async function innerRepositories(git: Git, path: string, gitFolder: string): Promise<string[]> {
  const { host } = git
  const inner = (await foldersWith(host, path, '.git')).filter((name) => name !== '')
  const checkEmptySubmodules = async (parent: string): Promise<void> => {
    for (const submodule of await submodulesOf(git, host.path.join(path, parent))) {
      const name = posix.join(parent, submodule.name)
      const folder = host.path.join(path, name)
      if (inner.includes(name) || !(await statOf(host, folder))?.isDirectory()) continue
      if ((await readdir(host.outsidePath(folder))).length > 0) throw new Error(CANNOT_KEEP.inEmptySubmodule(name))
    }
  }
  await checkEmptySubmodules('')
  for (const name of inner) {
    const folder = host.path.join(path, name)
    // Some tools leave an empty `.git` as a marker.
    if ((await git.attempt(folder, ['rev-parse', '--resolve-git-dir', '.git'])).code !== 0) continue
    const own = await gitFolderOf(git, folder)
    if (await hasOwnCommits(git, path, own)) throw new Error(CANNOT_KEEP.commitsIn(name))
    const { status } = await statusOf(git, folder, own)
    if (status.some(({ code }) => code !== '!!')) throw new Error(CANNOT_KEEP.changesIn(name))
    await checkEmptySubmodules(name)
  }
  // A submodule that is no longer checked out still has its commits there.
  const modules = host.path.join(gitFolder, 'modules')
  for (const name of await foldersWith(host, modules, 'objects')) {
    const own = host.path.join(modules, name)
    // Git LFS has a folder of objects too.
    if (!(await statOf(host, host.path.join(own, 'HEAD')))) continue
    if (await hasOwnCommits(git, path, own)) throw new Error(CANNOT_KEEP.commitsIn(name))
  }
  return inner
}

/** Whether the repository at `gitFolder`, inside the worktree at `path`, has a commit that is wanted and that no remote has. */
async function hasOwnCommits(git: Git, path: string, gitFolder: string): Promise<boolean> {
  const { host } = git
  const env = { GIT_DIR: gitFolder, GIT_WORK_TREE: path }
  const commits = async (args: string[], input?: string): Promise<string[]> =>
    (await git.output(path, ['rev-list', '--ignore-missing', ...args], { env, input })).split('\n').filter(Boolean)
  // The ends of a shallow history came from a remote, though none of its branches may lead to them.
  const shallow = host.path.join(gitFolder, 'shallow')
  const ends = (await statOf(host, shallow)) ? await readFile(host.outsidePath(shallow), 'utf8') : ''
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
  return pointsToAny(
    git,
    path,
    [...visited].filter((commit) => left.has(commit) && !tagged.has(commit)),
  )
}

async function pointsToAny(git: Git, path: string, commits: string[]): Promise<boolean> {
  if (commits.length === 0) return false
  if ((await submodulesOf(git, path)).some(({ commit }) => commits.includes(commit))) return true
  const search = ['log', '--all', '-m', '-1', '--no-patch', '--format=%H', '--ignore-submodules=none']
  return (await git.output(path, [...search, ...commits.map((commit) => `--find-object=${commit}`)])) !== ''
}

/** As the index has them. */
async function submodulesOf(git: Git, folder: string): Promise<{ name: string; commit: string }[]> {
  return fieldsOf(await git.output(folder, ['ls-files', '--stage', '-z']))
    .filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => ({ name: entry.slice(entry.indexOf('\t') + 1), commit: entry.split(' ')[1] ?? '' }))
}

/** The folders under `root` that hold an entry of this name, which is not itself searched. No link is followed. */
async function foldersWith(host: Host, root: string, name: string): Promise<string[]> {
  const inTurn = pLimit(8)
  const search = async (folder: string): Promise<string[]> => {
    const read = () => readdir(host.outsidePath(host.path.join(root, folder)), { withFileTypes: true })
    const entries = await inTurn(read).catch((error: unknown) =>
      codeOf(error) === 'ENOENT' ? [] : Promise.reject(error),
    )
    const below = entries.filter((entry) => entry.isDirectory() && entry.name !== name)
    const found = await Promise.all(below.map((entry) => search(folder ? `${folder}/${entry.name}` : entry.name)))
    return [...(entries.some((entry) => entry.name === name) ? [folder] : []), ...found.flat()]
  }
  return search('')
}
