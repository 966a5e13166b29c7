// A worktree's state: that of its commits, and then what its uncommitted work makes of it.
import type { ChangedFile } from '../../../shared/changes.ts'
import type { MergeState } from '../../../shared/merging.ts'
import { MERGE_ERRORS } from '../../../shared/words/merging.ts'
import type { Checkout, TreeChanges } from '../changes/read-changes.ts'
import { trackedChanges } from '../changes/tracked-changes.ts'
import { runOnPaths, SUBMODULE_MODE } from '../git/git.ts'
import { foldersAbove, parentOf } from '../worktrees/files.ts'
import { branchState, conflictVerdict, distinct, UNMERGED, unknownVerdict, type Verdict } from './branch-state.ts'
import { changesBetween, type FileChange, NO_FILE } from './merge-target.ts'
import { draftCommit, pathsBetween, type TrialSource, withTrial } from './merge-tree.ts'

/** For each checkout, the last answer to each question, and the commits or the revision that it was for. */
const answers = new WeakMap<Checkout, Map<string, { key: string; answer: unknown }>>()

/** Never rejects. While no commit has moved, it seldom runs git. */
export async function worktreeState(checkout: Checkout, look: TreeChanges): Promise<MergeState> {
  const { top, commonFolder, compared } = checkout
  const { git, branch, head, tips, against, files } = look
  const source = { git, top, commonFolder }
  const unknown = (error: unknown): MergeState => ({ ahead: null, behind: null, ...unknownVerdict(error) })
  if (head === null || tips.length === 0) return unknown(new Error(MERGE_ERRORS.noBase))
  const commits = JSON.stringify([branch, head, tips])
  const committed = await remembered(checkout, 'commits', commits, () =>
    branchState(source, { branch, head }, tips),
  ).catch(unknown)
  const { state, ahead, behind } = committed
  if (ahead === null) return committed

  const judge = async (): Promise<Verdict> => {
    const isSettled = state === 'empty' || state === 'merged'
    if (!look.hasUntracked) {
      const own = against === head ? [] : await changesBetween(git, top, against, head)
      if (showsOnly(look, own)) return committed
      // Only a second pass over the working tree can tell whether those files were edited, or only touched.
      if (isSettled && own.length > 0 && (await trackedChanges(git, top, head, compared)).files.length === 0)
        return committed
    }
    const ofBase = () => Promise.all(distinct(tips).map(({ commit }) => pathsBetween(git, top, against, commit)))
    const shared = behind === 0 ? [] : overlapping(files, (await remembered(checkout, 'paths', commits, ofBase)).flat())
    if (shared.length === 0) return isSettled ? UNMERGED : committed
    return uncommittedVerdict(source, look, head, shared)
  }
  const verdict = await remembered(checkout, 'files', commits + look.revision + look.hasUntracked, judge).catch(
    unknownVerdict,
  )
  return { ...verdict, ahead, behind }
}

/** Whether a look has found these committed changes, and no other. False if git has not read one of the files. */
function showsOnly({ files, entries }: TreeChanges, committed: FileChange[]): boolean {
  const byPath = new Map(committed.map((change) => [change.path, change]))
  const isDeleted = (path: string): boolean => byPath.get(path)?.modes[1] === NO_FILE
  const isCommitted = ({ path, from }: ChangedFile): boolean => {
    const [now, then] = [entries.get(path), byPath.get(path)]
    if (!now || !then || now.modes[1] === SUBMODULE_MODE) return false
    return now.blobs[1] === then.blobs[1] && now.modes[1] === then.modes[1] && (from === null || isDeleted(from))
  }
  return (
    files.flatMap(({ path, from }) => [path, from ?? []].flat()).length === committed.length && files.every(isCommitted)
  )
}

/** An unknown state is asked for again, since its cause may pass. */
async function remembered<T>(checkout: Checkout, question: string, key: string, ask: () => Promise<T>): Promise<T> {
  const known = answers.get(checkout) ?? new Map<string, { key: string; answer: unknown }>()
  answers.set(checkout, known)
  const last = known.get(question)
  if (last?.key === key) return last.answer as T
  const answer = await ask()
  if (!(answer instanceof Object && 'cause' in answer)) known.set(question, { key, answer })
  return answer
}

/** The files that may conflict with a change to these paths. A new file does if the base has moved its folder. */
function overlapping(files: ChangedFile[], ofBase: string[]): ChangedFile[] {
  const [paths, folders] = [new Set(ofBase), foldersAbove(ofBase)]
  folders.delete('.')
  return files.filter(
    ({ path, from, status }) =>
      folders.has(path) ||
      [path, from ?? path, ...foldersAbove([path])].some((one) => paths.has(one)) ||
      (status !== 'modified' && folders.has(parentOf(path))),
  )
}

/** Tries the merge with the files as they are now. */
function uncommittedVerdict(
  source: TrialSource,
  { against, tips, files }: TreeChanges,
  head: string,
  shared: ChangedFile[],
): Promise<Verdict> {
  const { top } = source
  const isShared = new Set(shared)
  // A file with no count may be huge, so it is read only if it can conflict.
  const present = files.filter((file) => file.status !== 'deleted' && (file.lines || isShared.has(file)))
  const gone = files.flatMap(({ path, from, status }) => (status === 'deleted' ? path : (from ?? [])))
  return withTrial(source, async (trial) => {
    const git = trial.git.with({ options: ['-c', 'core.safecrlf=false', '-c', 'core.sparseCheckout=false'] })
    await git.run(top, ['read-tree', against])
    await runOnPaths(git, top, ['update-index', '--force-remove'], gone)
    const paths = present.map(({ path }) => path).filter((path) => !path.endsWith('/'))
    await runOnPaths(git, top, ['update-index', '--add', '--remove', '--replace'], paths)
    const draft = await draftCommit(git, top, await git.run(top, ['write-tree', '--missing-ok']), head)
    for (const tip of distinct(tips)) {
      const merged = await trial.merge(tip.commit, draft)
      if (merged.conflicts) return conflictVerdict(trial, tip, merged)
    }
    return UNMERGED
  })
}
