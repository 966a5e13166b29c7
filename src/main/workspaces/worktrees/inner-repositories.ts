// Submodules and nested repositories. Their commits live inside the worktree or its part of .git, and go with it.
import { readdir } from 'node:fs/promises'
import pLimit from 'p-limit'
import { codeOf } from '../../../shared/errors.ts'
import { CANNOT_KEEP } from '../../../shared/words/removal.ts'
import type { Host } from '../../hosts/host.ts'
import type { Git } from '../git.ts'

const UNPUSHED = ['rev-list', '-1', '--ignore-missing', 'HEAD', 'refs/stash', '--branches', '--not', '--remotes']

/** The folders of the repositories inside a worktree, ignored ones too. Rejects if one holds work that exists nowhere else. */
export async function innerRepositories(git: Git, path: string, gitFolder: string): Promise<string[]> {
  const { host } = git
  const inner = (await foldersWith(host, path, '.git')).filter((name) => name !== '')
  for (const name of inner) {
    const folder = host.path.join(path, name)
    // Some tools leave an empty `.git` as a marker.
    if ((await git.attempt(folder, ['rev-parse', '--resolve-git-dir', '.git'])).code !== 0) continue
    if (await git.output(folder, UNPUSHED)) throw new Error(CANNOT_KEEP.commitsIn(name))
    const status = await git.output(folder, ['status', '--porcelain', '-unormal', '--ignore-submodules=dirty'])
    if (status) throw new Error(CANNOT_KEEP.changesIn(name))
  }
  // A submodule that is no longer checked out still has its commits there.
  const modules = host.path.join(gitFolder, 'modules')
  for (const name of await foldersWith(host, modules, 'objects')) {
    const env = { GIT_DIR: host.path.join(modules, name), GIT_WORK_TREE: path }
    if (await git.output(path, UNPUSHED, { env })) throw new Error(CANNOT_KEEP.commitsIn(name))
  }
  return inner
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
