import type { Input } from '../../../shared/calls/contract.ts'
import type { PaneSpec } from '../../../shared/panes.ts'
import type { Workspace, WorktreeChoices, WorktreeSummary } from '../../../shared/workspace.ts'
import { checkoutOf, lookAt } from '../../workspaces/changes/look.ts'
import { worktreesOf } from '../../workspaces/git.ts'
import { folderExists } from '../../workspaces/seal.ts'
import { makeWorktrees, placeOf } from '../../workspaces/worktrees/make.ts'
import type { Services } from '../services.ts'

export type Place = Pick<Workspace, 'hostId' | 'path'>

export interface Created {
  path: string
  /** The pane of its set-up command, if the repository has one. */
  setUpPaneId: string | null
  warnings: string[]
}

/** Makes a worktree for each attempt, opens it, and starts its set-up or else its agent. */
export async function createWorktrees(
  { run, workbench, agents, preferences, loginEnvironment, messages }: Services,
  workspace: Place,
  { branch, from, attempts, agent, prompt, focus }: Omit<Input<'worktree.new'>, 'where' | 'requestId'>,
  signal: AbortSignal,
): Promise<Created[]> {
  if (agent) agents.check(agent)
  const { hostId } = workspace
  const branches =
    attempts === 1 || branch.trim() === ''
      ? [branch]
      : Array.from({ length: attempts }, (_, at) => `${branch.trim()}-${at + 1}`)
  const env = await loginEnvironment(run.hosts.get(hostId))
  const warnings: string[] = []
  const made = await makeWorktrees(run, { workspace, branches, from, env, signal, warn: (text) => warnings.push(text) })
  for (const warning of warnings) messages.warn(warning)

  const created: Created[] = []
  for (const [at, { path, worktree }] of made.entries()) {
    const { id: workspaceId } = workbench.addWorktree(
      { hostId, path, worktree, name: worktree.branch },
      focus && at === 0,
    )
    const command = preferences.settings.setUp[worktree.repository]
    const setUp: PaneSpec | undefined = command && {
      kind: 'set-up',
      command,
      next: agent ? { spec: agent, prompt } : null,
    }
    const spec = setUp ?? agent
    const pane = spec && (await workbench.openPane({ workspaceId, spec, prompt, focus: false }))
    created.push({ path, setUpPaneId: setUp && pane ? pane.id : null, warnings })
  }
  return created
}

export async function choicesAt(
  { workbench, git: findGit }: Services,
  { hostId, path }: Place,
): Promise<WorktreeChoices> {
  const git = await findGit(hostId)
  const { repository, current } = await placeOf(git, path)
  const [names, listed] = await Promise.all([
    git.output(path, [
      'for-each-ref',
      '--count=500',
      '--sort=-committerdate',
      '--format=%(refname:lstrip=2)',
      'refs/heads',
      'refs/remotes',
    ]),
    worktreesOf(git, path),
  ])
  const isOpen = (folder: string): boolean =>
    workbench.arrangement.workspaces.some((open) => open.hostId === hostId && open.path === folder)
  const unopened: WorktreeChoices['unopened'] = []
  for (const { path: folder, branch } of listed)
    if (!isOpen(folder) && (await folderExists(git.host, folder)))
      unopened.push({ path: git.host.outsidePath(folder), branch })
  return { repository, current, branches: names.split('\n').filter(Boolean), unopened }
}

/** Every worktree of a repository but the main one, open or not, after a fresh look at each. */
export async function listWorktrees(
  { workbench, git: findGit }: Services,
  { hostId, path: folder }: Place,
): Promise<WorktreeSummary[]> {
  const git = await findGit(hostId)
  const [, ...linked] = await worktreesOf(git, (await placeOf(git, folder)).top)
  const summaries: WorktreeSummary[] = []
  for (const { path, branch } of linked) {
    const open = workbench.arrangement.workspaces.find((one) => one.hostId === hostId && one.path === path)
    const checkout = await checkoutOf(git, path)
    const look = checkout && (await lookAt(checkout, open?.worktree?.base))
    summaries.push({
      branch: branch ?? open?.worktree?.branch ?? null,
      path: git.host.outsidePath(path),
      base: look?.base ?? null,
      port: open?.port ?? null,
      changes: look?.totals ?? null,
    })
  }
  return summaries
}
