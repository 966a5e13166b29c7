// A worktree whose folder is not where git lists it. It may have been deleted, or only moved or unmounted.
import { readFile } from 'node:fs/promises'
import type { Host } from '../../hosts/host.ts'
import { namesIn } from '../../storage/folders.ts'
import { answerOf, type Git } from '../git/git.ts'
import { statOf } from './files.ts'
import { commonFolderOf } from './kept-record.ts'
import { unreferenced } from './status.ts'

/**
 * Takes the folder off git's list, which frees its branch. It gives false instead if git's own files for it hold work:
 * commits on no branch, staged changes or submodules.
 */
export async function unlistGoneFolder(git: Git, repository: string, path: string): Promise<boolean> {
  const { host } = git
  const all = host.path.join(await commonFolderOf(git, repository), 'worktrees')
  for (const name of await namesIn(host.outsidePath(all))) {
    const gitFolder = host.path.join(all, name)
    if ((await worktreeOf(host, gitFolder)) !== path) continue
    const ask = (args: string[]) => answerOf(git, repository, [`--git-dir=${gitFolder}`, ...args])
    const holdsNothing =
      (await ask(unreferenced('HEAD'))) === '0' &&
      (await ask(['diff-index', '--cached', '--quiet', 'HEAD'])) !== null &&
      !(await statOf(host, host.path.join(gitFolder, 'modules')))
    if (!holdsNothing) return false
    await git.output(repository, ['worktree', 'remove', '--', path])
  }
  return true
}

/** The folder that git lists for the worktree whose own files are in `gitFolder`. */
export async function worktreeOf(host: Host, gitFolder: string): Promise<string | null> {
  const pointer = await readFile(host.outsidePath(host.path.join(gitFolder, 'gitdir')), 'utf8').catch(() => '')
  return pointer ? host.path.resolve(gitFolder, pointer.replace(/\n$/, ''), '..') : null
}
