// What follows once a worktree's folder has been renamed to `.removed-ID`. That rename is the removal: it needs no space
// and loses nothing. Each step here is safe to run again after a kill, and those that free space come before those that
// need some. Until the last, git's own files for the worktree stay where they are, and hold its commits and its index.
import { chmod, mkdir, writeFile } from 'node:fs/promises'
import { messageOf } from '../../../shared/errors.ts'
import type { Worktree } from '../../../shared/workspace.ts'
import type { Host } from '../../hosts/host.ts'
import { namesIn } from '../../storage/folders.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import { type Git, runInGitFolder, settingsIn, SUBMODULE_MODE } from '../git/git.ts'
import { withoutFilters } from '../git/without-filters.ts'
import { deleteFiles, deleteTree, move, moveIfOnOneDisk, outsidePathOf, parentOf, statOf } from './files.ts'
import { filesOf, type FolderTree, foldersWith, pathIn, readTree } from './folder-tree.ts'
import { MARK, markedWorktree } from './mark.ts'
import {
  ASIDE_PREFIX,
  asideOf,
  CACHE_PREFIX,
  FILES_NAME,
  type StoredWorktree,
  type RemovedRecord,
  RECORD,
  RECORD_NAME,
  refOf,
  storeIn,
} from './removed-record.ts'
import { branchOf, gitFolderNamedIn, linkedWorktreesIn, pointsAt, removeParentIfEmpty, tipOf } from './repository.ts'
import { reproducibleFiles } from './reproducible-files.ts'
import { indexOf, plainStatusOf } from './status.ts'

/** Those of git's own files for a worktree that a restore does not need. On a full disk they make room for the record. */
const UNNEEDED = ['logs', 'ORIG_HEAD', 'FETCH_HEAD', 'COMMIT_EDITMSG', 'AUTO_MERGE', 'index.lock']

/** Those that git needs for as long as it lists the worktree. They make room to delete the branch. */
const LISTING = ['HEAD', 'gitdir', 'commondir', 'reftable', 'locked', MARK]

const AUTHOR = {
  GIT_AUTHOR_NAME: 'Tender',
  GIT_AUTHOR_EMAIL: '',
  GIT_COMMITTER_NAME: 'Tender',
  GIT_COMMITTER_EMAIL: '',
}

/** A worktree whose folder has been renamed, and that git still lists. */
export interface SetAside {
  id: string
  repository: string
  /** Where it was. */
  path: string
  gitFolder: string
  /** What only the removal itself knows. After a kill, the mark has to do, and no cache is deleted. */
  known?: { worktree: Worktree; port: number; caches: string[] }
}

/** Rejects only if git cannot say what the worktree was. After any other failure, it is kept and `unfinished`. */
export async function storeRemoved(git: Git, aside: SetAside): Promise<StoredWorktree> {
  const { host } = git
  const { id, repository, path, gitFolder } = aside
  const files = asideOf(host, path, id)
  const own = (name: string): string => outsidePathOf(host, gitFolder, name)
  // The lock keeps `git worktree prune` away. It is empty, and so needs no space.
  await writeFile(own('locked'), '').catch(() => {})
  const stored = await readStored(own(RECORD_NAME), RECORD)
  const { record, reproducible } =
    stored.kind === 'found' ? { record: stored.value, reproducible: [] } : await describe(git, aside, files)
  const folder = host.path.join(storeIn(host, host.path.resolve(gitFolder, '..', '..')), id)
  try {
    for (const name of UNNEEDED) await deleteTree(host, gitFolder, name)
    // Without the record, a file that is deleted here could not be told from one that the user had deleted.
    if (stored.kind !== 'found') await writeStored(own(RECORD_NAME), RECORD, record)
    await deleteFiles(host, files, reproducible)
    await holdAgainstGc(git, gitFolder, id, record)
    await mkdir(host.outsidePath(host.path.dirname(folder)), { recursive: true })
    await chmod(own('.'), 0o700)
    await move(host, gitFolder, folder)
  } catch (error) {
    return { ...record, id, repository, folder: gitFolder, filesFolder: files, unfinished: messageOf(error) }
  }
  for (const name of LISTING) await deleteTree(host, folder, name).catch(() => {})
  return { ...record, id, repository, folder, filesFolder: await moveIn(host, files, folder) }
}

/** Moves the files in with their record, and gives their folder. From another disk they cannot move, and so stay. */
export async function moveIn(host: Host, files: string, folder: string): Promise<string> {
  const target = host.path.join(folder, FILES_NAME)
  await deleteTree(host, files, '.git').catch(() => {})
  if (!(await moveIfOnOneDisk(host, files, target).catch(() => false))) return files
  await removeParentIfEmpty(host, files)
  return target
}

/** The removals of a repository that a kill or a full disk has left unfinished. */
export async function allSetAside(host: Host, repository: string, commonFolder: string): Promise<SetAside[]> {
  const found: SetAside[] = []
  for (const { gitFolder, path } of await linkedWorktreesIn(host, commonFolder)) {
    if (path === null || !(await statOf(host, gitFolder, MARK))) continue
    if (await pointsAt(host, path, gitFolder)) continue
    const beside = await namesIn(host.outsidePath(host.path.dirname(path))).catch(() => [])
    for (const id of beside.flatMap((one) => (one.startsWith(ASIDE_PREFIX) ? one.slice(ASIDE_PREFIX.length) : []))) {
      const isStored = await statOf(host, storeIn(host, commonFolder), id)
      const files = asideOf(host, path, id)
      if (!isStored && (await statOf(host, files))?.isDirectory() && (await pointsAt(host, files, gitFolder)))
        found.push({ id, repository, path, gitFolder })
    }
  }
  return found
}

/** Deletes the caches, and then reads what is left. An edit that came before the rename is therefore never missed. */
async function describe(
  git: Git,
  aside: SetAside,
  files: string,
): Promise<{ record: RemovedRecord; reproducible: string[] }> {
  const { host } = git
  const { path, known } = aside
  const tree = await deleteCaches(host, files, aside)
  const [index, status, head, checkedOut, settings, worktree] = await Promise.all([
    indexOf(git, files),
    plainStatusOf(git, files, 'all'),
    git.run(files, ['rev-parse', '--verify', 'HEAD']),
    branchOf(git, files),
    git.run(files, ['config', '--local', '--list', '-z']),
    known?.worktree ?? markedWorktree(host, files),
  ])
  const branch = known?.worktree.branch ?? checkedOut ?? worktree?.branch ?? host.path.basename(path)
  const onDisk = new Set(filesOf(tree))
  const present = index.filter(({ name }) => onDisk.has(name))
  const { names, lineEnds } = await reproducibleFiles(git, files, present, status)
  const isMissing = ({ name, mode, isSkipped }: (typeof index)[number]): boolean =>
    !isSkipped && !onDisk.has(name) && !(mode === SUBMODULE_MODE && tree.has(name))
  const record: RemovedRecord = {
    path,
    branch,
    tip: await tipOf(git, files, branch),
    branchSettings: settingsOf(branch, settings),
    base: worktree?.base,
    attemptGroup: worktree?.attemptGroup,
    checkedOut,
    head,
    port: known?.port,
    removedAt: Date.now(),
    missing: index.filter(isMissing).map(({ name }) => name),
    uncommitted: new Set(status.filter(({ code }) => code !== '!!').map(({ name }) => name)).size,
    wasMoved: true,
    lineEnds,
    submodules: await submodulesIn(host, files, tree, aside.gitFolder),
  }
  return { record, reproducible: names }
}

/** Gives what is left. What the user may not delete of a cache stays under its new name, and is not restored. */
async function deleteCaches(host: Host, files: string, { id, known }: SetAside): Promise<FolderTree> {
  const trashPrefix = `${CACHE_PREFIX}${id}`
  const at = (name: string): string => host.path.join(files, name)
  for (const [number, cache] of (known?.caches ?? []).entries()) {
    const trash = at(pathIn(parentOf(cache), `${trashPrefix}-${number}`))
    // One that cannot be renamed is kept.
    await move(host, at(cache), trash).catch(() => {})
    await deleteTree(host, trash).catch(() => {})
  }
  const tree = await readTree(host, files, '.git')
  // A kill can have cut such a deletion short.
  for (const [folder, entries] of tree)
    for (const { name } of entries.filter((entry) => entry.name.startsWith(trashPrefix)))
      await deleteTree(host, at(pathIn(folder, name))).catch(() => {})
  return tree
}

function settingsOf(branch: string, listing: string): RemovedRecord['branchSettings'] {
  return settingsIn(listing).flatMap(([setting, value]): RemovedRecord['branchSettings'] => {
    const [, name, key = ''] = /^branch\.(.*)\.([^.]+)$/.exec(setting) ?? []
    return name === branch ? [[key, value]] : []
  })
}

async function submodulesIn(host: Host, files: string, tree: FolderTree, own: string) {
  const submodules: RemovedRecord['submodules'] = []
  for (const path of foldersWith(tree, '.git')) {
    const gitFolder = await gitFolderNamedIn(host, host.path.join(files, path))
    if (gitFolder?.startsWith(host.path.join(own, 'modules', host.path.sep)))
      submodules.push({ path, gitFolder: host.path.relative(own, gitFolder) })
  }
  return submodules
}

/** Points the ref at a commit that holds the staged tree, HEAD and the branch. */
async function holdAgainstGc(
  git: Git,
  gitFolder: string,
  id: string,
  { head, tip, branch }: RemovedRecord,
): Promise<void> {
  // Writing the index can make git compare a file, through its filter.
  const unfiltered = await withoutFilters(git.with({ env: { ...AUTHOR, GIT_DIR: gitFolder } }), gitFolder)
  const ask = (...args: string[]): Promise<string> => runInGitFolder(unfiltered, gitFolder, ...args)
  const parents = [...new Set([head, tip ?? head])].flatMap((parent) => ['-p', parent])
  const isStaged = await ask('diff-index', '--cached', '--quiet', '--ignore-submodules=none', head).then(
    () => false,
    () => true,
  )
  const tree = isStaged ? await ask('write-tree') : `${head}^{tree}`
  const needsCommit = isStaged || (tip ?? head) !== head
  const commit = needsCommit
    ? await ask('commit-tree', '--no-gpg-sign', ...parents, '-m', `Staged in ${branch}`, tree)
    : head
  await ask('update-ref', refOf(id), commit)
}
