// The branch that a merge goes into, and the files of the user's that are in its way.
import { readdir } from 'node:fs/promises'
import pLimit from 'p-limit'
import { MERGE_ERRORS } from '../../../shared/words/merging.ts'
import { FILES_AT_ONCE } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'
import { branchTips, shortNameOf } from '../changes/base.ts'
import { checkoutOf } from '../changes/read-changes.ts'
import { fieldsOf, type Git, SUBMODULE_MODE, worktreesOf } from '../git/git.ts'
import { folderExists } from '../seal.ts'
import { foldersAbove, outsidePathOf, statOf, withinTree } from '../worktrees/files.ts'
import { inRepository, projectFolderOf, tipOf } from '../worktrees/repository.ts'
import type { Work } from './uncommitted.ts'

/** The mode of a file that is not there. */
export const NO_FILE = '000000'

export interface Target {
  branch: string
  /** Null if the branch is not checked out. */
  checkout: { top: string; gitFolder: string } | null
}

/** Where to merge: into a branch that the user has named, or else into the worktree's base. */
export interface Destination {
  into?: string
  /** The base that Tender made the worktree from. Without one, it is the main worktree's branch. */
  base?: string
  /** Takes the main worktree's branch for a base that is gone, or is no branch. For a caller that shows its choice. */
  mayFallBack?: boolean
}

export interface FileChange {
  path: string
  modes: [before: string, after: string]
  blobs: [before: string, after: string]
}

export async function targetOf(git: Git, work: Work, { into, base, mayFallBack }: Destination): Promise<Target> {
  const { host } = git
  const { top, repository } = work
  const listed = await worktreesOf(git, top)
  const main = listed[0]?.branch ?? null
  const local = async (name: string): Promise<string | null> => {
    if (name === work.branch) return name
    const tip = (await branchTips(git, top, name)).find(({ ref }) => ref.startsWith('refs/heads/'))
    return tip ? shortNameOf(tip) : mayFallBack ? main : null
  }
  if (into !== undefined && !(await tipOf(git, top, into))) throw new Error(MERGE_ERRORS.noSuchBranch(into))
  const branch = into ?? (base === undefined ? main : await local(base))
  if (branch === null) throw new Error(MERGE_ERRORS.notABranch(base ?? 'HEAD'))
  if (branch === work.branch) throw new Error(MERGE_ERRORS.intoItself(branch))

  const holder = listed.find((one) => one.branch === branch)
  if (!holder) return { branch, checkout: null }
  const paths = listed.map(({ path }) => path)
  const folder =
    holder === listed[0] ? await projectFolderOf(await inRepository(git, repository), repository, paths) : holder.path
  const checkout = folder !== null && (await folderExists(host, folder)) ? await checkoutOf(git, folder) : null
  if (checkout?.prefix !== '') throw new Error(MERGE_ERRORS.baseFolderGone(branch, host.outsidePath(holder.path)))
  return { branch, checkout }
}

export async function changesBetween(git: Git, cwd: string, from: string, to: string): Promise<FileChange[]> {
  const fields = fieldsOf(await git.run(cwd, ['diff-tree', '-r', '-z', '--raw', '--ignore-submodules=none', from, to]))
  return fields.flatMap((field, at): FileChange[] => {
    if (at % 2 === 1) return []
    const [modeBefore = '', modeAfter = '', before = '', after = ''] = field.slice(1).split(' ')
    return [{ path: fields[at + 1] ?? '', modes: [modeBefore, modeAfter], blobs: [before, after] }]
  })
}

/**
 * The user's files that these changes would overwrite or delete. `edited` are the tracked ones that differ from the last
 * commit. The rest is asked of the disk, since git overwrites what it ignores.
 */
export async function filesInTheWay(
  host: Host,
  top: string,
  changes: FileChange[],
  edited: string[],
): Promise<string[]> {
  const odd = changes.find(({ path }) => path.includes('\ufffd'))
  if (odd) throw new Error(MERGE_ERRORS.oddName(odd.path))
  const isEdited = new Set(edited)
  // A submodule's files stay where they are.
  const touched = changes.filter(({ modes }) => !modes.every((mode) => mode === SUBMODULE_MODE))
  const tracked = new Set(
    touched.filter(({ modes }) => ![NO_FILE, SUBMODULE_MODE].includes(modes[0])).map(({ path }) => path),
  )
  const written = touched.filter(({ modes }) => modes[1] !== NO_FILE).map(({ path }) => path)
  const folded = new Map([...tracked].map((path) => [path.normalize().toLowerCase(), path]))

  /** On a disk that ignores letter case, a file that is only renamed seems to be in its own way. */
  const isTracked = async (path: string): Promise<boolean> => {
    const twin = folded.get(path.normalize().toLowerCase())
    if (tracked.has(path) || twin === undefined) return tracked.has(path)
    const [one, other] = await Promise.all([statOf(host, top, path), statOf(host, top, twin)])
    return one?.ino === other?.ino
  }
  const untrackedAt = async (path: string, looksInside: boolean): Promise<string[]> => {
    const stat = await statOf(host, top, path)
    if (!stat?.isDirectory()) return !stat || (await isTracked(path)) ? [] : [path]
    const found: string[] = []
    for (const name of looksInside ? await readdir(outsidePathOf(host, top, path)) : [])
      if (name === '.git' || (await untrackedAt(`${path}/${name}`, true)).length > 0) found.push(`${path}/${name}`)
    return found
  }
  const search = async (paths: string[], looksInside: boolean): Promise<string[][]> =>
    pLimit(FILES_AT_ONCE).map(await withinTree(host, top, paths), (path) => untrackedAt(path, looksInside))
  const above = [...foldersAbove(written)].filter((folder) => folder !== '.')
  const found = [await search(written, true), await search(above, false)]
  return [
    ...new Set([...touched.map(({ path }) => path).filter((path) => isEdited.has(path)), ...found.flat(2)]),
  ].sort()
}
