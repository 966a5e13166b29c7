// Where a new worktree would start. Nothing is fetched, so an upstream is as the user's last fetch left it.
import type { StartingPoint } from '../../../shared/workspace.ts'
import { answerOf, type Git, worktreesOf } from '../git/git.ts'
import { baseOf, planFor } from './branch-plans.ts'
import { tipOf } from './repository.ts'

/** The remote's default branch, or else one with a usual name, or else the main worktree's. Null if that is detached. */
export async function mainLineOf(git: Git, cwd: string): Promise<string | null> {
  const remote = await answerOf(git, cwd, ['rev-parse', '--symbolic-full-name', '--verify', 'refs/remotes/origin/HEAD'])
  const ofRemote = remote?.replace('refs/remotes/origin/', '')
  if (ofRemote) return (await tipOf(git, cwd, ofRemote)) ? ofRemote : `origin/${ofRemote}`
  for (const name of ['main', 'master']) if (await tipOf(git, cwd, name)) return name
  const ofMain = (await worktreesOf(git, cwd))[0]?.branch
  return ofMain && (await tipOf(git, cwd, ofMain)) ? ofMain : null
}

/** A `branch` that exists, here or on a remote, starts where it is. Bad names are for the making to refuse. */
export async function startingPointOf(git: Git, cwd: string, from: string, branch?: string): Promise<StartingPoint> {
  const plan = branch ? await planFor(git, cwd, branch.trim().normalize(), undefined).catch(() => null) : null
  const existing = plan && (!plan.isNew || plan.upstream) ? plan.commit : null
  const base = existing ?? (await baseOf(git, cwd, from).catch(() => null))
  if (base === null) return { behind: null, hasSubmodules: false }
  const [upstream, modules] = await Promise.all([
    answerOf(git, cwd, ['rev-parse', '--abbrev-ref', `${base}@{upstream}`]),
    answerOf(git, cwd, ['cat-file', 'blob', `${base}:.gitmodules`]),
  ])
  const counts =
    upstream && (await answerOf(git, cwd, ['rev-list', '--left-right', '--count', `${base}...${upstream}`, '--']))
  const [ahead = 0, commits = 0] = counts ? counts.split('\t').map(Number) : []
  return {
    behind: upstream && commits > 0 ? { base, upstream, commits, ahead } : null,
    hasSubmodules: Boolean(modules?.includes('[submodule')),
  }
}
