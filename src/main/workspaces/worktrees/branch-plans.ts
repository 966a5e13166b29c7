// Which branch a new worktree gets, and at which commit.
import { MAKING_ERRORS } from '../../../shared/words/making.ts'
import { answerOf, type Git, worktreesOf } from '../git/git.ts'
import { tipOf } from './repository.ts'

/** A file name holds 255 bytes, and git and Tender each add a few. */
const BRANCH_BYTES = 200

export interface BranchPlan {
  branch: string
  commit: string
  isNew: boolean
  /** The remote's branch that a new one follows. */
  upstream?: string
}

/** A base is kept as a name only if that means the same in every worktree, which `HEAD~2` does not. */
export async function baseOf(git: Git, cwd: string, from: string): Promise<string> {
  const commit = await commitOf(git, cwd, from)
  const name = await answerOf(git, cwd, ['rev-parse', '--symbolic-full-name', from])
  return name?.startsWith('refs/') ? name.replace(/^refs\/(heads|remotes|tags)\//, '') : commit
}

/** `from` is the base that the user has named, if any. Without one, a new branch starts at `defaultFrom`. */
export async function planFor(
  git: Git,
  cwd: string,
  branch: string,
  from: string | undefined,
  defaultFrom = 'HEAD',
): Promise<BranchPlan> {
  await checkName(git, cwd, branch)
  const tip = await tipOf(git, cwd, branch)
  if (tip) {
    if (from) throw new Error(MAKING_ERRORS.branchExists(branch))
    const holder = (await worktreesOf(git, cwd)).find((listed) => listed.branch === branch)
    if (holder) throw new Error(MAKING_ERRORS.checkedOut(branch, holder.path))
    return { branch, commit: tip, isNew: false }
  }
  // As with git's own commands, a branch that only one remote has is that branch.
  const remote = from ? '' : await git.run(cwd, ['for-each-ref', '--format=%(refname)', `refs/remotes/*/${branch}`])
  const upstream = remote !== '' && !remote.includes('\n') ? remote : undefined
  return { branch, commit: await commitOf(git, cwd, upstream ?? from ?? defaultFrom), isNew: true, upstream }
}

/**
 * `NAME-1`, `NAME-2` and so on, without the numbers of branches that exist, here or on a remote, or that are `reserved`.
 * Letter case is ignored, as the disks of macOS and Windows ignore it.
 */
export async function withAttempts(
  git: Git,
  cwd: string,
  names: string[],
  count: number,
  reserved: string[],
): Promise<string[]> {
  const refs = await git.run(cwd, ['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes'])
  const used = [...refs.split('\n').flatMap(branchNamesIn), ...reserved]
  // A branch `a/b` leaves no room for a branch `a`.
  const taken = new Set(used.flatMap((name) => prefixesOf(name.toLowerCase().normalize())))
  const numbered: string[] = []
  for (const name of names) {
    if (name === '') throw new Error(MAKING_ERRORS.badBranch(name))
    for (let number = 1, found = 0; found < count; number++) {
      if (taken.has(`${name}-${number}`.toLowerCase())) continue
      numbered.push(`${name}-${number}`)
      found++
    }
  }
  return numbered
}

/** The name of a remote can hold slashes, so its branch may begin after any of them. */
function branchNamesIn(ref: string): string[] {
  const [, kind, ...parts] = ref.split('/')
  return kind === 'heads' ? [parts.join('/')] : parts.map((_, at) => parts.slice(at + 1).join('/'))
}

function prefixesOf(name: string): string[] {
  return name.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'))
}

async function checkName(git: Git, cwd: string, branch: string): Promise<void> {
  if (Buffer.byteLength(branch) > BRANCH_BYTES) throw new Error(MAKING_ERRORS.longBranch(BRANCH_BYTES))
  // As a full name these would pass, and then be read as an option or as the current branch.
  const isOdd = /^(-|HEAD$|@$)|\0/.test(branch)
  if (isOdd || (await answerOf(git, cwd, ['check-ref-format', `refs/heads/${branch}`])) === null)
    throw new Error(MAKING_ERRORS.badBranch(branch))
}

async function commitOf(git: Git, cwd: string, name: string): Promise<string> {
  const commit = /^-|\0/.test(name)
    ? null
    : await answerOf(git, cwd, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`])
  if (commit === null) throw new Error(MAKING_ERRORS.badBase(name))
  return commit
}
