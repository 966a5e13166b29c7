import { pathText } from '../paths.ts'
import type { Leftover } from '../processes.ts'
import { KEPT_DAYS, type Obstacle, type PathList, type RemovalPreview } from '../removal.ts'
import { atStakeText } from './ending.ts'
import { count, counted, size } from './figures.ts'
import { addressesText } from './tasks.ts'

export const SEAL_ERRORS = {
  sealed: (folder: string) => `The workspace at ${folder} is being removed.`,
  unknown: (folder: string, cause: string, lock: string) =>
    `Another Tender may be removing ${folder}: ${cause}. If it is not, delete ${lock}.`,
  gone: (folder: string) => `The folder ${folder} does not exist.`,
}

export const GIT_ERRORS = {
  noGit: 'Git was not found on the PATH. Worktrees need it. On a Mac, "xcode-select --install" installs it.',
  timedOut: (subcommand: string) => `"git ${subcommand}" took too long and was stopped.`,
  failed: (subcommand: string, stderr: string) => `"git ${subcommand}" failed: ${stderr.trim()}`,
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

export function leftoverText({ kind, name, pid, label, listeners, known, otherPids }: Leftover): string {
  const which = otherPids ? `${otherPids.length + 1} processes` : `process ${pid}`
  const process = `${known?.name ?? name} (${which}${listeners.length > 0 ? `, on ${addressesText(listeners)}` : ''})`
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
  worktreeOf: (name: string, folder: string) =>
    `The repository ${name} has a worktree at ${folder}, which cannot do without it. Remove that worktree first.`,
  noCommit: 'Its branch has no commit yet, which Tender cannot keep. Commit, or switch to another branch first.',
  mounted: (folder: string) => `A disk is mounted at ${folder}, so the folder cannot be moved. Unmount it first.`,
  notPermitted: (name: string) =>
    `You may not change the folder ${name}, so Tender cannot keep it. Change its owner or its permissions, or delete it.`,
  oddName: (name: string) => `The name of ${name} is not UTF-8, so Tender cannot keep that file. Rename it first.`,
  tooManyFiles:
    'It has more files than Tender can list. Delete the folders that a command can make again, or name them in .gitignore, and try again. Or keep the folder, and remove it with git.',
}

export const FOLDER_FATE = {
  deleted: `This folder is removed. For ${KEPT_DAYS} days Tender can restore it, with its uncommitted work and its ignored files.`,
  gone: 'This folder is not there any more, so it is only taken off the list.',
  kept: 'This folder is taken off the list. Nothing in it is deleted.',
}

export const GONE_FOLDER = {
  stillListed: (folder: string) =>
    `Git still lists ${folder}, as it holds commits or staged work of it. If the folder was moved, run "git worktree repair" there. If it is gone for good, run "git worktree prune".`,
  branchStays: (branch: string) => `The branch ${branch} was not deleted, as that could not have been undone.`,
}

export const UNFINISHED_REMOVAL = {
  stillListed: (cause: string) =>
    `Its files are kept, but git still lists the worktree: ${cause}. If the disk is full, free some space. Then open Removed Worktrees, which finishes the removal.`,
  branchStays: (branch: string) => `The branch ${branch} was not deleted.`,
}

export const RESTORE_WORDS = {
  removed: (branch: string) => `The worktree ${branch} was removed. It can be restored for ${KEPT_DAYS} days.`,
  none: (branch: string) =>
    `No worktree "${branch}" of this repository can be restored. A removed one is kept for ${KEPT_DAYS} days, or until it is restored or deleted.`,
  underWay: (branch: string) => `The worktree ${branch} is being restored or deleted already.`,
  unfinished: (branch: string, cause: string) =>
    `The worktree ${branch} is kept, but cannot be restored yet: ${cause}. If the disk is full, free some space.`,
  filesGone: (branch: string, folder: string) =>
    `The files of ${branch} were kept in ${folder}, which is not there. Connect its disk, or put the folder back, and try again.`,
  otherBranch: (branch: string, instead: string) =>
    `The branch ${branch} has moved on or is in use, so the worktree was restored on the new branch ${instead}.`,
  ignored: 'These ignored files are kept with it:',
  notKept: 'These are not kept, as they are caches:',
}

export function workText({ work, commits }: RemovalPreview): string {
  const parts = [
    work.count > 0 && counted(work.count, 'uncommitted file'),
    commits > 0 && `${counted(commits, 'commit')} on no branch`,
  ]
  return parts.filter(Boolean).join(' and ')
}

export function lossText(bytes: number | null, commits: number): string {
  const freed = bytes === null ? '' : `This frees ${size(bytes)}. `
  const lost =
    commits === 0
      ? 'All of its commits are on a branch or a tag, and stay.'
      : `It has ${counted(commits, 'commit')} on no branch, which will be lost.`
  return `${freed}The worktree can then no longer be restored. ${lost}`
}

/** A list of paths, one to a line, with a word on any that it leaves out. */
export function listText({ paths, count: total }: PathList): string {
  const lines = paths.map(pathText)
  return [...lines, ...(total > paths.length ? [`… and ${count(total - paths.length)} more`] : [])].join('\n')
}

export function mergeText(branch: string, { base, isMerged, isEmpty }: NonNullable<RemovalPreview['merge']>): string {
  if (isEmpty) return `The branch ${branch} has no commits of its own.`
  return isMerged
    ? `All commits of ${branch} are merged into ${base}.`
    : `The branch ${branch} has commits that are not in ${base}.`
}

/** Null when nothing runs in the workspace. */
export function stoppingText(panes: number, tasks: number): string | null {
  const parts = [panes > 0 && counted(panes, 'pane'), tasks > 0 && counted(tasks, 'task')].filter(Boolean)
  return parts.length === 0 ? null : `${parts.join(' and ')} will be stopped.`
}
