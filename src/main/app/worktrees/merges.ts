import { isInTurn } from '../../../shared/agent-status.ts'
import type { MergeOutcome, MergePreview } from '../../../shared/merging.ts'
import type { WorkAtStake } from '../../../shared/panes.ts'
import { isWithin } from '../../../shared/paths.ts'
import { pathList } from '../../../shared/removal.ts'
import { GIT_ERRORS, SEAL_ERRORS } from '../../../shared/words/removal.ts'
import type { Workspace } from '../../../shared/workspace.ts'
import type { Pane } from '../../panes/pane.ts'
import { worktreesOf } from '../../workspaces/git/git.ts'
import { type Target, targetOf } from '../../workspaces/merging/merge-target.ts'
import { commitAndMerge, consentTo, type MergeRequest } from '../../workspaces/merging/merge.ts'
import { pathsOf, type Work, workIn } from '../../workspaces/merging/uncommitted.ts'
import { folderExists } from '../../workspaces/seal.ts'
import { markedWorktree } from '../../workspaces/worktrees/mark.ts'
import { locateRepository } from '../../workspaces/worktrees/repository.ts'
import type { Services } from '../services.ts'
import { isAgreedTo, workAtStake } from '../work-at-stake.ts'
import type { WorkspaceFolder } from './creation.ts'

interface Choices extends Omit<MergeRequest, 'refusal' | 'warn'> {
  /** The ids of the work at stake that the user was shown, or all that there is. */
  agreed: string[] | 'all'
  /** The child that the calling command runs in. */
  callerId?: string
}

export async function previewMerge(services: Services, workspace: Workspace, merges: boolean): Promise<MergePreview> {
  const { hostId, path, worktree } = workspace
  const git = (await services.git(hostId)).with({ unrecorded: true })
  const work = await workIn(git, path)
  const target = merges ? await targetOf(git, work, { base: worktree?.base, mayFallBack: true }) : null
  const base = target && {
    branch: target.branch,
    folder: target.checkout && git.host.outsidePath(target.checkout.top),
    commits: Number(await git.run(path, ['rev-list', '--count', `refs/heads/${target.branch}..${work.head}`, '--'])),
  }
  const titled = panesIn(services, hostId, work.top).filter(({ view }) => view.topic)
  const [latest] = titled.sort((a, b) => (b.view.since ?? 0) - (a.view.since ?? 0))
  return {
    consent: consentTo(work, target),
    branch: work.branch,
    uncommitted: pathList(pathsOf(work)),
    base,
    atStake: await atStakeIn(services, hostId, work, target),
    message: latest?.view.topic ?? '',
  }
}

/** The worktree that has a branch checked out, open or not, and the base that Tender made it from. */
export async function worktreeOn(
  { workbench, git: findGit }: Services,
  { hostId, path: folder }: WorkspaceFolder,
  branch: string,
): Promise<{ workspace: WorkspaceFolder; base?: string }> {
  const git = await findGit(hostId)
  await locateRepository(git, folder)
  const path = (await worktreesOf(git, folder)).find((one) => one.branch === branch)?.path
  if (path === undefined) throw new Error(GIT_ERRORS.noWorktree(branch))
  if (!(await folderExists(git.host, path))) throw new Error(SEAL_ERRORS.gone(path))
  const open = workbench.arrangement.workspaces.find((one) => one.hostId === hostId && one.path === path)
  return { workspace: { hostId, path }, base: (open?.worktree ?? (await markedWorktree(git.host, path)))?.base }
}

/** Commits what is uncommitted, and merges if there is a destination. */
export async function merge(services: Services, { agreed, callerId, ...request }: Choices): Promise<MergeOutcome> {
  const { run, workbench, changes, messages } = services
  const { hostId, path } = request.workspace
  const outcome = await commitAndMerge(run, await services.git(hostId), {
    ...request,
    warn: messages.warn,
    async refusal(work, target) {
      const atStake = await atStakeIn(services, hostId, work, target, callerId)
      return agreed === 'all' || isAgreedTo(atStake, agreed) ? null : { kind: 'at-stake', atStake }
    },
  })
  const open = workbench.arrangement.workspaces.find((one) => one.hostId === hostId && one.path === path)
  if (open && outcome.kind === 'done') await changes.summaryOf(open.id)
  return outcome
}

/**
 * What may be half way through changing the files: any pane of the worktree, and an agent in the base's folder. A merge
 * ends nothing, so a task, such as a dev server, is not at stake.
 */
function atStakeIn(
  services: Services,
  hostId: string,
  work: Work,
  target: Target | null,
  callerId?: string,
): Promise<WorkAtStake[]> {
  const inBase = target?.checkout ? panesIn(services, hostId, target.checkout.top) : []
  const agents = inBase.filter(
    ({ view }) => view.spec.kind === 'agent' || (view.agentId !== null && isInTurn(view.agent.state)),
  )
  const panes = [...panesIn(services, hostId, work.top), ...agents]
  const paneIds = panes.filter(({ process }) => !callerId || process?.child.record.id !== callerId).map(({ id }) => id)
  return workAtStake(services, { kind: 'merge', paneIds })
}

function panesIn({ workbench }: Services, hostId: string, top: string): Pane[] {
  return workbench.panes.filter(({ workspace }) => workspace.hostId === hostId && isWithin(workspace.path, top))
}
