import { messageOf } from '../../../shared/errors.ts'
import { type Obstacle, pathList, type RemovalOutcome, type RemovalPreview } from '../../../shared/removal.ts'
import { GONE_FOLDER, UNFINISHED_REMOVAL } from '../../../shared/words/removal.ts'
import type { Workspace, Worktree } from '../../../shared/workspace.ts'
import type { Environment } from '../../hosts/host.ts'
import { randomId } from '../../process/identity.ts'
import type { Run } from '../../process/run.ts'
import { findGit, type Git, runInGitFolder } from '../git/git.ts'
import { folderExists, whileSealed } from '../seal.ts'
import { unlistGoneFolder } from './gone-folder.ts'
import { markedWorktree } from './mark.ts'
import { occupantsOf, runsIn } from './occupants.ts'
import { type Contents, contentsOf } from './removal-preview.ts'
import { removedWorktreesIn, moveToRemoved, summaryOf } from './removed-worktrees.ts'
import { inRepository } from './repository.ts'

export interface RemovalOptions {
  env: Environment
  /** That of the preview which the user has agreed to. Without it, only a worktree with no work in it is deleted. */
  consent?: string | null
  deleteBranch?: boolean
  /** The branch that the user has asked for the worktree by. By default it is the one that is checked out. */
  branch?: string
  /** The ids of other workspaces' children that work in the folder. */
  visitors?(): Promise<string[]>
  /** The work of panes and tasks that the user has not agreed to end. */
  unagreedWork?(): Promise<Obstacle[]>
}

interface Examined {
  obstacles: Obstacle[]
  /** Set for a worktree whose folder is there, and can be kept. */
  found: { git: Git; contents: Contents; worktree: Worktree } | null
}

/** What a removal would delete, and what stands in its way. It stops nothing, and never rejects. */
export async function previewRemoval(
  run: Run,
  workspace: Workspace,
  options: RemovalOptions,
): Promise<{ preview: RemovalPreview | null; obstacles: Obstacle[] }> {
  const { obstacles, found } = await examine(run, workspace, options, 'before-stop')
  return { preview: found?.contents.preview ?? null, obstacles: obstacles.filter(({ kind }) => kind !== 'changes') }
}

/** Seals the workspace, ends what runs in it, and then deletes it if it is a worktree of Tender's. Never rejects. */
export function removeWorkspace(run: Run, workspace: Workspace, options: RemovalOptions): Promise<RemovalOutcome> {
  return whileSealed(run, workspace, () => remove(run, workspace, options)).catch((error: unknown) => ({
    kind: 'refused',
    reasons: [failed(error)],
  }))
}

async function remove(run: Run, workspace: Workspace, options: RemovalOptions): Promise<RemovalOutcome> {
  // Once before the stop, so that a refusal costs nobody their panes, and once after, when nothing of Tender's can write.
  const before = await examine(run, workspace, options, 'before-stop')
  // Last, and with no wait between it and the stop: a turn may have begun while the files were examined.
  const reasons = [...before.obstacles, ...((await options.unagreedWork?.()) ?? [])]
  if (reasons.length > 0) return { kind: 'refused', reasons }
  await run.children.stopAll(runsIn(workspace))
  const { obstacles, found } = await examine(run, workspace, options, 'after-stop', before.found?.contents)
  if (obstacles.length > 0) return { kind: 'refused', reasons: obstacles }
  if (found) return removeWorktree(workspace, found, before.found?.contents.caches ?? [], options)

  const { hostId, path, worktree } = workspace
  if (!worktree) return { kind: 'removed' }
  const isUnlisted = await gitFor(run, hostId, worktree, options)
    .then(async (git) => {
      // It may have gone in a removal that was killed, which a listing finishes.
      await removedWorktreesIn(git, worktree.repository, run.log)
      return unlistGoneFolder(git, worktree.repository, path)
    })
    // Git, or the repository, may be gone as well.
    .catch((error: unknown) => run.log(`Could not take ${path} off git's list of worktrees`, error))
  const remarks = isUnlisted === false ? [GONE_FOLDER.stillListed(path)] : []
  if (options.deleteBranch) remarks.push(GONE_FOLDER.branchStays(worktree.branch))
  return remarks.length > 0 ? { kind: 'removed', remarks } : { kind: 'removed' }
}

async function examine(
  run: Run,
  workspace: Workspace,
  options: RemovalOptions,
  when: 'before-stop' | 'after-stop',
  agreed?: Contents,
): Promise<Examined> {
  const { hostId, path } = workspace
  const obstacles: Obstacle[] = []
  try {
    obstacles.push(...(await occupantsOf(run, workspace, when, (await options.visitors?.()) ?? [])))
    const host = run.hosts.get(hostId)
    if (!workspace.worktree || !(await folderExists(host, path))) return { obstacles, found: null }
    const worktree = { ...workspace.worktree }
    // The repository may have moved while the workspace was open.
    if (!(await folderExists(host, worktree.repository)))
      worktree.repository = (await markedWorktree(host, path))?.repository ?? worktree.repository
    const git = await gitFor(run, hostId, worktree, options)
    const contents = await contentsOf(git, path, worktree, options.branch)
    const { preview } = contents
    const isAgreed = options.consent
      ? options.consent === preview.consent || hasOnlyLostFiles(contents, agreed)
      : preview.work.count + preview.commits === 0
    if (!isAgreed) obstacles.push({ kind: 'changes', preview, isNewer: Boolean(options.consent) })
    return { obstacles, found: { git, contents, worktree } }
  } catch (error) {
    return { obstacles: [...obstacles, failed(error)], found: null }
  }
}

/** A server that stops may delete its own files, such as a PID file. A list that has only lost some is still agreed to. */
function hasOnlyLostFiles({ changed, preview }: Contents, agreed?: Contents): boolean {
  if (!agreed || preview.commits > agreed.preview.commits || preview.branch !== agreed.preview.branch) return false
  const shown = new Set(agreed.changed)
  return preview.merge?.isMerged === agreed.preview.merge?.isMerged && changed.every((path) => shown.has(path))
}

/** Of the caches, only those go that were there before the stop, since the user has been shown no others. */
async function removeWorktree(
  { path, port }: Workspace,
  { git, contents, worktree }: NonNullable<Examined['found']>,
  shownCaches: string[],
  { deleteBranch, branch: named }: RemovalOptions,
): Promise<RemovalOutcome> {
  const { repository } = worktree
  const { gitFolder } = contents
  const { branch } = contents.preview
  const shown = new Set(shownCaches)
  const caches = contents.caches.filter((name) => shown.has(name))
  const preview = { ...contents.preview, notKept: pathList(caches.map((name) => `${name}/`)) }
  const known = { worktree: { ...worktree, branch: named ?? branch ?? worktree.branch }, port, caches }
  let isGone = false
  const removed = await moveToRemoved(
    git,
    { id: randomId(), repository, path, gitFolder, known },
    () => (isGone = true),
  ).catch((error: unknown) => (isGone ? { unfinished: messageOf(error) } : Promise.reject(error)))

  const remarks = removed.unfinished ? [UNFINISHED_REMOVAL.stillListed(removed.unfinished)] : []
  if (deleteBranch && branch !== null) {
    const common = git.host.path.resolve(gitFolder, '..', '..')
    if (removed.unfinished) remarks.push(UNFINISHED_REMOVAL.branchStays(branch))
    else
      await runInGitFolder(git.with({ runsPrograms: true }), common, 'branch', '-D', '--', branch).catch(
        (error: unknown) => remarks.push(`${UNFINISHED_REMOVAL.branchStays(branch)} ${messageOf(error)}`),
      )
  }
  return { kind: 'removed', undo: 'id' in removed ? summaryOf(git, removed) : undefined, preview, remarks }
}

async function gitFor(run: Run, hostId: string, { repository }: Worktree, { env }: RemovalOptions): Promise<Git> {
  return inRepository(await findGit(run, hostId, env), repository)
}

function failed(error: unknown): Obstacle {
  return { kind: 'failed', cause: messageOf(error) }
}
