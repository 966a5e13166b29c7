import { MERGE_ERRORS } from '../../../shared/words/merging.ts'
import { answerOf, type Git } from '../git/git.ts'
import { branchOf, tipOf } from '../worktrees/repository.ts'

/**
 * The command that pushes a branch, by default the one that is checked out, to the branch of its own name. It names
 * both, since a bare `git push` does what the config says, which can be to force, or to push to the base.
 */
export async function pushCommand(git: Git, cwd: string, named?: string): Promise<string[]> {
  const branch = named ?? (await branchOf(git, cwd))
  if (branch === null) throw new Error(MERGE_ERRORS.detached)
  if (!(await tipOf(git, cwd, branch))) throw new Error(MERGE_ERRORS.noCommit)
  const remotes = (await git.run(cwd, ['remote'])).split('\n').filter(Boolean)
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`]
  const settings = await Promise.all(keys.map((key) => answerOf(git, cwd, ['config', key])))
  const usual = remotes.length === 1 ? remotes[0] : remotes.find((name) => name === 'origin')
  const remote = settings.find((name) => name && name !== '.') ?? usual
  if (!remote) throw new Error(remotes.length === 0 ? MERGE_ERRORS.noRemote : MERGE_ERRORS.whichRemote(remotes))
  const ref = `refs/heads/${branch}`
  return ['git', 'push', ...(settings.at(-1) ? [] : ['--set-upstream']), '--', remote, `${ref}:${ref}`]
}
