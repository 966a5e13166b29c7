import { answerOf, type Git } from '../git/git.ts'
import { statOf } from './files.ts'

/** These are files among git's own for a worktree, however it stores its refs. The first that is there counts. */
const FILES = {
  'rebase-apply/applying': '"git am"',
  'rebase-apply': 'rebase',
  'rebase-merge': 'rebase',
  BISECT_LOG: 'bisection',
}

/** Git has to be asked for these, since a reftable repository has no file for a ref. */
const REFS = { MERGE_HEAD: 'merge', CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' }

/** The operation that git has begun in a worktree and not finished, if any. */
export async function operationInProgress(git: Git, path: string, gitFolder: string): Promise<string | null> {
  const has = (name: string) => statOf(git.host, gitFolder, name)
  for (const [name, operation] of Object.entries(FILES)) if (await has(name)) return operation
  for (const [name, operation] of Object.entries(REFS)) {
    const found = await answerOf(git, path, ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', name])
    // A branch or a tag can have that name too.
    if (found !== null && !found.startsWith('refs/')) return operation
  }
  // Between two commits of a series, there is only this.
  return (await has('sequencer')) ? 'cherry-pick or revert' : null
}
