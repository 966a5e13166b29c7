import type { Input } from '../../../shared/calls/contract.ts'
import type { worktreeCalls } from '../../../shared/calls/worktree-calls.ts'
import { isClearable } from '../../../shared/removal.ts'
import { GIT_ERRORS } from '../../../shared/words/removal.ts'
import { worktreesOf } from '../../workspaces/git/git.ts'
import { pushCommand } from '../../workspaces/merging/push.ts'
import { inRepository, locateRepository } from '../../workspaces/worktrees/repository.ts'
import { startingPointOf } from '../../workspaces/worktrees/starting-point.ts'
import type { CallContext, Handlers } from '../calls.ts'
import { CancellableCalls } from '../cancellable-calls.ts'
import type { Services } from '../services.ts'
import { choicesAt, createWorktrees, type WorkspaceFolder } from '../worktrees/creation.ts'
import { listWorktrees, mergedWorktrees } from '../worktrees/listing.ts'
import { merge, previewMerge, worktreeOn } from '../worktrees/merges.ts'
import { type ProgressReporter, progressReporter } from '../worktrees/progress.ts'
import { questionAbout, remove } from '../worktrees/removals.ts'
import { contentsOfRemoved, deleteRemoved, latestRemoved, removedWithSizes, restore } from '../worktrees/removed.ts'

type Where = Input<'worktree.list'>['where']

export function worktreeHandlers(services: Services): Handlers<keyof typeof worktreeCalls> {
  const { run, workbench } = services
  const underWay = new CancellableCalls()
  const folderAt = async (where: Where): Promise<WorkspaceFolder> => {
    if ('workspaceId' in where) return workbench.workspace(where.workspaceId)
    const { host, path } = run.hosts.locate(where.folder)
    return { hostId: host.id, path: await host.realPath(path) }
  }
  const repositoryAt = async (where: Where): Promise<{ hostId: string; repository: string }> => {
    const { hostId, path } = await folderAt(where)
    return { hostId, repository: (await locateRepository(await services.git(hostId), path)).repository }
  }

  /** Runs work that `worktree.cancel` can abort, and tells the caller what the work waits for and prints. */
  const followed = <T>(
    requestId: string | undefined,
    { signal, connection }: CallContext,
    work: (follower: Omit<ProgressReporter, 'end'> & { signal: AbortSignal }) => Promise<T>,
  ): Promise<T> => {
    const { end, ...listeners } = progressReporter((progress) => {
      if (requestId) connection.emit('worktree-progress', { requestId, ...progress })
    })
    return underWay.run(requestId, signal, (either) => work({ ...listeners, signal: either })).finally(end)
  }

  return {
    'worktree.choices': async ({ where }) => choicesAt(services, await folderAt(where)),
    async 'worktree.starting-point'({ where, from, branch }) {
      const { hostId, path } = await folderAt(where)
      const git = (await services.git(hostId)).with({ unrecorded: true })
      return startingPointOf(git, path, from?.trim() || 'HEAD', branch)
    },
    'worktree.new': ({ where, requestId, ...request }, context) =>
      followed(requestId, context, async (follower) =>
        createWorktrees(services, await folderAt(where), request, follower),
      ),
    'worktree.cancel': ({ requestId }) => underWay.cancel(requestId),
    'worktree.list': async ({ where }) => listWorktrees(services, await folderAt(where)),
    'worktree.merged': async ({ where }) => mergedWorktrees(services, await folderAt(where)),
    async 'worktree.remove'({ where, branch: typed, discard, onlyMerged, deleteBranch, caller }) {
      const branch = typed.normalize()
      const { hostId, repository } = await repositoryAt(where)
      const git = await inRepository(await services.git(hostId), repository)
      const listed = (await worktreesOf(git, repository)).find((one) => one.branch === branch)
      const workspace = workbench.arrangement.workspaces.find(
        ({ hostId: its, path, worktree }) =>
          its === hostId &&
          (listed ? path === listed.path : worktree?.repository === repository && worktree.branch === branch),
      )
      if (!workspace?.worktree)
        throw new Error(listed ? GIT_ERRORS.notMadeHere(listed.path) : GIT_ERRORS.noWorktree(branch))
      const question = discard || onlyMerged ? await questionAbout(services, workspace, branch) : null
      if (onlyMerged && question?.preview && !isClearable(question.preview))
        return { kind: 'refused', reasons: [{ kind: 'changes', preview: question.preview, isNewer: true }] }
      const agreed = (discard && question?.atStake.map(({ id }) => id)) || []
      return remove(services, workspace, { consent: question?.preview?.consent, agreed, branch, deleteBranch, caller })
    },
    'worktree.ask-to-merge': ({ workspaceId, merges }) =>
      previewMerge(services, workbench.workspace(workspaceId), merges),
    'worktree.merge': ({ workspaceId, how, requestId, ...choices }, context) =>
      followed(requestId, context, async (follower) => {
        const workspace = workbench.workspace(workspaceId)
        const destination = how === 'commit' ? null : { base: workspace.worktree?.base, mayFallBack: true }
        return merge(services, { ...choices, ...follower, workspace, destination, squash: how === 'squash' })
      }),
    'worktree.merge-branch': ({ where, branch, into, whileBusy, requestId, ...choices }, context) =>
      followed(requestId, context, async (follower) => {
        const { workspace, base } = await worktreeOn(services, await folderAt(where), branch.normalize())
        const destination = { base, into: into?.normalize() }
        return merge(services, { ...choices, ...follower, workspace, destination, agreed: whileBusy ? 'all' : [] })
      }),
    async 'worktree.push'({ workspaceId, branch }) {
      const { hostId, path } = workbench.workspace(workspaceId)
      const command = await pushCommand(await services.git(hostId), path, branch)
      await workbench.openPane({
        workspaceId,
        spec: { kind: 'command', command, timeLimitSeconds: null },
        name: 'Push',
        focus: true,
      })
    },
    'worktree.removed': () => removedWithSizes(services),
    'worktree.kept': (removed) => contentsOfRemoved(services, removed),
    'worktree.forget': (removed) => deleteRemoved(services, removed),
    'worktree.undo': (removed, { signal }) => restore(services, removed, { focus: true, signal }),
    'worktree.restore': ({ where, branch, requestId }, { signal }) =>
      underWay.run(requestId, signal, async (either) => {
        const latest = await latestRemoved(services, await repositoryAt(where), branch)
        return restore(services, latest, { focus: false, signal: either })
      }),
  }
}
