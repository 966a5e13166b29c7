import type { AppState } from '../../shared/app-state.ts'
import type { WorkspaceView } from '../../shared/arrangement.ts'

export interface Group {
  key: string
  /** The folder of the main worktree. */
  repository: string
  /** The workspace on that folder, if it is open. */
  main: WorkspaceView | undefined
  others: WorkspaceView[]
}

/** Gathers the workspaces of each repository, at the place of its first one. A folder outside git is a group by itself. */
export function groupsOf({ workspaces, changes }: Pick<AppState, 'workspaces' | 'changes'>): Group[] {
  const groups = new Map<string, Group>()
  for (const workspace of workspaces) {
    const { id, hostId, path, worktree } = workspace
    const repository = worktree?.repository ?? changes.find((summary) => summary.id === id)?.repository ?? path
    const key = `${hostId} ${repository}`
    const group = groups.get(key) ?? { key, repository, main: undefined, others: [] }
    if (path === repository) group.main = workspace
    else group.others.push(workspace)
    groups.set(key, group)
  }
  return [...groups.values()]
}

export function inSidebarOrder(state: AppState): WorkspaceView[] {
  return groupsOf(state).flatMap(({ main, others }) => (main ? [main, ...others] : others))
}
