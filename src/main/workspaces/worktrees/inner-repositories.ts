// Submodules and nested repositories. Their commits live inside the worktree or its part of .git, and go with it.
import { readdir } from 'node:fs/promises'
import { posix } from 'node:path'
import pLimit from 'p-limit'
import { codeOf } from '../../../shared/errors.ts'
import { CANNOT_KEEP } from '../../../shared/words/removal.ts'
import type { Environment, Host } from '../../hosts/host.ts'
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
    const entries = fieldsOf(await git.output(host.path.join(path, parent), ['ls-files', '--stage', '-z']))
    for (const entry of entries.filter((one) => one.startsWith(SUBMODULE_MODE))) {
      const name = posix.join(parent, entry.slice(entry.indexOf('\t') + 1))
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
    if (await hasOwnCommits(git, folder)) throw new Error(CANNOT_KEEP.commitsIn(name))
    const { status } = await statusOf(git, folder, await gitFolderOf(git, folder))
    if (status.some(({ code }) => code !== '!!')) throw new Error(CANNOT_KEEP.changesIn(name))
    await checkEmptySubmodules(name)
  }
  // A submodule that is no longer checked out still has its commits there.
  const modules = host.path.join(gitFolder, 'modules')
  for (const name of await foldersWith(host, modules, 'objects')) {
    const env = { GIT_DIR: host.path.join(modules, name), GIT_WORK_TREE: path }
    if (await hasOwnCommits(git, path, env)) throw new Error(CANNOT_KEEP.commitsIn(name))
  }
  return inner
}

/** Git does not note which tags came from a remote, so a commit under a tag counts only if the reflog has it made here. */
async function hasOwnCommits(git: Git, folder: string, env?: Environment): Promise<boolean> {
  const unpushed = (...starts: string[]) =>
    git.output(folder, ['rev-list', '--ignore-missing', ...starts, '--not', '--remotes'], { env })
  if (await unpushed('-1', 'HEAD', 'refs/stash', '--branches')) return true
  const tagged = await unpushed('--tags')
  if (!tagged) return false
  const made = await git.output(folder, ['rev-list', '--walk-reflogs', '--grep-reflog=^commit', 'HEAD'], { env })
  const madeHere = new Set(made.split('\n'))
  return tagged.split('\n').some((commit) => madeHere.has(commit))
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
