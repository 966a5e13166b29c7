// The folders of a worktree that a command makes again. They are the only thing that a removal deletes for good.
import { open } from 'node:fs/promises'
import { posix } from 'node:path'
import type { Host } from '../../hosts/host.ts'
import { foldersAbove, outsidePathOf, parentOf } from './files.ts'
import { type FolderTree, foldersWith } from './folder-tree.ts'

/** Names that mean nothing else. `build`, `dist`, `target` and `.cache` are not here, as people keep results in them. */
const NAMES = new Set([
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.parcel-cache',
  '.sass-cache',
])

/** By the Cache Directory Tagging Specification, a tag counts only if it is a plain file that begins with this. */
const TAG = { name: 'CACHEDIR.TAG', signature: 'Signature: 8a477f597d28d172789f06886806bc55' }

/**
 * The outermost caches. A folder is none if it holds a repository, or one of `wanted`: the paths that git tracks or
 * does not ignore, and any others that must be kept.
 */
export async function cachesIn(host: Host, root: string, tree: FolderTree, wanted: string[]): Promise<string[]> {
  const bare = new Set(foldersWith(tree, 'HEAD', 'objects', 'refs'))
  const repositories = [...bare, ...foldersWith(tree, '.git')]
  const holdsWork = foldersAbove([...wanted, ...repositories.map((folder) => `${folder}/.git`)])
  const caches: string[] = []
  // In a bare repository, a folder can be named for a branch.
  const closed = new Set(bare)
  closed.delete('.')
  for (const [folder, entries] of tree) {
    if (closed.has(parentOf(folder))) closed.add(folder)
    if (closed.has(folder) || holdsWork.has(folder)) continue
    const hasTag = entries.some((entry) => entry.name === TAG.name && entry.isFile())
    if (NAMES.has(posix.basename(folder)) || (hasTag && (await isSigned(host, host.path.join(root, folder))))) {
      caches.push(folder)
      closed.add(folder)
    }
  }
  return caches.sort()
}

async function isSigned(host: Host, folder: string): Promise<boolean> {
  const file = await open(outsidePathOf(host, folder, TAG.name)).catch(() => null)
  if (!file) return false
  const { buffer } = await file.read(Buffer.alloc(TAG.signature.length)).finally(() => file.close())
  return buffer.toString() === TAG.signature
}
