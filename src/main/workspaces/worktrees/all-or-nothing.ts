// Making and restoring worktrees are all or nothing. A failure, a cancel or a quit undoes the steps at once, and after a
// kill the next start does.
import { messageOf } from '../../../shared/errors.ts'
import { MAKING_ERRORS, MAKING_WARNINGS } from '../../../shared/words/making.ts'
import { GIT_ERRORS } from '../../../shared/words/removal.ts'
import type { Worktree } from '../../../shared/workspace.ts'
import { ShuttingDownError } from '../../process/children.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { asGitError, type Git, type GitError, type GitOptions, USAGE_ERROR } from '../git/git.ts'
import { statOf } from './files.ts'
import { writeMark } from './mark.ts'
import { repositoryQueues } from './repository-queues.ts'
import { commonFolderOf, inRepository } from './repository.ts'
import { finish, lockedGitFolder, undo } from './undo-or-finish.ts'
import {
  allUnfinished,
  BEGAN_EMPTY,
  forgetUnfinished,
  lockReasonOf,
  type PlannedWorktree,
  reflogEntryOf,
  saveUnfinished,
  type Unfinished,
  unfinishedLeftIn,
} from './unfinished.ts'

/** One at a time in each repository, since two could choose the same folder or the same branch. */
const queues = repositoryQueues()

export interface MadeWorktree {
  path: string
  worktree: Worktree
}

export interface NewWorktree extends PlannedWorktree {
  /** A branch that is at `commit`. Null detaches HEAD there. */
  checkOut: string | null
  /** Git then writes no files, and runs no hook. */
  empty?: boolean
  /** The worktree whose hooks and sparse checkout apply, if it is not the main one. */
  cwd?: string
  gitOptions?: GitOptions
}

/** The steps that can be undone. */
export interface Making {
  /** Rejects if the branch exists. One that `isEmpty` does not take up a remote or a deleted one. */
  branch(name: string, commit: string, isEmpty?: boolean): Promise<void>
  /** Adds a worktree, lets `fill` complete it, and marks it as Tender's. */
  worktree(wanted: NewWorktree, fill: () => Promise<void>): Promise<MadeWorktree>
  /** Paths, in their order, and refs that the worktrees replace. */
  deleteOnceWhole(replaced: Unfinished['deleteOnceWhole']): void
}

export interface Listeners {
  /** Is told of what could not be undone or finished. */
  onLeft?(text: string): void
  /** Is given the worktrees once they can no longer be undone. After a kill, the next start's listener is given them. */
  onWhole?(hostId: string, made: MadeWorktree[]): Promise<void>
}

export interface Options extends Listeners {
  repository: string
  signal?: AbortSignal
  /** Is told of a hook that has failed. */
  warn?(text: string): void
}

/** Runs `work` in the repository's turn, and undoes its steps unless all of it succeeds. */
export function allOrNothing<T>(
  run: Run,
  git: Git,
  options: Options,
  work: (making: Making) => Promise<T>,
): Promise<T> {
  const { repository, signal, warn = run.log, onLeft = warn, onWhole } = options
  const { host } = git
  const inTurn = queues.of(host.id, repository)
  return inTurn(async () => {
    signal?.throwIfAborted()
    await settleIn(run, git, repository, { onLeft })
    const here = await inRepository(git, repository)
    const record: Unfinished = {
      id: randomId(),
      owner: run.children.self,
      hostId: host.id,
      repository,
      gitFolder: await commonFolderOf(here, repository),
      branches: [],
      worktrees: [],
      isWhole: false,
      deleteOnceWhole: { paths: [], refs: [] },
    }
    let result: T
    try {
      result = await work(stepsOf(run, here, record, { signal, warn }))
      signal?.throwIfAborted()
      if (run.children.closed) throw new ShuttingDownError()
      await saveUnfinished(run, { ...record, isWhole: true })
    } catch (error) {
      if (record.branches.length + record.worktrees.length === 0) throw error
      const warnings = await settle(run, git, record, {}, true)
      for (const warning of warnings) onLeft(warning)
      const cause = signal?.aborted ? MAKING_ERRORS.cancelled : causeOf(error)
      throw new Error(warnings.length > 0 ? [cause, ...warnings].join('\n') : MAKING_ERRORS.undone(cause), {
        cause: error,
      })
    }
    for (const warning of await settle(run, git, { ...record, isWhole: true }, { onWhole })) onLeft(warning)
    return result
  })
}

/** Undoes or finishes all that killed Tenders had under way. */
export async function settleUnfinished(
  run: Run,
  gitOf: (hostId: string) => Promise<Git>,
  listeners: Listeners = {},
): Promise<void> {
  const inTurn = ({ hostId, repository }: Unfinished): Promise<void> =>
    queues.of(hostId, repository)(async () => settleIn(run, await gitOf(hostId), repository, listeners))
  await Promise.all((await allUnfinished(run)).map(inTurn))
}

/** Whether a call of `allOrNothing` would have to wait. */
export function isBusy(hostId: string, repository: string): boolean {
  return queues.of(hostId, repository).activeCount > 0
}

/** Resolves once all that is under way in this process is whole or undone. */
export const untilSettled = queues.drained

function stepsOf(run: Run, git: Git, record: Unfinished, { signal, warn }: Pick<Options, 'signal' | 'warn'>): Making {
  const { repository } = record
  return {
    async branch(name, commit, isEmpty) {
      record.branches.push({ name, commit })
      await saveUnfinished(run, record)
      const entry = reflogEntryOf(record) + (isEmpty ? BEGAN_EMPTY : '')
      const create = ['update-ref', '--create-reflog', '-m', entry, `refs/heads/${name}`, commit, '']
      await git.run(repository, create, { signal, runsPrograms: true })
    },
    async worktree({ checkOut, empty, cwd = repository, gitOptions, ...planned }, fill) {
      const { path, worktree, commit } = planned
      const index = record.worktrees.push(planned) - 1
      await saveUnfinished(run, record)
      const options = [...(empty ? ['--no-checkout'] : []), ...(checkOut === null ? ['--detach'] : [])]
      const add = (...lock: string[]): Promise<GitError | null> => {
        const args = ['worktree', 'add', '--quiet', '--lock', ...lock, ...options, '--', path, checkOut ?? commit]
        return git.run(cwd, args, { ...gitOptions, signal, runsPrograms: true }).then(() => null, asGitError)
      }
      let failure = await add('--reason', lockReasonOf(record, index))
      if (failure?.status === USAGE_ERROR && !(await lockedGitFolder(git.host, record, index))) {
        planned.hasPlainLock = true
        await saveUnfinished(run, record)
        failure = await add()
      }
      if (failure) {
        const { status, stderr } = failure
        // Git takes away a worktree that it could not check out. It keeps one whose hook fails, and fails too.
        if (status === null || !(await lockedGitFolder(git.host, record, index)))
          throw new Error(GIT_ERRORS.failed('worktree add', stderr))
        warn?.(MAKING_WARNINGS.hookFailed(git.host.outsidePath(path), status, stderr))
      }
      await fill()
      signal?.throwIfAborted()
      await writeMark(git, path, worktree)
      return { path: await git.host.realPath(path), worktree }
    },
    deleteOnceWhole: (replaced) => void (record.deleteOnceWhole = replaced),
  }
}

async function settleIn(run: Run, git: Git, repository: string, listeners: Listeners): Promise<void> {
  for await (const record of unfinishedLeftIn(run, git.host, repository))
    for (const warning of await settle(run, git, record, listeners)) (listeners.onLeft ?? run.log)(warning)
}

/** Gives warnings, and never rejects. After a failure the record stays, for another try. */
async function settle(run: Run, git: Git, record: Unfinished, { onWhole }: Listeners, isAtOnce = false) {
  const { host } = git
  try {
    const warnings = record.isWhole ? [] : await undo(git, record, isAtOnce)
    if (record.isWhole) {
      await finish(git, record)
      const made: MadeWorktree[] = []
      for (const { path, worktree } of record.worktrees)
        if (await statOf(host, path)) made.push({ path: await host.realPath(path), worktree })
      await onWhole?.(host.id, made)
    }
    await forgetUnfinished(run, record)
    return warnings
  } catch (error) {
    return [MAKING_WARNINGS.notUndone(host.outsidePath(record.repository), messageOf(error))]
  }
}

/** Git does not say why it could not write, and has made room again by the time that it fails. */
function causeOf(error: unknown): string {
  const cause = messageOf(error)
  return /(unable to|couldn't|could not) write/i.test(cause) ? `${cause}\n${MAKING_ERRORS.maybeFull}` : cause
}
