// A folder and all that is in it, read once. Paths are as git gives them, and the folder itself is `.`.
import type { Dirent } from 'node:fs'
import { readdir } from 'node:fs/promises'
import pLimit from 'p-limit'
import { codeOf } from '../../../shared/errors.ts'
import { CANNOT_KEEP } from '../../../shared/words/removal.ts'
import type { Host } from '../../hosts/host.ts'
import { AT_ONCE, outsidePathOf, statOf } from './files.ts'

/** The entries of each folder. A folder comes before those that lie deeper. */
export type FolderTree = Map<string, Dirent[]>

/** No link is followed, and no folder named `skipped` is entered. */
export async function readTree(host: Host, root: string, skipped?: string): Promise<FolderTree> {
  const tree: FolderTree = new Map()
  const read = (folder: string): Promise<Dirent[]> =>
    readdir(outsidePathOf(host, root, folder), { withFileTypes: true }).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') return []
      throw codeOf(error) === 'EACCES' ? new Error(CANNOT_KEEP.notPermitted(folder)) : error
    })
  for (let level = ['.']; level.length > 0;) {
    const listings = await pLimit(AT_ONCE).map(level, read)
    level = level.flatMap((folder, at) => {
      const entries = listings[at] ?? []
      tree.set(folder, entries)
      return entries.filter((one) => one.isDirectory() && one.name !== skipped).map(({ name }) => pathIn(folder, name))
    })
  }
  return tree
}

export function pathIn(folder: string, name: string): string {
  return folder === '.' ? name : `${folder}/${name}`
}

/** All that is not a folder. */
export function filesOf(tree: FolderTree): string[] {
  return [...tree].flatMap(([folder, entries]) =>
    entries.filter((entry) => !entry.isDirectory()).map(({ name }) => pathIn(folder, name)),
  )
}

export function foldersWith(tree: FolderTree, ...names: string[]): string[] {
  const hasAll = (entries: Dirent[]): boolean => names.every((name) => entries.some((entry) => entry.name === name))
  return [...tree].filter(([, entries]) => hasAll(entries)).map(([folder]) => folder)
}

export async function bytesIn(host: Host, root: string): Promise<number> {
  const sizeOf = async (name: string): Promise<number> => (await statOf(host, root, name))?.size ?? 0
  const sizes = await pLimit(AT_ONCE).map(filesOf(await readTree(host, root)), sizeOf)
  return sizes.reduce((sum, size) => sum + size, 0)
}
