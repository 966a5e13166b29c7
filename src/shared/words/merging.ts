import type { MergeOutcome, MergePreview, MergeState } from '../merging.ts'
import { KEPT_DAYS, pathList } from '../removal.ts'
import { baseName } from './changes.ts'
import { atStakeText } from './ending.ts'
import { counted } from './figures.ts'
import { listText } from './removal.ts'

export const MERGE_ERRORS = {
  oldGit: 'Tender needs git 2.38 or later to check a merge for conflicts. Upgrade git, or merge with git itself.',
  oddDriver: "This repository's git config has a merge driver whose name is not UTF-8.",
  ownDriver: 'Both sides have changed a file that has a merge driver, which Tender runs only when you merge.',
  noBase: 'It shares no commit with a base.',
  detached: 'It is on no branch. Switch to one first.',
  noCommit: 'Its branch has no commit yet. Make the first with git.',
  home: 'This repository is your whole home folder, so Tender does not commit in it.',
  inProgress: (what: string, folder: string) => `A ${what} is in progress in ${folder}. Finish it or abort it first.`,
  unresolved: (folder: string) => `${folder} has conflicts that are not resolved. Resolve them first.`,
  locked: (lock: string) => `Another git is at work. Try again, or if there is none, delete ${lock}.`,
  oddName: (name: string) => `The name of ${name} is not UTF-8, so Tender cannot check that file. Use git itself.`,
  notABranch: (base: string) =>
    `Its base, ${baseName(base)}, is no local branch. Name the branch to merge into: tender worktree merge --into BRANCH`,
  noSuchBranch: (branch: string) => `There is no local branch "${branch}" to merge into.`,
  intoItself: (branch: string) => `${branch} cannot be merged into itself.`,
  baseFolderGone: (base: string, folder: string) =>
    `${base} is checked out in ${folder}, where Tender finds no working tree. If that is gone for good, run "git worktree prune".`,
  baseMoved: (base: string) => `${base} has changed meanwhile. Try again.`,
  squashOfOthers: (base: string, upstream: string) =>
    `The branch has commits of ${upstream} that ${base} lacks, and a squash would take them for its own. Pull ${base} first, or merge without squashing.`,
  leftovers: (base: string, paths: string[]) =>
    `${base} has earlier work of this branch, as after a squash. A merge cannot take out of it what the branch has since taken back, in:\n${listText(pathList(paths))}\nCommit any uncommitted work, merge ${base} into the worktree, and take that back again. Then merge.`,
  refused: 'Git failed, or one of your hooks refused. What they printed is above.',
  notMade: 'Git made no commit.',
  noRemote: 'This repository has no remote to push to. Add one with "git remote add".',
  whichRemote: (remotes: string[]) =>
    `Tender cannot tell which of ${remotes.join(', ')} to push to. Set remote.pushDefault in git's config.`,
  cancelled: 'It was cancelled.',
  undone: (cause: string) => `${cause}\nNothing was committed or merged.`,
}

export const MERGE_WARNINGS = {
  edited: (folder: string, paths: string[]) =>
    `A merge in ${folder} was undone. These files had been edited since it began, so they stay as they are, and may hold some of it:\n${listText(pathList(paths))}`,
  movedOn: (base: string, folder: string) =>
    `A merge into ${base} was cut short, and ${base} has changed since, so Tender left ${folder} as it is. Check it with "git status".`,
  notSettled: (folder: string, cause: string) =>
    `Tender could not clear up after a commit or a merge of ${folder}, and will try again before the next: ${cause}`,
  undoneLate: (branch: string) =>
    `A commit or a merge of ${branch} was cut short, and has been undone. Its work is safe.`,
}

export const MERGE_WAITS = {
  turn: 'Waiting for another commit or merge in this repository.',
  commit: (branch: string) => `Committing on ${branch}, with your hooks.`,
  merge: (base: string) => `Merging into ${base}, with your hooks.`,
}

export const REMOVING_MERGED = `Their folders are removed, and their panes and tasks stopped. For ${KEPT_DAYS} days Tender can restore them, with their ignored files.`

export const REMOVING_ATTEMPTS = `The other attempts are removed, and their panes and tasks stopped. For ${KEPT_DAYS} days Tender can restore them, with all their work.`

/** A word or two for the sidebar and the list. */
export function stateLabel({ state, ahead, behind }: MergeState): string {
  const distance = [ahead ? `↑${ahead}` : '', behind ? `↓${behind}` : ''].filter(Boolean).join(' ')
  return {
    empty: distance,
    unmerged: distance,
    conflicts: 'Conflicts',
    merged: 'Merged',
    unknown: `${distance} ?`.trim(),
  }[state]
}

export function stateText({ state, ahead, behind, conflicts, target, cause }: MergeState, base: string): string {
  const name = baseName(target ?? base)
  const distance =
    !ahead && !behind ? '' : `${counted(ahead ?? 0, 'commit')} ahead of ${baseName(base)}, and ${behind} behind. `
  return {
    empty: `It has no work of its own${behind ? `, and is ${counted(behind, 'commit')} behind ${name}` : ''}.`,
    unmerged: `${distance}Not merged yet.`,
    conflicts: `${distance}It would conflict with ${name} in:\n${listText(pathList(conflicts))}`,
    merged: `Merged into ${name}.`,
    unknown: `${distance}Tender could not check whether it is merged, or would conflict. ${cause}`,
  }[state]
}

export function mergePlanText({ branch, uncommitted, base }: MergePreview): string {
  if (!base) return uncommitted.count > 0 ? `This makes a commit on ${branch}.` : 'There is nothing to commit.'
  if (base.commits + uncommitted.count === 0) return `${base.branch} has all of ${branch} already.`
  const parts = [base.commits > 0 && counted(base.commits, 'commit'), uncommitted.count > 0 && 'the uncommitted work']
  const where = base.folder === null ? 'which is not checked out' : `in ${base.folder}`
  return `This merges ${parts.filter(Boolean).join(' and ')} into ${base.branch}, ${where}. If any step fails, nothing changes.`
}

/** One or two sentences. The outcome's files, if it has any, are listed after them. */
export function outcomeText(outcome: MergeOutcome): string {
  switch (outcome.kind) {
    case 'done': {
      const { branch, base, commit } = outcome
      return base === null
        ? `Committed ${baseName(commit)} on ${branch}.`
        : `Merged ${branch} into ${base}, now at ${baseName(commit)}.`
    }
    case 'conflicts':
      return `Nothing was changed, as ${outcome.branch} conflicts with ${outcome.base} in:`
    case 'in-the-way':
      return `Nothing was changed, as the merge would overwrite files of yours in ${outcome.folder}. Commit or move these first:`
    case 'staged':
      return `Nothing was changed, as files are staged in ${outcome.folder}. Commit or unstage these first:`
    case 'changed':
      return 'Nothing was changed, as the worktree has changed meanwhile. Look at it again.'
    case 'at-stake':
      return ['Nothing was changed, as work is under way:', ...outcome.atStake.map(atStakeText)].join('\n')
    case 'needs-message':
      return 'Nothing was changed, as these files need a commit message:'
    case 'nothing-to-do':
      if (outcome.base === null) return 'There is nothing to commit.'
      return outcome.isMerged
        ? `${outcome.branch} is merged into ${outcome.base} already.`
        : `${outcome.branch} has nothing to merge into ${outcome.base}.`
  }
}

export function resolvePrompt({ branch, base, files }: MergeOutcome & { kind: 'conflicts' }): string {
  return [
    `This branch, ${branch}, conflicts with ${base} in:`,
    listText(files),
    `Commit any uncommitted work, merge the local branch ${base} into this one, resolve the conflicts so that both sides' changes work, and commit the merge. Do not change ${base}, and do not push.`,
  ].join('\n\n')
}
