import { rename } from 'node:fs/promises'
import { messageOf } from '../../../shared/errors.ts'
import type { Obstacle, RemovalOutcome, RemovalPreview } from '../../../shared/removal.ts'
import { GONE_FOLDER } from '../../../shared/words/removal.ts'
import type { Workspace, Worktree } from '../../../shared/workspace.ts'
import type { Environment } from '../../hosts/host.ts'
import type { Run } from '../../process/run.ts'
import { findGit, type Git } from '../git.ts'
import { folderExists, whileSealed } from '../seal.ts'
import { type Contents, contentsOf } from './contents.ts'
import { deleteTree } from './files.ts'
import { unlistGoneFolder } from './gone-folder.ts'
import { forget, keep, summaryOf, trashOf } from './kept.ts'
import { tidyAround } from './make.ts'
import { occupantsOf, runsIn } from './occupants.ts'

export interface RemovalOptions {
  env: Environment
  /** That of the preview which the user has agreed to. Without it, only a worktree with no work in it is deleted. */
  consent?: string | null
  deleteBranch?: boolean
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
  if (found) return deleteWorktree(workspace, found, options)

  const { hostId, path, worktree } = workspace
  if (!worktree) return { kind: 'removed' }
  const isUnlisted = await findGit(run, hostId, options.env)
    .then((git) => unlistGoneFolder(git, worktree.repository, path))
    // Git, or the repository, may be gone as well.
    .catch((error: unknown) => run.log(`Could not take ${path} off git's list of worktrees`, error))
  const remarks = [
    ...(isUnlisted === false ? [GONE_FOLDER.stillListed(path)] : []),
    ...(options.deleteBranch ? [GONE_FOLDER.branchStays(worktree.branch)] : []),
  ]
  return remarks.length > 0 ? { kind: 'removed', remarks } : { kind: 'removed' }
}

async function examine(
  run: Run,
  workspace: Workspace,
  options: RemovalOptions,
  when: 'before-stop' | 'after-stop',
  agreed?: Contents,
): Promise<Examined> {
  const { hostId, path, worktree } = workspace
  const obstacles: Obstacle[] = []
  try {
    obstacles.push(...(await occupantsOf(run, workspace, when, (await options.visitors?.()) ?? [])))
    if (!worktree || !(await folderExists(run.hosts.get(hostId), path))) return { obstacles, found: null }
    const git = await findGit(run, hostId, options.env)
    const contents = await contentsOf(git, path, worktree)
    const { preview } = contents
    const isAgreed = options.consent
      ? options.consent === preview.consent || isWithin(contents, agreed)
      : preview.work.count + preview.commits === 0
    if (!isAgreed) obstacles.push({ kind: 'changes', preview, isNewer: Boolean(options.consent) })
    return { obstacles, found: { git, contents, worktree } }
  } catch (error) {
    return { obstacles: [...obstacles, failed(error)], found: null }
  }
}

/** A server that stops may delete its own files, such as a PID file. A list that has only lost some is still agreed to. */
function isWithin({ counted, preview }: Contents, agreed?: Contents): boolean {
  if (!agreed || preview.commits > agreed.preview.commits) return false
  return (
    preview.merge?.isMerged === agreed.preview.merge?.isMerged && [...counted].every((path) => agreed.counted.has(path))
  )
}

/** Keeps a copy, and then takes the folder away in one step, so that a kill leaves it either whole or gone. */
async function deleteWorktree(
  workspace: Workspace,
  { git, contents, worktree }: NonNullable<Examined['found']>,
  { deleteBranch }: RemovalOptions,
): Promise<RemovalOutcome> {
  const { host } = git
  const { path } = workspace
  const { repository, branch } = worktree
  const kept = await keep(git, { ...workspace, worktree }, contents)
  const trash = trashOf(git, kept)
  try {
    // The copy can take minutes, in which an editor, or an agent in another terminal, may have written.
    const { stamp, preview } = await contentsOf(git, path, worktree)
    if (stamp !== contents.stamp) {
      await forget(git, kept)
      return { kind: 'refused', reasons: [{ kind: 'changes', preview, isNewer: true }] }
    }
    await rename(host.outsidePath(path), host.outsidePath(trash))
  } catch (error) {
    await forget(git, kept)
    throw error
  }

  const remarks: string[] = []
  const note = (error: unknown): void => void remarks.push(messageOf(error))
  await git.output(repository, ['worktree', 'remove', '--force', '--', path]).catch(note)
  if (deleteBranch && kept.tip) await git.output(repository, ['branch', '-D', '--', branch]).catch(note)
  await deleteTree(host, trash).catch(note)
  await tidyAround(host, path)
  return { kind: 'removed', undo: summaryOf(git, kept), preview: contents.preview, remarks }
}

function failed(error: unknown): Obstacle {
  return { kind: 'failed', cause: messageOf(error) }
}
