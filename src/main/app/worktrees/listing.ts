import pLimit from 'p-limit'
import type { ChangeSummary } from '../../../shared/changes.ts'
import type { WorktreeSummary } from '../../../shared/workspace.ts'
import { checkoutOf, readChanges } from '../../workspaces/changes/read-changes.ts'
import { type Git, worktreesOf } from '../../workspaces/git/git.ts'
import { worktreeState } from '../../workspaces/merging/worktree-state.ts'
import { markedWorktree } from '../../workspaces/worktrees/mark.ts'
import { locateRepository } from '../../workspaces/worktrees/repository.ts'
import type { Services } from '../services.ts'
import type { WorkspaceFolder } from './creation.ts'

/** Much of a look is spent waiting for git to start. */
const LOOKS_AT_ONCE = 3

/** Every worktree of a repository but the main one, open or not, after a fresh look at each. */
export async function listWorktrees(
  { workbench, changes, git: findGit }: Services,
  { hostId, path: folder }: WorkspaceFolder,
): Promise<WorktreeSummary[]> {
  const git = await findGit(hostId)
  const [, ...linked] = await worktreesOf(git.with({ unrecorded: true }), folder).catch(async (error: unknown) => {
    // Outside a repository, this fails with the clearer words.
    await locateRepository(git, folder)
    throw error
  })
  return pLimit(LOOKS_AT_ONCE).map(linked, async ({ path, branch }) => {
    const open = workbench.arrangement.workspaces.find((one) => one.hostId === hostId && one.path === path)
    const summary = open ? await changes.summaryOf(open.id) : await lookOnce(git, path).catch(() => null)
    const look = summary?.problem === null ? summary : null
    const { ahead = null, behind = null, state = 'unknown', conflicts = [] } = look?.merge ?? {}
    return {
      branch: branch ?? open?.worktree?.branch ?? null,
      path: git.host.outsidePath(path),
      base: look?.base ?? null,
      port: open?.port ?? null,
      changes: look && { files: look.files, added: look.added, removed: look.removed },
      ahead,
      behind,
      state,
      conflicts,
    }
  })
}

/** The one that holds `folder` comes last, since its removal may end the command that asks. */
export async function mergedWorktrees(
  services: Services,
  folder: WorkspaceFolder,
): Promise<{ repository: string; branches: string[] }> {
  const git = await services.git(folder.hostId)
  const { repository, current } = await locateRepository(git, folder.path)
  const own = services.workbench.arrangement.workspaces.flatMap(({ hostId, path, worktree }) =>
    worktree && hostId === folder.hostId ? git.host.outsidePath(path) : [],
  )
  const branches = (await listWorktrees(services, folder))
    .flatMap(({ state, branch, path }) => (state === 'merged' && own.includes(path) && branch) || [])
    .sort((a, b) => Number(a === current) - Number(b === current))
  return { repository: git.host.outsidePath(repository), branches }
}

async function lookOnce(
  git: Git,
  path: string,
): Promise<Pick<ChangeSummary, 'base' | 'files' | 'added' | 'removed' | 'merge' | 'problem'> | null> {
  const checkout = await checkoutOf(git, path)
  if (!checkout) return null
  const look = await readChanges(checkout, (await markedWorktree(git.host, path))?.base)
  return { base: look.base, ...look.totals, merge: await worktreeState(checkout, look), problem: null }
}
