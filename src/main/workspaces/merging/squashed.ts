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

/** `merged` is the merge of `head` into `tip`. */
export async function isSquashedInto(
  trial: Trial,
  cwd: string,
  tip: string,
  head: string,
  merged: MergedTree,
): Promise<boolean> {
  const proof = await proofOf(trial, cwd, tip, head, merged)
  if (proof === null) return false
  if ((await leftoversIn(trial, cwd, tip, head, merged.tree)).length === 0) return true
  if (proof === tip) return false
  // The base's later edits can look like leftovers, but the proof is from before those.
  return (await leftoversIn(trial, cwd, proof, head, (await trial.merge(proof, head)).tree)).length === 0
}

/**
 * The files in which `tree`, the merge of `head` into `tip`, keeps what the branch has taken back since it was squashed.
 * To git the branch never had that, so no merge takes it out.
 */
export async function leftoversIn(
  trial: Trial,
  cwd: string,
  tip: string,
  head: string,
  tree: string,
): Promise<string[]> {
  const { git } = trial
  const earlier = ['rev-list', '--first-parent', '--skip=1', `--max-count=${MOST_TRIED}`, head, '--not', tip, '--']
  const found = new Set<string>()
  for (const commit of (await git.run(cwd, earlier)).split('\n').filter(Boolean)) {
    // With that commit as a parent, only what the branch has done since is merged.
    const again = await trial.merge(await draftCommit(git, cwd, tree, tip, commit), head)
    if (!again.conflicts && again.tree === tree) continue
    if ((await proofOf(trial, cwd, tip, commit, await trial.merge(tip, commit))) === null) continue
    for (const path of [...(again.conflicts ?? []), ...(await pathsBetween(git, cwd, tree, again.tree))])
      found.add(path)
  }
  return [...found].sort()
}

async function proofOf(
  trial: Trial,
  cwd: string,
  tip: string,
  head: string,
  merged: MergedTree,
): Promise<string | null> {
  const { git } = trial
  const own = fieldsOf(await git.run(cwd, ['diff', ...COUNTS, '--no-relative', `${tip}...${head}`, '--']))
  if (own.length === 0) {
    // Either its work was taken back, or the base has been merged into it since. Its last own commit tells which.
    const last = await git.run(cwd, ['rev-list', '-1', '--first-parent', '--no-merges', head, '--not', tip, '--'])
    return last === '' || last === head ? null : proofOf(trial, cwd, tip, last, await trial.merge(tip, last))
  }
  const candidates = await candidatesFor(git, cwd, tip, head, own)
  if (candidates.length === 0) return null
  const counts = new Set(own)
  if (!merged.conflicts) {
    if (merged.tree === (await git.run(cwd, ['rev-parse', `${tip}^{tree}`]))) return tip
    // The base lacks the work again, and a merge would bring it back.
    const undoesOwn = (count: string): boolean => counts.has(count.replace(/^(\S+)\t(\S+)/, '$2\t$1'))
    if (candidates.some((one) => one.isRevert && one.counts.some(undoesOwn))) return null
  }

  // The base has changed those lines again, so the proof lies further back.
  const authorTime = await git.run(cwd, ['log', '-1', '--no-merges', '--format=%at', head, '--'])
  const likeness = (one: Candidate): number =>
    Number(one.authorTime === authorTime) + one.counts.filter((count) => counts.has(count)).length / counts.size
  const likeliest = candidates.filter(({ commit }) => commit !== tip).sort((a, b) => likeness(b) - likeness(a))
  for (const { commit, tree } of likeliest.slice(0, MOST_TRIED)) {
    const earlier = await trial.merge(commit, head)
    if (!earlier.conflicts && earlier.tree === tree) return commit
  }
  return null
}

/** The base's commits that change a file of the branch's, from the one by which all of those have been changed. */
async function candidatesFor(git: Git, cwd: string, tip: string, head: string, own: string[]): Promise<Candidate[]> {
  let length = 0
  // Some of the paths do as well as all. One that is not UTF-8 cannot be named.
  const paths = own
    .map(pathOf)
    .filter((path) => !path.includes('\ufffd') && (length += path.length + 3) < PATH_CHARACTERS)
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
