// A worktree whose folder is not where git lists it. It may have been deleted, or only moved or unmounted.
import { answerOf, type Git } from '../git/git.ts'
import { statOf } from './files.ts'
import { commonFolderOf, linkedWorktreesIn } from './repository.ts'
import { countUnreferencedArgs } from './status.ts'

/**
 * Takes the folder off git's list, which frees its branch. It gives false instead if git's own files for it hold work:
 * commits on no branch, staged changes or submodules.
 */
export async function unlistGoneFolder(git: Git, repository: string, path: string): Promise<boolean> {
  const { host } = git
  for (const { gitFolder, path: listed } of await linkedWorktreesIn(host, await commonFolderOf(git, repository))) {
    if (listed !== path) continue
    const ask = (args: string[]) => answerOf(git.with({ env: { GIT_DIR: gitFolder } }), repository, args)
    const holdsNothing =
      (await ask(countUnreferencedArgs('HEAD'))) === '0' &&
      (await ask(['diff-index', '--cached', '--quiet', 'HEAD'])) !== null &&
      !(await statOf(host, gitFolder, 'modules'))
    if (!holdsNothing) return false
    await git.run(repository, ['worktree', 'remove', '--', path], { runsPrograms: true })
  }
  return true
}
