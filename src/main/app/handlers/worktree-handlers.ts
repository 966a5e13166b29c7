import type { Input } from '../../../shared/calls/contract.ts'
import type { worktreeCalls } from '../../../shared/calls/worktree-calls.ts'
import { GIT_ERRORS, RESTORE_WORDS } from '../../../shared/words/removal.ts'
import { worktreesOf } from '../../workspaces/git.ts'
import { placeOf } from '../../workspaces/worktrees/repository.ts'
import type { Handlers } from '../calls.ts'
import type { Services } from '../services.ts'
import { choicesAt, createWorktrees, listWorktrees, type Place } from '../worktrees/creation.ts'
import { progressReporter } from '../worktrees/progress.ts'
import { questionAbout, remove } from '../worktrees/removals.ts'
import { allRemoved, removedIn, restore } from '../worktrees/removed.ts'

type Where = Input<'worktree.list'>['where']

export function worktreeHandlers(services: Services): Handlers<keyof typeof worktreeCalls> {
  const { run, workbench } = services
  const underWay = new Map<string, AbortController>()
  const placeAt = async (where: Where): Promise<Place> => {
    if ('workspaceId' in where) return workbench.workspace(where.workspaceId)
    const { host, path } = run.hosts.locate(where.folder)
    return { hostId: host.id, path: await host.realPath(path) }
  }
  const repositoryAt = async (where: Where): Promise<{ hostId: string; repository: string }> => {
    const { hostId, path } = await placeAt(where)
    return { hostId, repository: (await placeOf(await services.git(hostId), path)).repository }
  }

  return {
    'worktree.choices': async ({ where }) => choicesAt(services, await placeAt(where)),
    async 'worktree.new'({ where, requestId, ...request }, { signal, connection }) {
      const cancelling = new AbortController()
      if (requestId) underWay.set(requestId, cancelling)
      const { end, ...listeners } = progressReporter((progress) => {
        if (requestId) connection.emit('worktree-progress', { requestId, ...progress })
      })
      try {
        const follower = { ...listeners, signal: AbortSignal.any([signal, cancelling.signal]) }
        return await createWorktrees(services, await placeAt(where), request, follower)
      } finally {
        end()
        if (requestId) underWay.delete(requestId)
      }
    },
    'worktree.cancel': ({ requestId }) => underWay.get(requestId)?.abort(),
    'worktree.list': async ({ where }) => listWorktrees(services, await placeAt(where)),
    async 'worktree.remove'({ where, branch: typed, discard, deleteBranch, caller }) {
      const branch = typed.normalize()
      const { hostId, repository } = await repositoryAt(where)
      const listed = (await worktreesOf(await services.git(hostId), repository)).find((one) => one.branch === branch)
      const ours = workbench.arrangement.workspaces.filter(
        (one) => one.hostId === hostId && one.worktree?.repository === repository,
      )
      const workspace = ours.find(({ path, worktree }) => (listed ? path === listed.path : worktree?.branch === branch))
      if (!workspace?.worktree)
        throw new Error(listed ? GIT_ERRORS.notMadeHere(listed.path) : GIT_ERRORS.noWorktree(branch))
      // It is kept, and its branch deleted, under the name that the caller knows it by.
      const named = { ...workspace, worktree: { ...workspace.worktree, branch } }
      const question = discard ? await questionAbout(services, named) : null
      const agreed = question?.atStake.map(({ id }) => id) ?? []
      return remove(services, named, { consent: question?.preview?.consent, agreed, deleteBranch, caller })
    },
    'worktree.removed': () => allRemoved(services),
    'worktree.undo': (removed) => restore(services, removed, true),
    async 'worktree.restore'({ where, branch }) {
      const latest = (await removedIn(services, await repositoryAt(where))).find(
        (one) => one.branch === branch.normalize(),
      )
      if (!latest) throw new Error(RESTORE_WORDS.none(branch))
      return restore(services, latest, false)
    },
  }
}
