// The files of an unfinished worktree that someone other than Tender may have written.
import { open } from 'node:fs/promises'
import type { Environment, Host } from '../../hosts/host.ts'
import { fieldsOf, type Git } from '../git/git.ts'
import { cachesIn } from './caches.ts'
import { deleteTree, foldersAbove, statOf } from './files.ts'
import { readTree } from './folder-tree.ts'
import type { PlannedWorktree, Unfinished } from './unfinished.ts'

const CHUNK_BYTES = 1024 * 1024

/**
 * The files that are not as git checks them out, not copies of the source's, and in no cache. `gitFolder` is
 * git's own for a worktree whose checkout has ended.
 */
export async function newFilesIn(
  git: Git,
  record: Unfinished,
  { path, commit, tree = commit, copiesFrom }: PlannedWorktree,
  gitFolder: string | null,
): Promise<string[]> {
  const { host } = git
  // A checkout that was cut short has no index of its own.
  const index = host.path.join(record.gitFolder, `tender-${record.id}.index`)
  const env: Environment = gitFolder
    ? { GIT_WORK_TREE: path, GIT_DIR: gitFolder }
    : { GIT_WORK_TREE: path, GIT_DIR: record.gitFolder, GIT_INDEX_FILE: index }
  const options = ['-c', 'diff.autoRefreshIndex=true']
  const ask = async (...args: string[]): Promise<string[]> =>
    fieldsOf(await git.run(path, args, { env, options, unrecorded: true }))
  const forgetIndex = () => Promise.all([index, `${index}.lock`].map((file) => deleteTree(host, file)))

  const found: string[] = []
  try {
    if (!gitFolder) await forgetIndex().then(() => ask('read-tree', '--no-sparse-checkout', tree))
    const listing = ['-z', '--name-only', '--no-renames', '--diff-filter=d', '--ignore-submodules=none']
    const changed = new Set(await ask('diff', ...listing, tree, '--'))
    const notIgnored = await ask('ls-files', '-z', '--cached', '--others', '--exclude-standard')
    const caches = new Set(await cachesIn(host, path, await readTree(host, path, '.git'), notIgnored))
    const others = (await ask('ls-files', '-z', '--others')).filter(
      (name) => ![...foldersAbove([name])].some((folder) => caches.has(folder)),
    )
    for (const name of new Set([...changed, ...others])) {
      const file = host.path.join(path, name)
      const stat = await statOf(host, file)
      // A folder here is another repository, and a name that cannot be found is not UTF-8.
      const isAccountedFor =
        stat !== null &&
        !stat.isDirectory() &&
        ((changed.has(name) && stat.size === 0) ||
          (copiesFrom !== undefined && (await isCopyOf(host, file, host.path.join(copiesFrom, name)))))
      if (!isAccountedFor) found.push(name)
    }
  } finally {
    await forgetIndex()
  }
  return found
}

/** Whether a file holds nothing but the source, or its beginning, as a copy does that was cut short. */
async function isCopyOf(host: Host, copy: string, source: string): Promise<boolean> {
  const [ofCopy, ofSource] = await Promise.all([statOf(host, copy), statOf(host, source)])
  if (ofCopy?.isSymbolicLink()) return ofSource?.isSymbolicLink() ?? false
  if (!ofCopy?.isFile() || !ofSource?.isFile() || ofCopy.size > ofSource.size) return false
  const original = await open(host.outsidePath(source))
  try {
    for await (const chunk of (await open(host.outsidePath(copy))).createReadStream({ highWaterMark: CHUNK_BYTES })) {
      const { buffer } = await original.read(Buffer.alloc((chunk as Buffer).length))
      if (!buffer.equals(chunk as Buffer)) return false
    }
    return true
  } finally {
    await original.close()
  }
}
