// Where a conversation can go on once its folder has gone.
import { readdir, stat } from 'node:fs/promises'
import type { ConversationRef, ConversationState } from '../../../shared/conversations.ts'
import type { ResumePlace } from '../../../shared/history/history.ts'
import { isWithin } from '../../../shared/paths.ts'
import { projectOf } from '../../history/summaries.ts'
import type { Host } from '../../hosts/host.ts'
import { folderExists } from '../../workspaces/seal.ts'
import { summaryOf } from '../../workspaces/worktrees/removed-worktrees.ts'
import type { Services } from '../services.ts'
import { allRemoved, removedIn } from '../worktrees/removed.ts'

const MOST_NEIGHBOURS = 500
const MOST_EDITS = 10
const MOST_GUESSES = 3

/** The likeliest first: its removed worktree, its project or what that seems to be called now, and the open workspaces. */
export async function placesFor(
  services: Services,
  conversation: ConversationRef,
  state: ConversationState,
): Promise<ResumePlace[]> {
  const host = services.run.hosts.get(conversation.account.hostId)
  const exists = (path: string): Promise<boolean> => folderExists(host, path).catch(() => false)
  const open: string[] = []
  for (const { hostId, path } of services.workbench.arrangement.workspaces)
    if (hostId === host.id && (await exists(path))) open.push(path)

  const places = new Map<string, ResumePlace>()
  const add = (path: string, kind: ResumePlace['kind'], removed?: ResumePlace['removed']): void =>
    void (places.has(path) || places.set(path, { kind, folder: host.outsidePath(path), removed }))
  if (state.folder !== null) {
    const project = projectOf(state.folder)
    const hasProject = await exists(project)
    const own = hasProject ? await removedIn(services, { hostId: host.id, repository: project }).catch(() => []) : []
    for (const { git, kept } of [...own, ...(await allRemoved(services))])
      if (git.host === host && isWithin(state.folder, kept.path))
        add(kept.path, 'removed-worktree', summaryOf(git, kept))
    if (hasProject) add(project, 'project')
    else {
      const edits = await editsOf(services, conversation, host, state.folder)
      for (const path of await renamedTo(host, project, { open, edits, state })) add(path, 'renamed')
    }
  }
  for (const path of open) add(path, 'workspace')
  return [...places.values()]
}

/** Some of the files that it edited, relative to its folder. */
async function editsOf({ history }: Services, conversation: ConversationRef, { path }: Host, folder: string) {
  const page = await history.transcript({ conversation, passage: 1, direction: 'later' }).catch(() => null)
  const entries = page?.passages.flatMap((passage) => passage.entries) ?? []
  const files = entries.flatMap((entry) => (entry.kind === 'edit' ? entry.paths : []))
  const relative = files.map((file) => path.relative(folder, path.resolve(folder, file)))
  return [...new Set(relative)].filter((file) => !file.startsWith('..') && !path.isAbsolute(file)).slice(0, MOST_EDITS)
}

/** Guesses what a folder has become, among the open workspaces and the folders beside where it was. */
async function renamedTo(
  host: Host,
  lost: string,
  { open, edits, state }: { open: string[]; edits: string[]; state: ConversationState },
): Promise<string[]> {
  const { basename, dirname, join, relative } = host.path
  const statOf = (path: string) => stat(host.outsidePath(path)).catch(() => null)
  // It may be a folder further up that was renamed.
  let gone = lost
  while (gone !== dirname(gone) && !(await folderExists(host, dirname(gone)))) gone = dirname(gone)
  const beside = await readdir(host.outsidePath(dirname(gone)), { withFileTypes: true }).catch(() => [])
  const neighbours = beside
    .filter((entry) => entry.isDirectory() && !/^\.|\.worktrees$/.test(entry.name))
    .slice(0, MOST_NEIGHBOURS)
    .map(({ name }) => join(dirname(gone), name, relative(gone, lost)))

  const scored: { path: string; score: number }[] = []
  const [lostName, lastUsed] = [basename(lost).toLowerCase(), state.updatedAt ?? 0]
  for (const path of new Set([...open, ...neighbours])) {
    const folder = await statOf(path)
    if (!folder?.isDirectory()) continue
    const name = basename(path).toLowerCase()
    const found = (await Promise.all(edits.map((file) => statOf(join(path, file))))).filter(Boolean)
    const isNamedAlike = name.includes(lostName) || lostName.includes(name)
    // A rename changes a folder's own time, and not that of its contents.
    const wasRenamed = folder.ctimeMs > Math.max(folder.mtimeMs, lastUsed)
    const score = (3 * found.length) / (edits.length || 1) + (isNamedAlike ? 2 : 0) + (wasRenamed ? 2 : 0)
    const isOpenBeside = open.includes(path) && neighbours.includes(path)
    if (score > 0 || isOpenBeside) scored.push({ path, score: score + (isOpenBeside ? 1 : 0) })
  }
  const best = scored.sort((a, b) => b.score - a.score).slice(0, MOST_GUESSES)
  return best.map(({ path }) => path)
}
