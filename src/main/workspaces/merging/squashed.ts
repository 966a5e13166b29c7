// Finds a branch that reached its base as other commits: squashed, or rebased. The proof is a commit of the base that
// merging the branch into would not change.
import { fieldsOf, type Git } from '../git/git.ts'
import { draftCommit, type MergedTree, pathsBetween, type Trial } from './merge-tree.ts'

/** So many commits of the base are tried, the likeliest first, and so many of the branch's, the latest first. */
const MOST_TRIED = 12

/** Half of what a command line holds on Windows. */
const PATH_CHARACTERS = 16_000

const COUNTS = ['-z', '--numstat', '--no-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none']

interface Candidate {
  commit: string
  tree: string
  /** A rebase keeps it. */
  authorTime: string
  /** By the subject that git and the forges give one. */
  isRevert: boolean
  /** For each file, its added and removed lines and its path. */
  counts: string[]
}

/** Files, by what becomes of the branch's changes since it was squashed. */
interface Leftovers {
  /** The merge keeps what the branch has taken back. To git the branch never had that, so no merge takes it out. */
  kept: string[]
  /** The base has edited those lines or the next ones, so there is no telling. */
  unclear: string[]
}

/** `merged` is the merge of `head` into `tip`. */
export async function isSquashedInto(
  trial: Trial,
  cwd: string,
  tip: string,
  head: string,
  merged: MergedTree,
): Promise<boolean> {
  const { git } = trial
  if (!(await hasProof(trial, cwd, tip, head, merged))) return false
  const { kept, unclear } = await leftoversIn(trial, cwd, tip, head, merged.tree)
  if (kept.length > 0) return false
  if (unclear.length === 0) return true

  // The latest proof from before the base's edits tells.
  const own = await countsOf(git, cwd, tip, head)
  const candidates = await candidatesFor(git, cwd, tip, head, [...own.map(pathOf), ...unclear])
  const likeliest = await likeliestOf(git, cwd, tip, head, own, candidates)
  for (const one of candidates.filter((one) => likeliest.includes(one)).reverse()) {
    if (!(await isProof(trial, one, head))) continue
    const earlier = await leftoversIn(trial, cwd, one.commit, head, one.tree)
    if (earlier.kept.length > 0) return false
    if (earlier.unclear.length === 0) return true
  }
  return false
}

/** `tree` is the trial's merge of `head` into `tip`. */
export async function leftoversIn(
  trial: Trial,
  cwd: string,
  tip: string,
  head: string,
  tree: string,
): Promise<Leftovers> {
  const { git } = trial
  // A commit from before the base was last merged in would be a second merge base, and the two can disagree.
  const shared = await git.run(cwd, ['merge-base', tip, head])
  const since = ['--ancestry-path', head, '--not', shared, tip, '--']
  const earlier = await git.run(cwd, ['rev-list', '--first-parent', '--skip=1', `--max-count=${MOST_TRIED}`, ...since])
  const [kept, unclear] = [new Set<string>(), new Set<string>()]
  for (const commit of earlier.split('\n').filter(Boolean)) {
    // With that commit as a parent, only what the branch has done since is merged.
    const again = await trial.merge(await draftCommit(git, cwd, tree, tip, commit), head)
    if (!again.conflicts && again.tree === tree) continue
    if (!(await hasProof(trial, cwd, tip, commit, await trial.merge(tip, commit)))) continue
    for (const path of again.conflicts ?? []) unclear.add(path)
    for (const path of await pathsBetween(git, cwd, tree, again.tree))
      if (!again.conflicts?.includes(path)) kept.add(path)
  }
  return { kept: [...kept].sort(), unclear: [...unclear] }
}

async function hasProof(trial: Trial, cwd: string, tip: string, head: string, merged: MergedTree): Promise<boolean> {
  const { git } = trial
  const own = await countsOf(git, cwd, tip, head)
  if (own.length === 0) {
    // Either its work was taken back, or the base has been merged into it since. Its last own commit tells which.
    const last = await git.run(cwd, ['rev-list', '-1', '--first-parent', '--no-merges', head, '--not', tip, '--'])
    return last !== '' && last !== head && hasProof(trial, cwd, tip, last, await trial.merge(tip, last))
  }
  const candidates = await candidatesFor(git, cwd, tip, head, own.map(pathOf))
  if (candidates.length === 0) return false
  if (!merged.conflicts) {
    if (merged.tree === (await git.run(cwd, ['rev-parse', `${tip}^{tree}`]))) return true
    // The base lacks the work again, and a merge would bring it back.
    const counts = new Set(own)
    const undoesOwn = (count: string): boolean => counts.has(count.replace(/^(\S+)\t(\S+)/, '$2\t$1'))
    if (candidates.some((one) => one.isRevert && one.counts.some(undoesOwn))) return false
  }

  // The base has changed those lines again, so the proof lies further back.
  for (const one of await likeliestOf(git, cwd, tip, head, own, candidates))
    if (await isProof(trial, one, head)) return true
  return false
}

async function isProof(trial: Trial, { commit, tree }: Candidate, head: string): Promise<boolean> {
  const merged = await trial.merge(commit, head)
  return !merged.conflicts && merged.tree === tree
}

async function countsOf(git: Git, cwd: string, tip: string, head: string): Promise<string[]> {
  return fieldsOf(await git.run(cwd, ['diff', ...COUNTS, '--no-relative', `${tip}...${head}`, '--']))
}

async function likeliestOf(
  git: Git,
  cwd: string,
  tip: string,
  head: string,
  own: string[],
  candidates: Candidate[],
): Promise<Candidate[]> {
  const counts = new Set(own)
  const authorTime = await git.run(cwd, ['log', '-1', '--no-merges', '--format=%at', head, '--'])
  const likeness = (one: Candidate): number =>
    Number(one.authorTime === authorTime) + one.counts.filter((count) => counts.has(count)).length / counts.size
  const likeliest = candidates.filter(({ commit }) => commit !== tip).sort((a, b) => likeness(b) - likeness(a))
  return likeliest.slice(0, MOST_TRIED)
}

/** The base's commits that change a file of the branch's, from the one by which all of those have been changed. */
async function candidatesFor(git: Git, cwd: string, tip: string, head: string, own: string[]): Promise<Candidate[]> {
  let length = 0
  // Some of the paths do as well as all. One that is not UTF-8 cannot be named.
  const paths = own.filter((path) => !path.includes('\ufffd') && (length += path.length + 3) < PATH_CHARACTERS)
  const log = ['log', ...COUNTS, '--format=%H %T %at %f', '--topo-order', '--reverse', '--full-history', '--no-merges']
  const options = ['--literal-pathspecs', '-c', 'log.follow=false']
  const commits: Candidate[] = []
  for (const field of fieldsOf(await git.run(cwd, [...log, `${head}..${tip}`, '--', ...paths], { options }))) {
    const [commit = '', tree = '', authorTime = '', subject = ''] = field.split(' ')
    if (field.includes('\t')) commits.at(-1)?.counts.push(field.trimStart())
    else commits.push({ commit, tree, authorTime, isRevert: /^revert\b/i.test(subject), counts: [] })
  }
  const untouched = new Set(paths)
  return commits.filter(({ counts }) => {
    for (const count of counts) untouched.delete(pathOf(count))
    return untouched.size === 0
  })
}

function pathOf(count: string): string {
  return count.replace(/^\S+\t\S+\t/, '')
}
