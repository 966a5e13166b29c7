// What Tender says about making worktrees.
import type { StartingPoint } from '../workspace.ts'
import { counted } from './figures.ts'

/** So many of a worktree's files are named. */
const NAMED_FILES = 3

export const MAKING_ERRORS = {
  noRepository: (folder: string, stderr: string) => `${folder} is not in a usable git repository. ${stderr.trim()}`,
  noCommits: (folder: string) => `The repository at ${folder} has no commits yet, so there is nothing to branch from.`,
  badBranch: (branch: string) =>
    `"${branch}" is not a valid branch name. It cannot be empty, start with -, or hold spaces, .. or ~ ^ : ? * [ \\`,
  longBranch: (limit: number) => `A branch name has at most ${limit} bytes here, since it also names a folder.`,
  branchExists: (branch: string) => `The branch "${branch}" already exists, so it cannot be started at another base.`,
  checkedOut: (branch: string, folder: string) => `The branch "${branch}" is checked out already, in ${folder}.`,
  badBase: (base: string) => `"${base}" names no commit of this repository.`,
  cancelled: 'It was cancelled.',
  maybeFull: 'The disk may be full.',
  undone: (cause: string) => `${cause}\nNo worktree or branch was left behind.`,
}

export const MAKING_WARNINGS = {
  hookFailed: (path: string, code: number, output: string) =>
    `${path} was made, but its post-checkout hook failed with status ${code}.\n${output}`.trim(),
  notIncluded: (cause: string) => `The worktree was made, but not all that .worktreeinclude names was copied. ${cause}`,
  noSubmodules: (path: string, cause: string) =>
    `${path} was made, but not all of its submodules were checked out. Run git submodule update --init --recursive there. ${cause}`,
  left: (path: string, work: string) =>
    `Tender did not finish making ${path}, and has left it because it holds ${work}. It may lack files. Open it from New Worktree to use it or to remove it.`,
  setAside: (branch: string, work: string) =>
    `The unfinished worktree ${branch} held ${work}, so Tender has kept it in Removed Worktrees.`,
  notUndone: (repository: string, cause: string) =>
    `Tender could not clear up an unfinished worktree of ${repository}, and will try again at its next start. ${cause}`,
  openedLate: (branch: string) =>
    `The worktree ${branch} was made just before Tender last ended. It is open now, but no set-up or agent was started in it.`,
  unusedSetUp: (key: string, why: string) =>
    `The set-up command for "${key}" in your settings is never used: ${why}. Correct or remove that key of setUp.`,
}

export const UNUSED_SET_UP = {
  relative: 'that is not a full path',
  missing: 'there is no such folder',
  notTop: "that folder is not the top of a repository's main worktree",
}

export const MAKING_WAITS = {
  turn: 'Waiting for another worktree of this repository to be made or restored.',
  checkout: (branch: string) => `Waiting for git to check out ${branch}.`,
  hook: (branch: string, hook: string) => `Waiting for git to check out ${branch}, and for the hook ${hook}.`,
  submodules: (branch: string) => `Waiting for git to check out the submodules of ${branch}.`,
  copy: (branch: string) => `Waiting for the files that .worktreeinclude names to be copied to ${branch}.`,
}

export function behindText({ base, upstream, commits, ahead }: NonNullable<StartingPoint['behind']>): string {
  const own = ahead > 0 ? `, and has ${counted(ahead, 'commit')} that ${upstream} lacks` : ''
  return `As of your last fetch, ${base} is ${counted(commits, 'commit')} behind ${upstream}${own}.`
}

export const NEW_COMMITS = 'another commit than the one it was made at'

export function newFilesText(names: string[]): string {
  const more = names.length > NAMED_FILES ? ` and ${names.length - NAMED_FILES} more` : ''
  return `files that may be your work (${names.slice(0, NAMED_FILES).join(', ')}${more})`
}
