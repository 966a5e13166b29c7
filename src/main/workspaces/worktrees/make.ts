import { rmdir } from 'node:fs/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import { messageOf } from '../../../shared/errors.ts'
import { GIT_ERRORS } from '../../../shared/words/removal.ts'
import type { Workspace, Worktree } from '../../../shared/workspace.ts'
import type { Environment, Host } from '../../hosts/host.ts'
import type { Run } from '../../process/run.ts'
import { answerOf, findGit, type Git, worktreesOf } from '../git.ts'
import { admitTo } from '../seal.ts'
import { copyFiles, statOf, withinTree } from './files.ts'
import { includedFiles } from './included.ts'
import { writeMark } from './mark.ts'

/** A file name holds 255 bytes, and git and Tender each add a few. */
const BRANCH_BYTES = 200

/** Beside the repository, where neither its tools nor its status will come upon them. */
const WORKTREES_SUFFIX = '.worktrees'

/** Two at once could choose the same folder, and one would take the other's worktree for its own. */
const turns = new Map<string, LimitFunction>()

export interface WorktreeRequest {
  workspace: Pick<Workspace, 'hostId' | 'path'>
  /** New or existing. */
  branches: string[]
  /** Where a new branch starts. By default that is the workspace's HEAD. */
  from?: string
  env: Environment
  /** An abort takes back what has been made. */
  signal?: AbortSignal
  warn?(text: string): void
}

export interface MadeWorktree {
  path: string
  worktree: Worktree
}

/** Checks each branch out in `REPOSITORY.worktrees/BRANCH`, with the files that `.worktreeinclude` names. It makes all or none. */
export async function makeWorktrees(run: Run, request: WorktreeRequest): Promise<MadeWorktree[]> {
  const git = await findGit(run, request.workspace.hostId, request.env)
  const place = await placeOf(git, request.workspace.path)
  const inTurn = turns.get(place.repository) ?? pLimit(1)
  turns.set(place.repository, inTurn)
  return inTurn(() => makeAll(run, git, place, request))
}

async function makeAll(
  run: Run,
  git: Git,
  { top, repository, current }: Awaited<ReturnType<typeof placeOf>>,
  request: WorktreeRequest,
): Promise<MadeWorktree[]> {
  const { workspace, signal, warn } = request
  const from = request.from?.trim() || undefined
  const base = from ? await baseOf(git, top, from) : current
  const plans = await Promise.all(
    request.branches.map((typed) => planFor(git, top, typed.trim().normalize(), from && base)),
  )
  const included = await includedFiles(git, top).catch(
    (error: unknown) => (warn?.(GIT_ERRORS.notIncluded(messageOf(error))), []),
  )

  const made: (MadeWorktree & { isNew: boolean })[] = []
  try {
    for (const { branch, isNew, start } of plans) {
      signal?.throwIfAborted()
      const path = await freePath(git, repository, branch)
      const purpose = { workspace: workspace.path, admit: admitTo(run, workspace) }
      await git
        .output(top, ['worktree', 'add', '--quiet', ...start.options, '--', path, start.commit], purpose)
        .catch(async (error: unknown) => {
          // A post-checkout hook that fails makes git fail too, after the worktree has been made.
          const real = await git.host.realPath(path).catch(() => path)
          if (!(await worktreesOf(git, repository)).some((listed) => listed.path === real)) throw error
          warn?.(GIT_ERRORS.madeAnyway(messageOf(error)))
        })
      made.push({ path: await git.host.realPath(path), worktree: { repository, branch, base }, isNew })
      await writeMark(git, path, { repository, branch, base })
      await copyFiles(git.host, top, path, await withinTree(git.host, path, included)).catch((error: unknown) =>
        warn?.(GIT_ERRORS.notIncluded(messageOf(error))),
      )
    }
    signal?.throwIfAborted()
  } catch (error) {
    for (const one of made)
      await takeBack(git, one).catch((another: unknown) => run.log(`Could not take ${one.path} back`, another))
    throw error
  }
  return made.map(({ path, worktree }) => ({ path, worktree }))
}

/** The top of a folder's working tree, the main worktree of its repository, and the branch or commit that it is on. */
export async function placeOf(git: Git, folder: string): Promise<{ top: string; repository: string; current: string }> {
  const [top, branch, head] = await Promise.all([
    git.attempt(folder, ['rev-parse', '--show-toplevel']),
    branchOf(git, folder),
    answerOf(git, folder, ['rev-parse', '--verify', 'HEAD']),
  ])
  if (top.code !== 0) throw new Error(GIT_ERRORS.noRepository(folder, top.stderr))
  if (head === null) throw new Error(GIT_ERRORS.noCommits(folder))
  const [main] = await worktreesOf(git, folder)
  const [real = '', repository = ''] = await Promise.all(
    [top.stdout.replace(/\n$/, ''), main?.path ?? folder].map((path) => git.host.realPath(path)),
  )
  return { top: real, repository, current: branch ?? head }
}

/** Null if HEAD is detached. */
export async function branchOf(git: Git, folder: string): Promise<string | null> {
  return (await answerOf(git, folder, ['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '') ?? null
}

/** The commit that a local branch is at. Null if there is no such branch. */
export function tipOf(git: Git, folder: string, branch: string): Promise<string | null> {
  return answerOf(git, folder, ['show-ref', '--verify', '--hash', `refs/heads/${branch}`])
}

/** A path for a worktree at which nothing exists, and that git does not list. Git would move into an empty folder. */
export async function freePath(git: Git, repository: string, branch: string): Promise<string> {
  const { host } = git
  const listed = (await worktreesOf(git, repository)).map(({ path }) => path)
  const name = branch.replace(/[/<>|"]/g, '-')
  for (let number = 1; ; number++) {
    const path = host.path.join(`${repository}${WORKTREES_SUFFIX}`, number === 1 ? name : `${name}-${number}`)
    if (!listed.includes(path) && !(await statOf(host, path))) return path
  }
}

/** Removes the folder that held a repository's worktrees. That fails, as it should, while others are left. */
export async function tidyAround(host: Host, path: string): Promise<void> {
  const parent = host.path.dirname(path)
  if (parent.endsWith(WORKTREES_SUFFIX)) await rmdir(host.outsidePath(parent)).catch(() => {})
}

/** A base is kept as a name only if that means the same in every worktree, which `HEAD~2` does not. */
async function baseOf(git: Git, top: string, from: string): Promise<string> {
  const commit = /^-|\0/.test(from)
    ? null
    : await answerOf(git, top, ['rev-parse', '--verify', '--quiet', `${from}^{commit}`])
  if (commit === null) throw new Error(GIT_ERRORS.badBase(from))
  const name = await answerOf(git, top, ['rev-parse', '--symbolic-full-name', from])
  return name?.startsWith('refs/') ? name.replace(/^refs\/(heads|remotes|tags)\//, '') : commit
}

async function planFor(git: Git, top: string, branch: string, base: string | undefined) {
  if (Buffer.byteLength(branch) > BRANCH_BYTES) throw new Error(GIT_ERRORS.longBranch(BRANCH_BYTES))
  // As a full name these would pass, and then be read as an option or as the current branch.
  const isOdd = /^(-|HEAD$|@$)|\0/.test(branch)
  if (isOdd || (await answerOf(git, top, ['check-ref-format', `refs/heads/${branch}`])) === null)
    throw new Error(GIT_ERRORS.badBranch(branch))
  if (await tipOf(git, top, branch)) {
    if (base) throw new Error(GIT_ERRORS.branchExists(branch))
    const holder = (await worktreesOf(git, top)).find((listed) => listed.branch === branch)
    if (holder) throw new Error(GIT_ERRORS.checkedOut(branch, holder.path))
    return { branch, isNew: false, start: { options: [], commit: branch } }
  }
  // As with git's own commands, a branch that only one remote has is that branch.
  const remote = base ? '' : await git.output(top, ['for-each-ref', '--format=%(refname)', `refs/remotes/*/${branch}`])
  const isRemote = remote !== '' && !remote.includes('\n')
  const options = [isRemote ? '--track' : '--no-track', '-b', branch]
  return { branch, isNew: true, start: { options, commit: isRemote ? remote : (base ?? 'HEAD') } }
}

/** Nothing has run in it yet, so there is nothing to keep. */
async function takeBack(git: Git, { path, worktree, isNew }: MadeWorktree & { isNew: boolean }): Promise<void> {
  await git.output(worktree.repository, ['worktree', 'remove', '--force', '--', path])
  if (isNew) await git.output(worktree.repository, ['branch', '-D', '--', worktree.branch])
  await tidyAround(git.host, path)
}
