import type { Input } from '../../../shared/calls/contract.ts'
import type { PaneSpec } from '../../../shared/panes.ts'
import { MAKING_WARNINGS } from '../../../shared/words/making.ts'
import type { Workspace, WorktreeChoices } from '../../../shared/workspace.ts'
import { worktreesOf } from '../../workspaces/git/git.ts'
import { settleMerges } from '../../workspaces/merging/merge.ts'
import { folderExists } from '../../workspaces/seal.ts'
import { settleUnfinished } from '../../workspaces/worktrees/all-or-nothing.ts'
import { makeWorktrees, type WorktreeRequest } from '../../workspaces/worktrees/make.ts'
import { removedWorktreesIn } from '../../workspaces/worktrees/removed-worktrees.ts'
import { inRepository, locateRepository } from '../../workspaces/worktrees/repository.ts'
import { mainLineOf } from '../../workspaces/worktrees/starting-point.ts'
import { allUnfinished } from '../../workspaces/worktrees/unfinished.ts'
import type { Services } from '../services.ts'
import { findSetUpKey } from './set-up-key.ts'

export type WorkspaceFolder = Pick<Workspace, 'hostId' | 'path'>

export interface Created {
  path: string
  /** The pane of its set-up command, if the repository has one. */
  setUpPaneId: string | null
  warnings: string[]
}

/** Makes a worktree for each attempt, opens it, and starts its set-up or else its agent. */
export async function createWorktrees(
  services: Services,
  workspace: WorkspaceFolder,
  {
    branch,
    attempts: attemptsEach,
    agents: specs = [],
    prompt,
    focus,
    ...start
  }: Omit<Input<'worktree.new'>, 'where' | 'requestId'>,
  follower: Pick<WorktreeRequest, 'signal' | 'onWait' | 'onOutput'>,
): Promise<Created[]> {
  const { run, workbench, agents, preferences, loginEnvironment, messages } = services
  for (const spec of specs) agents.check(spec)
  const attempts = attemptsEach * Math.max(1, specs.length)
  const host = run.hosts.get(workspace.hostId)
  const { setUp: setUps } = preferences.settings
  const git = await services.git(host.id)
  const { repository } = await locateRepository(git, workspace.path)
  const removed = attempts > 1 ? await removedWorktreesIn(await inRepository(git, repository), repository) : []
  const { key, warnings } = await findSetUpKey(run.hosts, host, repository, Object.keys(setUps))
  const command = key === null ? undefined : setUps[key]

  const created: Created[] = []
  await makeWorktrees(run, {
    ...follower,
    workspace,
    branches: [branch],
    attempts,
    reserved: removed.flatMap((kept) => [kept.branch, kept.checkedOut ?? kept.branch]),
    ...start,
    env: await loginEnvironment(host),
    warn: (text) => warnings.push(text),
    // Someone who has cancelled no longer hears the answer.
    onLeft: messages.warn,
    async onWhole(hostId, made) {
      for (const [at, { path, worktree }] of made.entries()) {
        const { id } = workbench.addWorktree({ hostId, path, worktree, name: worktree.branch }, focus && at === 0)
        const agent = specs[Math.floor(at / attemptsEach)]
        const next = agent ? { spec: agent, prompt } : null
        const spec: PaneSpec | undefined = command ? { kind: 'set-up', command, next } : agent
        const pane = spec && (await workbench.openPane({ workspaceId: id, spec, prompt, focus: false }))
        created.push({ path: host.outsidePath(path), setUpPaneId: command && pane ? pane.id : null, warnings })
      }
      await workbench.saveNow()
    },
  })
  for (const warning of warnings) messages.warn(warning)
  return created
}

/** Undoes what a Tender that was killed had begun to make, restore or merge, and opens what it had finished. */
export async function settleWorktrees({ run, git, workbench, messages }: Services): Promise<void> {
  await settleMerges(run, git, messages.warn)
  await settleUnfinished(run, git, {
    onLeft: messages.warn,
    async onWhole(hostId, made) {
      for (const { path, worktree } of made) {
        if (workbench.arrangement.workspaces.some((open) => open.hostId === hostId && open.path === path)) continue
        workbench.addWorktree({ hostId, path, worktree, name: worktree.branch }, false)
        messages.warn(MAKING_WARNINGS.openedLate(worktree.branch))
      }
      await workbench.saveNow()
    },
  })
}

export async function choicesAt(
  { run, workbench, preferences, git: findGit }: Services,
  { hostId, path }: WorkspaceFolder,
): Promise<WorktreeChoices> {
  const git = await findGit(hostId)
  const { repository, current } = await locateRepository(git, path)
  const [mainLine, names, listed, unfinished, { key: setUpKey }] = await Promise.all([
    mainLineOf(git, path),
    git.run(path, [
      'for-each-ref',
      '--count=500',
      '--sort=-committerdate',
      '--format=%(refname:lstrip=2)',
      'refs/heads',
      'refs/remotes',
    ]),
    worktreesOf(git, path),
    allUnfinished(run),
    findSetUpKey(run.hosts, git.host, repository, Object.keys(preferences.settings.setUp)),
  ])
  const isOpen = (folder: string): boolean =>
    workbench.arrangement.workspaces.some((open) => open.hostId === hostId && open.path === folder)
  const beingMade = unfinished.flatMap(({ worktrees }) => worktrees.map((planned) => planned.path))
  const unopened: WorktreeChoices['unopened'] = []
  for (const { path: folder, branch } of listed)
    if (!isOpen(folder) && !beingMade.includes(folder) && (await folderExists(git.host, folder)))
      unopened.push({ path: git.host.outsidePath(folder), branch })
  return { repository, mainLine: mainLine ?? current, branches: names.split('\n').filter(Boolean), setUpKey, unopened }
}
