// The removed worktrees of a repository: putting one among them, listing them, and deleting one for good.
import { rename } from 'node:fs/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import type { Log } from '../../../shared/errors.ts'
import { KEPT_DAYS, type KeptContents, pathList, type RemovedWorktree } from '../../../shared/removal.ts'
import type { Host } from '../../hosts/host.ts'
import { namesIn } from '../../storage/folders.ts'
import { readStored } from '../../storage/stored-file.ts'
import { fieldsOf, type Git, NO_PROGRAMS } from '../git/git.ts'
import { deleteTree, statOf } from './files.ts'
import { bytesIn, filesOf, readTree } from './folder-tree.ts'
import { allSetAside, keep, moveIn, type SetAside } from './keeping.ts'
import {
  asideOf,
  commonFolderOf,
  FILES_NAME,
  type Kept,
  type KeptRecord,
  RECORD,
  RECORD_NAME,
  refOf,
  stagedCommitOf,
  storeIn,
} from './kept-record.ts'
import { freePath, inRepository, tidyAround } from './repository.ts'
import { unreferenced, withLongListings } from './status.ts'

const KEPT_MS = KEPT_DAYS * 86_400_000

/** Ends the name of a folder that is being deleted, so that half of one is never offered. */
const DELETING = '.deleting'

/** One at a time in each repository, or a listing would take a removal that is under way for one that was killed. */
const turns = new Map<string, LimitFunction>()

function inTurn<T>({ id }: Host, repository: string, work: () => Promise<T>): Promise<T> {
  const turn = turns.get(`${id} ${repository}`) ?? pLimit(1)
  turns.set(`${id} ${repository}`, turn)
  return turn(work)
}

/** Takes a worktree's folder away in one step, and keeps it. `onGone` is told of that step. */
export function putAway(git: Git, aside: SetAside, onGone: () => void): Promise<Kept> {
  const { host } = git
  return inTurn(host, aside.repository, async () => {
    await rename(host.outsidePath(aside.path), host.outsidePath(asideOf(host, aside.path, aside.id)))
    onGone()
    return keep(git, aside)
  })
}

/**
 * What is kept in a repository, latest first. It finishes what a kill or a full disk has left unfinished, and deletes
 * what has been kept long enough. One that fails in that is logged, and hides no other.
 */
export async function keptIn(anyGit: Git, repository: string, log: Log = () => {}): Promise<Kept[]> {
  const git = await inRepository(anyGit, repository)
  const { host } = git
  const common = await commonFolderOf(git, repository)
  const store = storeIn(host, common)
  const failed = (error: unknown): null => (log(`Could not tidy the removed worktrees of ${repository}`, error), null)
  return inTurn(host, repository, async () => {
    const all: (Kept | null)[] = []
    for (const name of await namesIn(host.outsidePath(store)))
      all.push(await storedAs(git, repository, host.path.join(store, name)).catch(failed))
    for (const aside of await allSetAside(host, repository, common)) all.push(await keep(git, aside).catch(failed))
    return all.filter((kept) => kept !== null).sort((a, b) => b.removedAt - a.removedAt)
  })
}

async function storedAs(git: Git, repository: string, folder: string): Promise<Kept | null> {
  const { host } = git
  const [, id, suffix] = /^([0-9a-f]{32})(.*)$/.exec(host.path.basename(folder)) ?? []
  if (!id || (suffix && suffix !== DELETING)) return null
  const stored = await readStored(host.outsidePath(host.path.join(folder, RECORD_NAME)), RECORD)
  if (stored.kind !== 'found' && stored.kind !== 'missing') return null
  const record = stored.kind === 'found' ? stored.value : null
  const place = { id, repository, folder, filesFolder: await filesFolderOf(git, repository, folder, id, record) }
  const since = record?.removedAt ?? (await statOf(host, folder))?.mtimeMs ?? Date.now()
  if (suffix || Date.now() - since > KEPT_MS) return (await deleteStored(git, place), null)
  return record && { ...record, ...place }
}

async function filesFolderOf(git: Git, repository: string, folder: string, id: string, record: KeptRecord | null) {
  const { host } = git
  const inside = host.path.join(folder, FILES_NAME)
  // Beside where a worktree of version 1 was, there can only be the rest of its deletion.
  if (record?.wasMoved === false) await deleteTree(host, asideOf(host, record.path, id)).catch(() => {})
  if (!record?.wasMoved || (await statOf(host, inside))) return inside
  const aside = asideOf(host, record.path, id)
  if (await statOf(host, aside)) return moveIn(host, aside, folder)
  // The folder of the worktrees may have moved with the repository.
  const moved = asideOf(host, await freePath(git, repository, record.branch), id)
  return (await statOf(host, moved)) ? moveIn(host, moved, folder) : aside
}

/** Deletes a removed worktree for good. */
export async function forget(anyGit: Git, kept: Kept): Promise<void> {
  const { id, repository, path, folder, filesFolder } = kept
  const git = await inRepository(anyGit, repository)
  const { host } = git
  await inTurn(host, repository, async () => {
    if (!kept.unfinished) return deleteStored(git, kept)
    // `.git` goes last, since it is how a listing finds the rest.
    for (const name of await namesIn(host.outsidePath(filesFolder)))
      if (name !== '.git') await deleteTree(host, host.path.join(filesFolder, name))
    await deleteRef(git, repository, id)
    for (const last of [folder, filesFolder]) await deleteTree(host, last)
    await tidyAround(host, path)
  })
}

async function deleteStored(git: Git, kept: Pick<Kept, 'id' | 'repository' | 'folder' | 'filesFolder'>): Promise<void> {
  const { host } = git
  const { id, repository, folder, filesFolder } = kept
  const trash = host.path.join(host.path.dirname(folder), `${id}${DELETING}`)
  if (folder !== trash) await rename(host.outsidePath(folder), host.outsidePath(trash))
  // The files go before the ref, as a reftable needs room to delete one.
  for (const files of [filesFolder, host.path.join(trash, FILES_NAME)]) await deleteTree(host, files)
  await tidyAround(host, filesFolder)
  await deleteRef(git, repository, id)
  await deleteTree(host, trash)
}

async function deleteRef(git: Git, repository: string, id: string): Promise<void> {
  await git.output(repository, ['update-ref', '-d', refOf(id)], NO_PROGRAMS)
}

/** The space that it takes, without its commits and its staged work. */
export async function sizeOf(host: Host, { folder, filesFolder }: Kept): Promise<number> {
  const isInside = host.path.dirname(filesFolder) === folder
  return (await bytesIn(host, folder)) + (isInside ? 0 : await bytesIn(host, filesFolder))
}

/** What would be lost with it. The files nearest the top come first. */
export async function keptContentsOf(anyGit: Git, kept: Kept): Promise<KeptContents> {
  const { repository, folder, filesFolder, head, tip } = kept
  const git = withLongListings(await inRepository(anyGit, repository))
  const names = ['--name-only', '-z', '--no-renames', '--ignore-submodules=none', head]
  const stagedCommit = await stagedCommitOf(git, kept)
  const [tree, commits, staged] = await Promise.all([
    readTree(git.host, filesFolder),
    git.output(repository, unreferenced(head, tip ?? head)),
    kept.unfinished
      ? git.output(repository, ['diff-index', '--cached', ...names], {
          ...NO_PROGRAMS,
          env: { ...NO_PROGRAMS.env, GIT_DIR: folder },
        })
      : git.output(repository, ['diff-tree', '-r', ...names, stagedCommit], NO_PROGRAMS),
  ])
  const files = new Set([...fieldsOf(staged), ...filesOf(tree).filter((name) => name !== '.git')])
  return { files: pathList([...files]), commits: Number(commits) }
}

export function summaryOf({ host }: Git, { id, repository, branch, removedAt, uncommitted }: Kept): RemovedWorktree {
  return { id, hostId: host.id, repository, branch, removedAt, files: uncommitted }
}
