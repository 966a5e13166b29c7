// Files of a worktree, on any host. From Windows, a WSL distro's modes and links can be handled only by its own programs.
import { constants, type Stats } from 'node:fs'
import { cp, lstat, mkdir, readFile, rename, rm, rmdir } from 'node:fs/promises'
import pLimit from 'p-limit'
import { codeOf, nullIfMissing } from '../../../shared/errors.ts'
import { FILES_AT_ONCE } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'

/** How many files of a worktree are worked on at a time. */
export const AT_ONCE = 16

/** Enough to delete a very large tree. */
const DELETE_MS = 600_000

/** Joins the parts of a host's path, and gives it as Tender's own process reaches it. */
export function outsidePathOf(host: Host, ...parts: string[]): string {
  return host.outsidePath(host.path.join(...parts))
}

/** Empty if the file cannot be read. */
export function textOf(host: Host, ...parts: string[]): Promise<string> {
  return readFile(outsidePathOf(host, ...parts), 'utf8').catch(() => '')
}

/** Null if nothing is there. */
export function statOf(host: Host, ...parts: string[]): Promise<Stats | null> {
  return lstat(outsidePathOf(host, ...parts)).catch(nullIfMissing)
}

/** Copies files, links and folders as they are, from one folder to the same places in another. Nothing is overwritten. */
export async function copyFiles(host: Host, from: string, to: string, paths: string[]): Promise<void> {
  const copy = async (path: string): Promise<void> => {
    const [source, target] = [host.path.join(from, path), host.path.join(to, path)]
    await mkdir(host.outsidePath(host.path.dirname(target)), { recursive: true })
    if (await statOf(host, target)) return
    if (host.id !== 'local') return void (await host.exec('/bin/cp', ['-a', '--', source, target]))
    await cp(source, target, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
    })
  }
  // No copy may still be under way when a failure is reported.
  const inTurn = pLimit(AT_ONCE)
  const copies = paths.map((path) => inTurn(() => copy(path)))
  await Promise.allSettled(copies)
  await Promise.all(copies)
}

/** Read-only folders go too, such as Go makes for its modules. No link is followed. */
export async function deleteTree(host: Host, ...parts: string[]): Promise<void> {
  const path = host.path.join(...parts)
  const limit = { timeoutMs: DELETE_MS }
  const remove = (): Promise<unknown> =>
    host.id === 'local' ? rm(path, { recursive: true, force: true }) : host.exec('/bin/rm', ['-rf', '--', path], limit)
  await remove().catch(async (error: unknown) => {
    if (host.path.sep === '\\' || (host.id === 'local' && codeOf(error) !== 'EACCES')) throw error
    const unlock = [path, '-xdev', '-type', 'd', '-exec', '/bin/chmod', 'u+rwx', '{}', '+']
    // The second try says what is still in the way.
    await host.exec('/usr/bin/find', unlock, limit).catch(() => {})
    return remove()
  })
}

/** Deletes these paths in a folder, and the folders inside it that this leaves empty. */
export async function deleteFiles(host: Host, root: string, paths: string[]): Promise<void> {
  await pLimit(AT_ONCE).map(paths, (path) =>
    // A program for each file would take far too long in WSL.
    rm(outsidePathOf(host, root, path), { force: true }).catch(() => deleteTree(host, root, path)),
  )
  for (const folder of [...foldersAbove(paths)].sort((a, b) => b.length - a.length))
    if (folder !== '.') await rmdir(outsidePathOf(host, root, folder)).catch(() => {})
}

export function move(host: Host, from: string, to: string): Promise<void> {
  return rename(host.outsidePath(from), host.outsidePath(to))
}

/** Gives false if the two paths are on different file systems. */
export function moveIfOnOneDisk(host: Host, from: string, to: string): Promise<boolean> {
  return move(host, from, to).then(
    () => true,
    (error: unknown) => (codeOf(error) === 'EXDEV' ? false : Promise.reject(error)),
  )
}

/** The paths that lead through real folders alone. One that leads through a link or a file is not in this tree. */
export async function withinTree(host: Host, root: string, paths: string[]): Promise<string[]> {
  const inTurn = pLimit(FILES_AT_ONCE)
  const known = new Map<string, Promise<boolean>>([['.', Promise.resolve(true)]])
  const isPassable = (folder: string): Promise<boolean> => {
    const answer =
      known.get(folder) ??
      isPassable(parentOf(folder)).then(
        async (above) => above && ((await inTurn(statOf, host, root, folder))?.isDirectory() ?? true),
      )
    known.set(folder, answer)
    return answer
  }
  const answers = await Promise.all(paths.map((path) => isPassable(parentOf(path))))
  return paths.filter((_, at) => answers[at])
}

/** Of a path as git gives it. */
export function parentOf(path: string): string {
  return path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : '.'
}

/** Every folder that holds one of these paths, at any depth. */
export function foldersAbove(paths: Iterable<string>): Set<string> {
  const folders = new Set(['.'])
  for (const path of paths)
    for (let folder = parentOf(path); !folders.has(folder); folder = parentOf(folder)) folders.add(folder)
  return folders
}

/** Git goes by the index's own time to know which files may have been edited in the second that it was written. */
export function copyIndex(host: Host, gitFolder: string, to: string): Promise<void> {
  return cp(outsidePathOf(host, gitFolder, 'index'), host.outsidePath(to), { preserveTimestamps: true })
}
