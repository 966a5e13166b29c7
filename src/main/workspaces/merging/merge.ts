// Commits a worktree's work, and merges it into its base, all or nothing. Git's own `commit` and `merge` do the work, so
// the user's hooks, signing and options apply as at a prompt.
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { messageOf } from '../../../shared/errors.ts'
import type { MergeOutcome } from '../../../shared/merging.ts'
import { pathList } from '../../../shared/removal.ts'
import { MERGE_ERRORS, MERGE_WAITS, MERGE_WARNINGS } from '../../../shared/words/merging.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { type Git, GitError } from '../git/git.ts'
import { admitTo } from '../seal.ts'
import { copyFiles, copyIndex } from '../worktrees/files.ts'
import { repositoryQueues } from '../worktrees/repository-queues.ts'
import { locateRepository } from '../worktrees/repository.ts'
import { type MergePlan, planMerge } from './merge-plan.ts'
import { type Destination, type Target, targetOf } from './merge-target.ts'
import { draftCommit } from './merge-tree.ts'
import { filesAmong } from './restore-files.ts'
import { pathsOf, requireUnlocked, stage, type Work, workIn } from './uncommitted.ts'
import {
  commitMadeOn,
  foldersOf,
  settleMerge,
  type UnfinishedMerge,
  unfinishedMerges,
  updateIndex,
} from './unfinished-merge.ts'

/** The reflog says whether a merge is whole. Git's upkeep would detach, and stay behind in the folder. */
const OPTIONS = ['core.logAllRefUpdates=true', 'gc.auto=0', 'maintenance.auto=false'].flatMap((one) => ['-c', one])

/** Whatever the config says, git is to put nothing aside, and to overwrite nothing. */
const MERGE = ['merge', '--quiet', '--no-edit', '--no-autostash', '--no-overwrite-ignore']

/** Git says these of a merge that is left for the user to commit, which Tender's never is. */
const MISLEADING = /^(Automatic merge went well; stopped|Not committing merge; use 'git commit') .*\n/gm

const queues = repositoryQueues()

/** Resolves once every merge of this process is whole or undone. */
export const untilMergesSettled = queues.drained

export interface MergeRequest {
  workspace: Pick<Workspace, 'hostId' | 'path'>
  /** Null only commits. */
  destination: Destination | null
  message: string
  squash: boolean
  /** That of the preview which the user has agreed to. Without it, the work that is there at the call is taken. */
  consent?: string
  /** Is asked last before anything changes, and gives the reason not to go on, if there is one. */
  refusal?(work: Work, target: Target | null): Promise<MergeOutcome | null>
  signal?: AbortSignal
  onWait?(text: string): void
  /** Gets what git and its hooks print. */
  onOutput?(text: string): void
  /** Is told of what could not be undone. */
  warn?(text: string): void
}

interface Steps {
  run: Run
  git: Git
  /** Runs the user's hooks, and shows what they print. */
  asUser: Git
  request: MergeRequest
  work: Work
  record: UnfinishedMerge
}

export function consentTo({ stamp }: Work, target: Target | null): string {
  return `${stamp} ${target?.branch ?? ''}`
}

/** Rejects for a failure or a cancel, after which all is as it was. */
export async function commitAndMerge(run: Run, anyGit: Git, request: MergeRequest): Promise<MergeOutcome> {
  const { workspace, destination, signal, onWait, onOutput, warn = run.log } = request
  const { host } = anyGit
  const git = anyGit.with({ signal, unrecorded: true })
  const { repository } = await locateRepository(git, workspace.path)
  const inTurn = queues.of(host.id, repository)
  if (inTurn.activeCount > 0) onWait?.(MERGE_WAITS.turn)
  return inTurn(async () => {
    signal?.throwIfAborted()
    await settleLeft(run, anyGit, repository, warn)
    const work = await workIn(git, workspace.path)
    const target = destination && (await targetOf(git, work, destination))
    const { top, gitFolder, branch } = work
    if ((request.consent ?? consentTo(work, target)) !== consentTo(work, target)) return { kind: 'changed' }
    if (work.entries.length > 0 && request.message.trim() === '')
      return { kind: 'needs-message', files: pathList(pathsOf(work)) }

    const into = target?.branch ?? null
    const where = { hostId: host.id, repository, gitFolder: work.commonFolder, worktree: { top, gitFolder } }
    const record: UnfinishedMerge = { id: randomId(), owner: run.children.self, ...where, branch, into, base: null }
    const onRecord = { workspace: workspace.path, admit: admitTo(run, workspace), unrecorded: false }
    let printed = ''
    const show = (text: string): void => {
      const shown = text.replace(MISLEADING, '')
      if (shown !== '' || printed !== '') printed = text
      if (shown !== '') onOutput?.(shown)
    }
    const onStderr = onOutput && show
    const asUser = git.with({ ...onRecord, runsPrograms: true, options: OPTIONS, onStderr })
    await unfinishedMerges.save(run, record)
    const ended = await takeSteps({ run, git, asUser, request, work, record }, target).then(
      (outcome) => ({ outcome, error: null }),
      (error: unknown) => ({ outcome: null, error }),
    )
    const { commit, warnings } = await settle(run, anyGit, record, true)
    for (const warning of warnings) warn(warning)
    if (commit !== null) return { kind: 'done', branch, base: into, commit, remarks: warnings }
    if (ended.outcome && warnings.length === 0) return ended.outcome
    const cause = signal?.aborted || run.children.closed ? MERGE_ERRORS.cancelled : causeOf(ended.error, printed)
    throw new Error(warnings.length > 0 ? [cause, ...warnings].join('\n') : MERGE_ERRORS.undone(cause), {
      cause: ended.error,
    })
  })
}

/** Undoes or finishes all that killed Tenders had under way. */
export async function settleMerges(
  run: Run,
  gitOf: (hostId: string) => Promise<Git>,
  warn: (text: string) => void = run.log,
): Promise<void> {
  const inTurn = ({ hostId, repository }: UnfinishedMerge): Promise<void> =>
    queues.of(hostId, repository)(async () => settleLeft(run, await gitOf(hostId), repository, warn))
  await Promise.all((await unfinishedMerges.all(run)).map(inTurn))
}

/** Gives the reason if it has stopped short, and null after the last step. */
async function takeSteps(steps: Steps, target: Target | null): Promise<MergeOutcome | null> {
  const { git, asUser, request, work, record } = steps
  const { host } = git
  const { top, branch, head } = work
  const { own, message, stagedIndex, worktreeIndex } = foldersOf(host, record)
  await mkdir(host.outsidePath(own))

  // The work is staged in a copy of the index, so that nothing which is staged meanwhile is committed with it.
  const inCopy = asUser.with({ env: { GIT_INDEX_FILE: stagedIndex } })
  let merged = head
  if (work.entries.length > 0) {
    await requireUnlocked(host, work.gitFolder)
    for (const copy of [worktreeIndex, stagedIndex]) await copyIndex(host, work.gitFolder, copy)
    const tree = await stage(inCopy, work)
    if (tree !== (await git.run(top, ['rev-parse', `${head}^{tree}`]))) merged = await draftCommit(git, top, tree, head)
  }
  if (!target && merged === head) return { kind: 'nothing-to-do', branch, base: null, isMerged: false }
  let plan = target && (await planMerge(git, work, target, merged, request.squash))
  if (plan && plan.kind !== 'plan') return plan
  if ((await workIn(git, request.workspace.path)).stamp !== work.stamp) return { kind: 'changed' }
  const refusal = await request.refusal?.(work, target)
  if (refusal) return refusal

  if (merged !== head) {
    request.onWait?.(MERGE_WAITS.commit(branch))
    await writeFile(host.outsidePath(message), request.message)
    await inCopy.run(top, ['commit', '--quiet', '--file', message], { env: reflogAction('commit', record) })
    await updateIndex(git.with({ signal: undefined }), top)
    await rm(host.outsidePath(stagedIndex))
    // The hooks may have changed the work, and have given the user time to change the base's folder.
    plan = target && (await planMerge(git, work, target, await git.run(top, ['rev-parse', 'HEAD']), request.squash))
    if (plan && plan.kind !== 'plan') return plan
  }
  if (target && plan) await merge(steps, target, plan)
  return null
}

async function merge(steps: Steps, { branch: base, checkout }: Target, plan: MergePlan): Promise<void> {
  const { run, git, request, work, record } = steps
  const { host } = git
  const { commit, merged, tree, paths, edited } = plan
  const folders = foldersOf(host, record)
  let asUser = steps.asUser.with({ env: reflogAction(`merge ${work.branch}`, record) })
  request.onWait?.(MERGE_WAITS.merge(base))
  if (checkout) {
    await copyFiles(
      host,
      checkout.top,
      folders.baseFiles,
      await filesAmong(host, checkout.top, [...new Set([...paths, ...edited])]),
    )
    await copyIndex(host, checkout.gitFolder, folders.baseIndex)
    record.base = { top: checkout.top, gitFolder: checkout.gitFolder, commit, merged, tree, edited }
    await unfinishedMerges.save(run, record)
  } else if (plan.isFastForward) {
    // Unlike `update-ref`, this refuses a branch that is being rebased or bisected.
    const only = ['--quiet', '--no-tags', '--no-prune', '--no-write-fetch-head', '--no-recurse-submodules']
    return void (await asUser.run(work.top, ['fetch', ...only, '.', `${merged}:refs/heads/${base}`], {
      options: ['-c', 'protocol.file.allow=always'],
    }))
  } else {
    // A relative `core.hooksPath` may name a folder that is not committed, as husky's is.
    const hooks = host.path.resolve(work.top, await asUser.run(work.top, ['rev-parse', '--git-path', 'hooks']))
    await asUser.run(work.top, ['worktree', 'add', '--quiet', '--', folders.checkout.top, base], {
      options: ['-c', 'core.hooksPath=/dev/null'],
    })
    asUser = asUser.with({ options: ['-c', `core.hooksPath=${hooks}`] })
  }

  const { top } = checkout ?? folders.checkout
  await writeFile(host.outsidePath(folders.message), await mergeMessage(steps, base, plan))
  if ((await git.run(top, ['rev-parse', 'HEAD'])) !== commit) throw new Error(MERGE_ERRORS.baseMoved(base))
  if (!request.squash)
    return void (await asUser.run(top, [...MERGE, '--no-squash', '--commit', '--file', folders.message, merged]))
  await asUser.run(top, [...MERGE, '--squash', '--ff', '--no-commit', merged])
  await asUser.run(top, ['commit', '--quiet', '--file', folders.message])
}

/** The user's message, unless the commit of the work has it and stays in the history. */
async function mergeMessage(
  { git, request, work }: Steps,
  base: string,
  { commit, merged }: MergePlan,
): Promise<string> {
  const { message, squash } = request
  if (message.trim() !== '' && (squash || merged === work.head)) return message
  if (squash) return git.run(work.top, ['log', '--reverse', '--no-merges', '--format=%B', `${commit}..${merged}`, '--'])
  return `Merge branch '${work.branch}'${/^(main|master)$/.test(base) ? '' : ` into ${base}`}`
}

/** `printed` is the last that the user has been shown of git's output, which is not repeated. */
function causeOf(error: unknown, printed: string): string {
  if (error instanceof GitError && printed !== '' && error.stderr.endsWith(printed.slice(-1000)))
    return MERGE_ERRORS.refused
  return error === null ? MERGE_ERRORS.notMade : messageOf(error)
}

function reflogAction(action: string, { id }: UnfinishedMerge): { GIT_REFLOG_ACTION: string } {
  return { GIT_REFLOG_ACTION: `${action} (Tender ${id})` }
}

async function settleLeft(run: Run, git: Git, repository: string, warn: (text: string) => void): Promise<void> {
  for await (const record of unfinishedMerges.leftIn(run, git.host, repository)) {
    const { commit, warnings } = await settle(run, git, record, false)
    if (commit === null && warnings.length === 0) warn(MERGE_WARNINGS.undoneLate(record.branch))
    for (const warning of warnings) warn(warning)
  }
}

/** Never rejects. After a failure the record stays, for another try. */
async function settle(
  run: Run,
  anyGit: Git,
  record: UnfinishedMerge,
  isAtOnce: boolean,
): ReturnType<typeof settleMerge> {
  const git = anyGit.with({ unrecorded: true })
  try {
    const settled = await settleMerge(git, record, isAtOnce)
    await unfinishedMerges.forget(run, record)
    return settled
  } catch (error) {
    const commit = await commitMadeOn(git, record, record.into ?? record.branch).catch(() => null)
    return {
      commit,
      warnings: [MERGE_WARNINGS.notSettled(git.host.outsidePath(record.worktree.top), messageOf(error))],
    }
  }
}
