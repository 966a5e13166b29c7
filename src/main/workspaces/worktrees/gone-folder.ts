// A worktree whose folder is not where git lists it. It may have been deleted, or only moved or unmounted.
import { readFile } from 'node:fs/promises'
import { namesIn } from '../../storage/folders.ts'
import { answerOf, type Git } from '../git.ts'
import { statOf } from './files.ts'
import { UNREFERENCED } from './status.ts'

/**
 * Takes the folder off git's list, which frees its branch. It gives false instead if git's own files for it hold work:
 * commits on no branch, staged changes or submodules.
 */
export async function unlistGoneFolder(git: Git, repository: string, path: string): Promise<boolean> {
  const { host } = git
  const all = host.path.resolve(
    repository,
    await git.output(repository, ['rev-parse', '--git-common-dir']),
    'worktrees',
  )
  for (const name of await namesIn(host.outsidePath(all))) {
    const gitFolder = host.path.join(all, name)
    const pointer = await readFile(host.outsidePath(host.path.join(gitFolder, 'gitdir')), 'utf8').catch(() => '')
    if (host.path.resolve(gitFolder, pointer.replace(/\n$/, ''), '..') !== path) continue
    const ask = (args: string[]) => answerOf(git, repository, [`--git-dir=${gitFolder}`, ...args])
    const holdsNothing =
      (await ask(UNREFERENCED)) === '0' &&
      (await ask(['diff-index', '--cached', '--quiet', 'HEAD'])) !== null &&
      !(await statOf(host, host.path.join(gitFolder, 'modules')))
    if (!holdsNothing) return false
    await git.output(repository, ['worktree', 'remove', '--', path])
  }
  return true
}
