import type { Leftover } from '../processes.ts'
import { KEPT_DAYS, type Obstacle, type RemovalPreview } from '../removal.ts'
import { atStakeText } from './ending.ts'
import { count } from './figures.ts'
import { addressesText } from './tasks.ts'

export const SEAL_ERRORS = {
  sealed: (folder: string) => `The workspace at ${folder} is being removed.`,
  unknown: (folder: string, cause: string, lock: string) =>
    `Another Tender may be removing ${folder}: ${cause}. If it is not, delete ${lock}.`,
  gone: (folder: string) => `The folder ${folder} does not exist.`,
}

export const GIT_ERRORS = {
  noGit: 'Git was not found on the PATH. Worktrees need it.',
  timedOut: (subcommand: string) => `"git ${subcommand}" took too long and was stopped.`,
  failed: (subcommand: string, stderr: string) => `"git ${subcommand}" failed: ${stderr.trim()}`,
  noRepository: (folder: string, stderr: string) => `${folder} is not in a usable git repository. ${stderr.trim()}`,
  noCommits: (folder: string) => `The repository at ${folder} has no commits yet, so there is nothing to branch from.`,
  badBranch: (branch: string) =>
    `"${branch}" is not a valid branch name. It cannot be empty, start with -, or hold spaces, .. or ~ ^ : ? * [ \\`,
  longBranch: (limit: number) => `A branch name has at most ${limit} bytes here, since it also names a folder.`,
  madeAnyway: (cause: string) => `The worktree was made, but ${cause}`,
  branchExists: (branch: string) => `The branch "${branch}" already exists, so it cannot be started at another base.`,
  checkedOut: (branch: string, folder: string) => `The branch "${branch}" is checked out already, in ${folder}.`,
  badBase: (base: string) => `"${base}" names no commit of this repository.`,
  notIncluded: (cause: string) => `The worktree was made, but not all that .worktreeinclude names was copied. ${cause}`,
  noWorktree: (branch: string) => `This repository has no worktree on the branch "${branch}".`,
  notMadeHere: (folder: string) =>
    `${folder} is no worktree that Tender has made and has open, so Tender will not delete it.`,
  notOurs: (folder: string) => `${folder} is no longer the worktree that Tender made, so Tender will not delete it.`,
  holdsWorktree: (inner: string) => `Another worktree lies inside this one, at ${inner}. Remove or move that first.`,
}

export const AT_STAKE = {
  first: 'That would end work that is under way:',
  newer: 'Work has begun in it meanwhile. Nothing was ended.',
}

export function obstacleText(obstacle: Obstacle): string {
  switch (obstacle.kind) {
    case 'changes': {
      const { preview, isNewer } = obstacle
      if (!isNewer) return `It has ${workText(preview)}.`
      const unmerged =
        preview.merge?.isMerged === false ? `, and has commits that are not in ${preview.merge.base}` : ''
      return `It has changed since the list was shown${unmerged}. Look at it again.`
    }
    case 'at-stake':
      return [AT_STAKE[obstacle.isNewer ? 'newer' : 'first'], ...obstacle.atStake.map(atStakeText)].join('\n')
    case 'leftover':
      return leftoverText(obstacle.leftover)
    case 'in-use':
      return obstacle.otherTender
        ? `Another Tender is running ${obstacle.label} (process ${obstacle.pid}) here.`
        : `${obstacle.label} (process ${obstacle.pid}) of the workspace at ${obstacle.folder} is running here.`
    case 'failed':
      return obstacle.cause
  }
}

export function leftoverText({ kind, name, pid, label, listeners, known }: Leftover): string {
  const process = `${known?.name ?? name} (process ${pid}${listeners.length > 0 ? `, on ${addressesText(listeners)}` : ''})`
  return {
    detached: `${process} detached from ${label} and is still running.${known ? ` ${known.ifStopped}` : ''}`,
    outlasted: `${process} of ${label} has not ended yet, though it was killed.`,
    unproven: `${process} may have come from ${label}. Tender cannot prove that, so it will not stop it.`,
    unreadable: `Something may still be running: ${name}`,
  }[kind]
}

export const CANNOT_KEEP = {
  inProgress: (what: string) => `A ${what} is in progress, which Tender cannot keep. Finish it or abort it first.`,
  conflicts: 'It has conflicts that are not resolved, which Tender cannot keep. Resolve them first.',
  locked: (folder: string) => `${folder} is locked. Unlock it with "git worktree unlock" first.`,
  commitsIn: (name: string) =>
    `The repository ${name} has commits that no remote has. Push them, or move it elsewhere.`,
  changesIn: (name: string) => `The repository ${name} has uncommitted work. Push that, or move it elsewhere.`,
  inEmptySubmodule: (name: string) =>
    `The submodule ${name} is not checked out, so git does not see the files in its folder. Move them elsewhere.`,
  unreadable: (name: string) => `You may not read ${name}, so Tender cannot keep it. Change its owner, or delete it.`,
  oddName: (name: string) => `The name of ${name} is not UTF-8, so Tender cannot keep that file. Rename it first.`,
  tooMuch: (files: number, gigabytes: number) =>
    `Tender keeps at most ${count(files)} uncommitted files and ${gigabytes} GB of a worktree. Commit or delete some first.`,
}

export const FOLDER_FATE = {
  deleted: `This folder is deleted. For ${KEPT_DAYS} days Tender can restore it, with its uncommitted work and the files that .worktreeinclude names.`,
  gone: 'This folder is not there any more, so it is only taken off the list.',
  kept: 'This folder is taken off the list. Nothing in it is deleted.',
}

export const GONE_FOLDER = {
  stillListed: (folder: string) =>
    `Git still lists ${folder}, as it holds commits or staged work of it. If the folder was moved, run "git worktree repair" there. If it is gone for good, run "git worktree prune".`,
  branchStays: (branch: string) => `The branch ${branch} was not deleted, as that could not have been undone.`,
}

export const RESTORE_WORDS = {
  removed: (branch: string) => `The worktree ${branch} was removed. It can be restored for ${KEPT_DAYS} days.`,
  none: (branch: string) =>
    `No worktree "${branch}" of this repository has been removed in the last ${KEPT_DAYS} days.`,
  underWay: (branch: string) => `The worktree ${branch} is being restored already.`,
  otherBranch: (branch: string, instead: string) =>
    `The branch ${branch} has moved on or is in use, so the worktree was restored on the new branch ${instead}.`,
  notKept: 'These are not kept:',
}

export function workText({ work, commits }: RemovalPreview): string {
  const parts = [
    work.count > 0 && counted(work.count, 'uncommitted file'),
    commits > 0 && `${counted(commits, 'commit')} on no branch`,
  ]
  return parts.filter(Boolean).join(' and ')
}

/** A list of paths, one to a line, with a word on any that it leaves out. */
export function listText({ paths, count: total }: RemovalPreview['work']): string {
  const lines = paths.map((path) => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path))
  return [...lines, ...(total > paths.length ? [`… and ${count(total - paths.length)} more`] : [])].join('\n')
}

export function mergeText(branch: string, { base, isMerged }: NonNullable<RemovalPreview['merge']>): string {
  return isMerged
    ? `All commits of ${branch} are merged into ${base}.`
    : `The branch ${branch} has commits that are not in ${base}.`
}

/** Null when nothing runs in the workspace. */
export function stoppingText(panes: number, tasks: number): string | null {
  const parts = [panes > 0 && counted(panes, 'pane'), tasks > 0 && counted(tasks, 'task')].filter(Boolean)
  return parts.length === 0 ? null : `${parts.join(' and ')} will be stopped.`
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`
}
