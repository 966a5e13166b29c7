// Whether a branch's commits have reached its base, or would conflict with it. This runs nothing that the repository
// names, and stores nothing in it.
import { messageOf } from '../../../shared/errors.ts'
import type { MergeState } from '../../../shared/merging.ts'
import { MERGE_ERRORS } from '../../../shared/words/merging.ts'
import { type BaseTip, shortNameOf } from '../changes/base.ts'
import { answerOf, type Git } from '../git/git.ts'
import { mainLineOf } from '../worktrees/starting-point.ts'
import { BEGAN_EMPTY, BEGAN_IN_BASE } from '../worktrees/unfinished.ts'
import { type MergedTree, type Trial, type TrialSource, withTrial } from './merge-tree.ts'
import { isSquashedInto } from './squashed.ts'

/** So many of a reflog's latest entries are read. Their ids must fit on a command line. */
const REFLOG_ENTRIES = 300

export interface BranchTip {
  /** Null if HEAD is detached. */
  branch: string | null
  head: string
}

interface ReflogEntry {
  commit: string
  subject: string
}

export type Verdict = Omit<MergeState, 'ahead' | 'behind'>

export const UNMERGED: Verdict = { state: 'unmerged', conflicts: [] }

const EMPTY: Verdict = { state: 'empty', conflicts: [] }

/** The state of the commits alone. `tips` are the base's. */
export async function branchState(source: TrialSource, own: BranchTip, tips: BaseTip[]): Promise<MergeState> {
  const state = await stateAgainst(source, own, tips)
  if (state.state !== 'merged') return state
  const { ahead, behind } = state
  if (await outlivesWorktree(source, own)) return { ...(ahead === 0 ? EMPTY : UNMERGED), ahead, behind }
  const others = tips.filter(({ ref }) => ref.replace(/^refs\/remotes\/[^/]+\//, '') !== own.branch)
  if (others.length === tips.length) return state
  // A branch whose base is its own copy on a remote has only been pushed.
  const verdict = others.length > 0 ? await stateAgainst(source, own, others) : UNMERGED
  return { ...verdict, ahead, behind }
}

/** The main line is never done with. Nor is a branch that the base had already, until the worktree adds to it. */
async function outlivesWorktree({ git, top }: TrialSource, { branch, head }: BranchTip): Promise<boolean> {
  const [mainLine, reflog] = await Promise.all([mainLineOf(git, top), reflogOf(git, top, 'HEAD')])
  if (branch !== null && branch === mainLine) return true
  return reflog.some(({ subject }) => subject === BEGAN_IN_BASE) && !(await madeAnyOf(git, top, head, reflog))
}

async function stateAgainst(source: TrialSource, own: BranchTip, tips: BaseTip[]): Promise<MergeState> {
  const { git, top: cwd } = source
  const { head } = own
  const commits = distinct(tips).map(({ commit }) => commit)
  const [ahead = 0, behind = 0] = await aheadAndBehind(git, cwd, head, commits)
  const judge = async (): Promise<Verdict> => {
    if (ahead === 0) return containedVerdict(git, cwd, own, tips)
    // The base may have been merged back into a branch that was squashed into it.
    if (behind === 0 && !(await hasTreeOfAny(git, cwd, head, commits))) return UNMERGED
    return withTrial(source, async (trial) => {
      let verdict = UNMERGED
      for (const tip of distinct(tips)) {
        const merged = await trial.merge(tip.commit, head)
        if (await isSquashedInto(trial, cwd, tip.commit, head, merged))
          return { state: 'merged', conflicts: [], target: shortNameOf(tip) }
        if (verdict === UNMERGED && merged.conflicts) verdict = await conflictVerdict(trial, tip, merged)
      }
      return verdict
    })
  }
  return { ahead, behind, ...(await judge().catch(unknownVerdict)) }
}

async function aheadAndBehind(git: Git, cwd: string, head: string, commits: string[]): Promise<number[]> {
  const count = (...range: string[]): Promise<string> => git.run(cwd, ['rev-list', '--count', ...range, '--'])
  if (commits.length === 1) return (await count('--left-right', `${head}...${commits[0]}`)).split('\t').map(Number)
  return (await Promise.all([count(head, '--not', ...commits), count(...commits, '--not', head)])).map(Number)
}

export function distinct(tips: BaseTip[]): BaseTip[] {
  return tips.filter(({ commit }, at) => tips.findIndex((tip) => tip.commit === commit) === at)
}

export async function conflictVerdict(trial: Trial, tip: BaseTip, merged: MergedTree): Promise<Verdict> {
  const conflicts = merged.conflicts ?? []
  if (await trial.haveOwnDrivers(conflicts)) return unknownVerdict(new Error(MERGE_ERRORS.ownDriver))
  return { state: 'conflicts', conflicts, target: shortNameOf(tip) }
}

export function unknownVerdict(error: unknown): Verdict {
  return { state: 'unknown', conflicts: [], cause: messageOf(error) }
}

async function hasTreeOfAny(git: Git, cwd: string, head: string, commits: string[]): Promise<boolean> {
  const [own = '', ...trees] = (
    await git.run(cwd, ['rev-parse', ...[head, ...commits].map((id) => `${id}^{tree}`)])
  ).split('\n')
  return trees.includes(own)
}

/** The base has every commit of the branch: either they were merged, or the branch never had one of its own. */
async function containedVerdict(git: Git, cwd: string, own: BranchTip, tips: BaseTip[]): Promise<Verdict> {
  if (!(await hasOwnCommits(git, cwd, own, tips))) return EMPTY
  for (const tip of tips)
    if ((await answerOf(git, cwd, ['merge-base', '--is-ancestor', own.head, tip.commit])) !== null)
      return { state: 'merged', conflicts: [], target: shortNameOf(tip) }
  return { state: 'merged', conflicts: [] }
}

/** After a fast-forward, history looks the same as for an empty branch. Only the reflogs tell them apart. */
async function hasOwnCommits(git: Git, cwd: string, { branch, head }: BranchTip, tips: BaseTip[]): Promise<boolean> {
  const own = await reflogOf(git, cwd, branch === null ? 'HEAD' : `refs/heads/${branch}`)
  const first = own.at(-1)
  if (first?.commit === head && first.subject.endsWith(`)${BEGAN_EMPTY}`)) return false
  if (await madeAnyOf(git, cwd, head, own)) return true
  // Its commits may have been made elsewhere, and fetched.
  const ofBase = (await Promise.all(tips.map(({ ref }) => reflogOf(git, cwd, ref)))).flat()
  const arrivals = ofBase.filter(({ commit }) => commit === head)
  if (arrivals.length > 0) return arrivals.some(({ subject }) => /^merge (\S+?)[: ]/.exec(subject)?.[1] === branch)
  if (tips.some(({ commit }) => commit === head)) return false
  const commits = tips.map(({ commit }) => commit)
  const lines = (
    await git.run(cwd, ['rev-list', '--first-parent', '--parents', ...commits, '--not', head, '--'])
  ).split('\n')
  const parents = lines.map((line) => line.split(' ').slice(1))
  return parents.some((all) => all.indexOf(head) > 0) && !parents.some(([first]) => first === head)
}

/** Whether one of a reflog's entries made a commit that `head` has. */
async function madeAnyOf(git: Git, cwd: string, head: string, reflog: ReflogEntry[]): Promise<boolean> {
  const made = reflog
    .filter(({ commit, subject }) => {
      const onto = /\(finish\): .* onto (\w+)$/.exec(subject)?.[1]
      return onto ? onto !== commit : /^(commit|cherry-pick|revert|am)\b(?!: fast-forward$)/.test(subject)
    })
    .map(({ commit }) => commit)
  if (made.length === 0) return false
  const dropped = new Set((await git.run(cwd, ['rev-list', ...made, '--not', head, '--'])).split('\n'))
  return made.some((commit) => !dropped.has(commit))
}

async function reflogOf(git: Git, cwd: string, ref: string): Promise<ReflogEntry[]> {
  const args = [
    'log',
    '--walk-reflogs',
    `--max-count=${REFLOG_ENTRIES}`,
    '--format=%H %gs',
    '--end-of-options',
    ref,
    '--',
  ]
  const entries = ((await answerOf(git, cwd, args)) ?? '').matchAll(/^(\w+) (.*)$/gm)
  return [...entries].map(([, commit = '', subject = '']) => ({ commit, subject }))
}
