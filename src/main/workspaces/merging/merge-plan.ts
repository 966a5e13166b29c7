// Finds out what a merge would do, before anything is changed.
import type { MergeOutcome } from '../../../shared/merging.ts'
import { pathList } from '../../../shared/removal.ts'
import { MERGE_ERRORS } from '../../../shared/words/merging.ts'
import { branchTips, shortNameOf } from '../changes/base.ts'
import { answerOf, type Git } from '../git/git.ts'
import { withoutFilters } from '../git/without-filters.ts'
import { branchOf, tipOf } from '../worktrees/repository.ts'
import { indexOf, statusOf } from '../worktrees/status.ts'
import { branchState } from './branch-state.ts'
import { changesBetween, filesInTheWay, type Target } from './merge-target.ts'
import { mergeTree, withTrial } from './merge-tree.ts'
import { leftoversIn } from './squashed.ts'
import { requireAtRest, requireUnlocked, type Work } from './uncommitted.ts'

export interface MergePlan {
  kind: 'plan'
  /** The base's commit, the one that is merged into it, and the tree that this gives. */
  commit: string
  merged: string
  tree: string
  isFastForward: boolean
  /** The files that change, and the user's edited ones in the base's folder, which do not. */
  paths: string[]
  edited: string[]
}

/** `merged` is the worktree's commit, or one on top of it with the uncommitted work. The user's merge drivers run. */
export async function planMerge(
  git: Git,
  work: Work,
  { branch: base, checkout }: Target,
  merged: string,
  squash: boolean,
): Promise<MergePlan | MergeOutcome> {
  const { host } = git
  const { branch, head } = work
  const cwd = checkout?.top ?? work.top
  const [commit, tips] = await Promise.all([tipOf(git, cwd, base), branchTips(git, work.top, base)])
  if (commit === null || (checkout && (await branchOf(git, cwd)) !== base))
    throw new Error(MERGE_ERRORS.baseMoved(base))
  const source = { ...work, git: await withoutFilters(git, work.top) }
  if (merged === head) {
    const { state, target = base } = await branchState(source, { branch, head }, tips)
    if (state === 'merged' || state === 'empty')
      return { kind: 'nothing-to-do', branch, base: target, isMerged: state === 'merged' }
  }
  const shared = await answerOf(git, cwd, ['merge-base', commit, merged])
  if (shared === null) throw new Error(MERGE_ERRORS.noBase)
  for (const tip of squash ? tips : []) {
    const newer = await answerOf(git, cwd, ['merge-base', tip.commit, merged])
    if (newer && (await git.run(cwd, ['rev-list', '-1', newer, '--not', commit, '--'])) !== '')
      throw new Error(MERGE_ERRORS.squashOfOthers(base, shortNameOf(tip)))
  }

  const { tree, conflicts } =
    shared === commit
      ? { tree: await git.run(cwd, ['rev-parse', `${merged}^{tree}`]), conflicts: null }
      : await mergeTree(git.with({ runsPrograms: true }), cwd, commit, merged)
  if (conflicts) return { kind: 'conflicts', branch, base, files: pathList(conflicts) }
  if (shared !== commit) {
    // In `tree`, what the user's drivers have kept would look like leftovers.
    const { kept } = await withTrial(source, async (trial) =>
      leftoversIn(trial, work.top, commit, merged, (await trial.merge(commit, merged)).tree),
    )
    if (kept.length > 0) throw new Error(MERGE_ERRORS.leftovers(base, kept))
  }
  const changes = await changesBetween(git, cwd, commit, tree)
  if (squash && changes.length === 0) return { kind: 'nothing-to-do', branch, base, isMerged: false }
  const wantsCommit = /^(false|no|off|0)$/i.test((await answerOf(git, cwd, ['config', 'merge.ff'])) ?? '')
  const isFastForward = shared === commit && !squash && !wantsCommit
  const plan: MergePlan = {
    kind: 'plan',
    commit,
    merged,
    tree,
    isFastForward,
    paths: changes.map(({ path }) => path),
    edited: [],
  }
  if (!checkout) return plan

  const { top, gitFolder } = checkout
  const status = await statusOf(git, top, gitFolder, await indexOf(git, top))
  await requireAtRest(git, top, gitFolder, status)
  await requireUnlocked(host, gitFolder)
  const tracked = status.filter(({ code }) => code !== '??' && code !== '!!')
  const edited = tracked.map(({ name }) => name)
  const folder = host.outsidePath(top)
  const inTheWay = await filesInTheWay(host, top, changes, edited)
  if (inTheWay.length > 0) return { kind: 'in-the-way', folder, files: pathList(inTheWay) }
  // A new commit would take them along.
  const staged = isFastForward ? [] : tracked.filter(({ code }) => code[0] !== ' ').map(({ name }) => name)
  return staged.length > 0 ? { kind: 'staged', folder, files: pathList(staged) } : { ...plan, edited }
}
