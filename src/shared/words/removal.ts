import type { Leftover } from '../processes.ts'
import type { Obstacle } from '../removal.ts'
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
  branchExists: (branch: string) => `The branch "${branch}" already exists. Choose a new name.`,
  notOurs: (folder: string) => `${folder} is no longer the worktree that Tender made, so Tender will not delete it.`,
  holdsWorktree: (inner: string) => `Another worktree lies inside this one, at ${inner}. Remove or move that first.`,
}

export function obstacleText(obstacle: Obstacle): string {
  switch (obstacle.kind) {
    case 'changes': {
      const { fileCount, commits } = obstacle
      const parts = [
        fileCount > 0 && counted(fileCount, 'uncommitted change'),
        commits > 0 && `${counted(commits, 'commit')} on no branch`,
      ]
      return `${parts.filter(Boolean).join(' and ')} would be lost.`
    }
    case 'leftover':
      return leftoverText(obstacle.leftover)
    case 'in-use':
      return obstacle.otherTender
        ? `Another Tender is running ${obstacle.label} (process ${obstacle.pid}) here.`
        : `${obstacle.label} (process ${obstacle.pid}) is running in the workspace at ${obstacle.folder}.`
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

export const FOLDER_FATE = {
  deleted: (branch: string) => `This folder is deleted, with the files that git ignores. The branch ${branch} is kept.`,
  kept: 'This folder is taken off the list. Nothing in it is deleted.',
}

/** Null when nothing runs in the workspace. */
export function stoppingText(panes: number, tasks: number): string | null {
  const parts = [panes > 0 && counted(panes, 'pane'), tasks > 0 && counted(tasks, 'task')].filter(Boolean)
  return parts.length === 0 ? null : `${parts.join(' and ')} will be stopped.`
}

function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`
}
