// The removed worktrees of a repository: putting one among them, listing them, and deleting one for good.
import type { Log } from '../../../shared/errors.ts'
import { KEPT_DAYS, type RemovedContents, pathList, type RemovedWorktree } from '../../../shared/removal.ts'
import type { Host } from '../../hosts/host.ts'
import { namesIn } from '../../storage/folders.ts'
import { readStored } from '../../storage/stored-file.ts'
import { fieldsOf, type Git } from '../git/git.ts'
import { deleteTree, move, outsidePathOf, statOf } from './files.ts'
import { bytesIn, filesOf, readTree } from './folder-tree.ts'
import {
  asideOf,
  FILES_NAME,
  type StoredWorktree,
  type RemovedRecord,
  RECORD,
  RECORD_NAME,
  refOf,
  stagedCommitOf,
  storeIn,
} from './removed-record.ts'
import { repositoryQueues } from './repository-queues.ts'
import { commonFolderOf, freePath, inRepository, removeParentIfEmpty } from './repository.ts'
import { countUnreferencedArgs } from './status.ts'
import { allSetAside, storeRemoved, moveIn, type SetAside } from './store-removed.ts'

const KEPT_MS = KEPT_DAYS * 86_400_000

/** Ends the name of a folder that is being deleted, so that half of one is never offered. */
const DELETING = '.deleting'

/** One at a time in each repository, or a listing would take a removal that is under way for one that was killed. */
const queueOf = repositoryQueues().of

/** Takes a worktree's folder away in one step, and keeps it. `onGone` is told of that step. */
export function moveToRemoved(git: Git, aside: SetAside, onGone: () => void): Promise<StoredWorktree> {
  const { host } = git
  const inTurn = queueOf(host.id, aside.repository)
  return inTurn(async () => {
    await move(host, aside.path, asideOf(host, aside.path, aside.id))
    onGone()
    return storeRemoved(git, aside)
  })
}

/**
 * What is kept in a repository, latest first. It finishes what a kill or a full disk has left unfinished, and deletes
 * what has been kept long enough. One that fails in that is logged, and hides no other.
 */
export async function removedWorktreesIn(
  anyGit: Git,
  repository: string,
  log: Log = () => {},
): Promise<StoredWorktree[]> {
  const git = await inRepository(anyGit, repository)
  const { host } = git
  const common = await commonFolderOf(git, repository)
  const store = storeIn(host, common)
  const failed = (error: unknown): null => (log(`Could not tidy the removed worktrees of ${repository}`, error), null)
  const inTurn = queueOf(host.id, repository)
  return inTurn(async () => {
    const all: (StoredWorktree | null)[] = []
    for (const name of await namesIn(host.outsidePath(store)))
      all.push(await readOrExpire(git, repository, host.path.join(store, name)).catch(failed))
    for (const aside of await allSetAside(host, repository, common))
      all.push(await storeRemoved(git, aside).catch(failed))
    return all.filter((removed) => removed !== null).sort((a, b) => b.removedAt - a.removedAt)
  })
}

async function readOrExpire(git: Git, repository: string, folder: string): Promise<StoredWorktree | null> {
  const { host } = git
  const [, id, suffix] = /^([0-9a-f]{32})(.*)$/.exec(host.path.basename(folder)) ?? []
  const stat = await statOf(host, folder)
  // A link, which can arrive in an archive, would lead a deletion elsewhere.
  if (!id || (suffix && suffix !== DELETING) || !stat?.isDirectory()) return null
  const stored = await readStored(outsidePathOf(host, folder, RECORD_NAME), RECORD)
  if (stored.kind !== 'found' && stored.kind !== 'missing') return null
  const record = stored.kind === 'found' ? stored.value : null
  const place = { id, repository, folder, filesFolder: await filesFolderOf(git, repository, folder, id, record) }
  const since = record?.removedAt ?? stat.mtimeMs
  if (suffix || Date.now() - since > KEPT_MS) return (await deleteStored(git, place), null)
  return record && { ...record, ...place }
}

async function filesFolderOf(git: Git, repository: string, folder: string, id: string, record: RemovedRecord | null) {
  const { host } = git
  const inside = host.path.join(folder, FILES_NAME)
  // Beside where a worktree of version 1 was, there can only be the rest of its deletion.
  if (record?.wasMoved === false) await deleteTree(host, asideOf(host, record.path, id)).catch(() => {})
  if (!record?.wasMoved || (await statOf(host, inside))) return inside
  const aside = asideOf(host, record.path, id)
  if ((await statOf(host, aside))?.isDirectory()) return moveIn(host, aside, folder)
  // The folder of the worktrees may have moved with the repository.
  const moved = asideOf(host, await freePath(git, repository, record.branch), id)
  return (await statOf(host, moved))?.isDirectory() ? moveIn(host, moved, folder) : aside
}

/** Deletes a removed worktree for good. */
export async function deleteForGood(anyGit: Git, removed: StoredWorktree): Promise<void> {
  const { id, repository, path, folder, filesFolder } = removed
  const git = await inRepository(anyGit, repository)
  const { host } = git
  const inTurn = queueOf(host.id, repository)
  await inTurn(async () => {
    if (!removed.unfinished) return deleteStored(git, removed)
    // `.git` goes last, since it is how a listing finds the rest.
    for (const name of await namesIn(host.outsidePath(filesFolder)))
      if (name !== '.git') await deleteTree(host, filesFolder, name)
    await git.run(repository, ['update-ref', '-d', refOf(id)])
    for (const last of [folder, filesFolder]) await deleteTree(host, last)
    await removeParentIfEmpty(host, path)
  })
}

async function deleteStored(
  git: Git,
  removed: Pick<StoredWorktree, 'id' | 'repository' | 'folder' | 'filesFolder'>,
): Promise<void> {
  const { host } = git
  const { id, repository, folder, filesFolder } = removed
  const trash = host.path.join(host.path.dirname(folder), `${id}${DELETING}`)
  if (folder !== trash) await move(host, folder, trash)
  // The files go before the ref, as a reftable needs room to delete one.
  for (const files of [filesFolder, host.path.join(trash, FILES_NAME)]) await deleteTree(host, files)
  await removeParentIfEmpty(host, filesFolder)
  await git.run(repository, ['update-ref', '-d', refOf(id)])
  await deleteTree(host, trash)
}

/** The space that it takes, without its commits and its staged work. */
export async function sizeOf(host: Host, { folder, filesFolder }: StoredWorktree): Promise<number> {
  const isInside = host.path.dirname(filesFolder) === folder
  return (await bytesIn(host, folder)) + (isInside ? 0 : await bytesIn(host, filesFolder))
}

/** What would be lost with it. The files nearest the top come first. */
export async function storedContentsOf(anyGit: Git, removed: StoredWorktree): Promise<RemovedContents> {
  const { repository, folder, filesFolder, head, tip } = removed
  const git = await inRepository(anyGit, repository)
  const names = ['--name-only', '-z', '--no-renames', '--ignore-submodules=none', head]
  const stagedCommit = await stagedCommitOf(git, removed)
  const [tree, commits, staged] = await Promise.all([
    readTree(git.host, filesFolder),
    git.run(repository, countUnreferencedArgs(head, tip ?? head)),
    removed.unfinished
      ? git.run(repository, ['diff-index', '--cached', ...names], { env: { GIT_DIR: folder } })
      : git.run(repository, ['diff-tree', '-r', ...names, stagedCommit]),
  ])
  const files = new Set([...fieldsOf(staged), ...filesOf(tree).filter((name) => name !== '.git')])
  return { files: pathList([...files]), commits: Number(commits) }
}

export function summaryOf({ host }: Git, stored: StoredWorktree): RemovedWorktree {
  const { id, repository, branch, removedAt, uncommitted } = stored
  return { id, hostId: host.id, repository, branch, removedAt, files: uncommitted }
}
