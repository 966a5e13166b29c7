import { messageOf } from '../../../shared/errors.ts'
import { MAKING_WAITS, MAKING_WARNINGS } from '../../../shared/words/making.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import type { Environment } from '../../hosts/host.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { baseOf as comparedWith } from '../changes/base.ts'
import { answerOf, findGit, type Git } from '../git/git.ts'
import { admitTo } from '../seal.ts'
import { allOrNothing, isBusy, type MadeWorktree, type Options } from './all-or-nothing.ts'
import { baseOf, planFor, withAttempts } from './branch-plans.ts'
import { statOf } from './files.ts'
import { copyIncluded, includedFiles } from './included.ts'
import { freePath, inRepository, locateRepository } from './repository.ts'
import { BEGAN_IN_BASE } from './unfinished.ts'

const DISK_FULL = /ENOSPC|EDQUOT|No space left|quota exceeded/

export interface WorktreeRequest extends Pick<Options, 'warn' | 'onLeft' | 'onWhole'> {
  workspace: Pick<Workspace, 'hostId' | 'path'>
  /** New or existing. */
  branches: string[]
  /** With more than one, each name stands for so many new branches, numbered. */
  attempts?: number
  /** Names that no attempt may have, though there is no such branch now. */
  reserved?: string[]
  /** Where a new branch starts. A branch that exists is then refused. */
  from?: string
  /** The base without `from`. By default that is the workspace's HEAD. */
  defaultFrom?: string
  /** Checks them out too. */
  submodules?: boolean
  env: Environment
  /** An abort takes back what has been made. */
  signal?: AbortSignal
  /** Is told, in words, of each step that may take long. */
  onWait?(text: string): void
  /** Gets what git and its hooks print. */
  onOutput?(text: string): void
}

/** Checks each branch out in `REPOSITORY.worktrees/BRANCH`, with the files that `.worktreeinclude` names. It makes all or none. */
export async function makeWorktrees(run: Run, request: WorktreeRequest): Promise<MadeWorktree[]> {
  const { workspace, attempts = 1, defaultFrom, signal, warn, onWait, onOutput, onLeft, onWhole } = request
  const found = await findGit(run, workspace.hostId, request.env)
  const { top, repository, current } = await locateRepository(found, workspace.path)
  const git = await inRepository(found, repository)
  const cwd = top ?? repository
  const notIncluded = (error: unknown): void => {
    // A file that cannot be read would stand in the way of every worktree, but a full disk only until there is room.
    if (DISK_FULL.test(messageOf(error))) throw error
    warn?.(MAKING_WARNINGS.notIncluded(messageOf(error)))
  }

  if (isBusy(git.host.id, repository)) onWait?.(MAKING_WAITS.turn)
  return allOrNothing(run, git, { repository, signal, warn, onLeft, onWhole }, async (making) => {
    const from = request.from?.trim() || undefined
    const named = from ?? defaultFrom
    const base = named ? await baseOf(git, cwd, named) : current
    const group = attempts > 1 && { attemptGroup: randomId() }
    const typed = request.branches.map((name) => name.trim().normalize())
    const names = attempts > 1 ? await withAttempts(git, cwd, typed, attempts, request.reserved ?? []) : typed
    const plans = await Promise.all(names.map((name) => planFor(git, cwd, name, from, defaultFrom)))
    const included = top ? ((await includedFiles(git, top).catch(notIncluded)) ?? []) : []
    const hook = await hookOf(git, cwd)
    const gitOptions = { workspace: workspace.path, admit: admitTo(run, workspace), onStderr: onOutput }

    const made: MadeWorktree[] = []
    for (const { branch, commit, isNew, upstream } of plans) {
      onWait?.(hook ? MAKING_WAITS.hook(branch, hook) : MAKING_WAITS.checkout(branch))
      const path = await freePath(git, repository, branch, top)
      if (isNew) await making.branch(branch, commit, !upstream)
      if (upstream)
        await git.run(cwd, ['branch', `--set-upstream-to=${upstream}`, '--', branch], { signal, runsPrograms: true })
      const wanted = {
        path,
        worktree: { repository, branch, base, ...group },
        checkOut: branch,
        commit,
        cwd,
        gitOptions,
      }
      const fill = async (): Promise<void> => {
        if ((!isNew || upstream) && (await comparedWith(git, path, repository, base)).against === commit)
          await git.run(path, ['update-ref', '--create-reflog', '-m', BEGAN_IN_BASE, 'HEAD', 'HEAD'], { signal })
        if (request.submodules) {
          onWait?.(MAKING_WAITS.submodules(branch))
          const options = { ...gitOptions, signal, runsPrograms: true }
          await git.run(path, ['submodule', 'update', '--init', '--recursive'], options).catch((error: unknown) => {
            signal?.throwIfAborted()
            if (DISK_FULL.test(messageOf(error))) throw error
            warn?.(MAKING_WARNINGS.noSubmodules(git.host.outsidePath(path), messageOf(error)))
          })
        }
        if (included.length > 0) onWait?.(MAKING_WAITS.copy(branch))
        await copyIncluded(git.host, cwd, path, included, signal).catch((error: unknown) => {
          signal?.throwIfAborted()
          notIncluded(error)
        })
      }
      made.push(await making.worktree({ ...wanted, copiesFrom: cwd }, fill))
    }
    return made
  })
}

/** The post-checkout hook, wherever `core.hooksPath` has it. Null if there is none. */
async function hookOf(git: Git, cwd: string): Promise<string | null> {
  const { host } = git
  // Without `runsPrograms`, git would name the folder that turns the hooks off.
  const named = await answerOf(git.with({ runsPrograms: true, unrecorded: true }), cwd, [
    'rev-parse',
    '--git-path',
    'hooks/post-checkout',
  ])
  const hook = named && host.path.resolve(cwd, named)
  return hook && (await statOf(host, hook)) ? host.outsidePath(hook) : null
}
