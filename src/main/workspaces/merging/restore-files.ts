// Puts a folder's files back after a merge that did not finish. `git merge --abort` cannot: it knows nothing of a squash,
// or of a merge that was killed before it wrote its index. Only a file that git itself wrote is replaced.
import { createHash } from 'node:crypto'
import { readFile, readlink } from 'node:fs/promises'
import pLimit from 'p-limit'
import { FILES_AT_ONCE } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'
import { answerOf, type Git, runOnPaths } from '../git/git.ts'
import { copyFiles, deleteFiles, outsidePathOf, statOf, withinTree } from '../worktrees/files.ts'
import { changesBetween } from './merge-target.ts'

/** A write that is cut short by a kill or a full disk ends at a whole number of these. */
const BLOCK_BYTES = 512

interface CutShortMerge {
  top: string
  /** What was checked out, and the tree that the merge was to give. */
  commit: string
  tree: string
  /** The user's edited files, which the merge was not to touch. */
  edited: string[]
  /** The folder of the copies that were made before it. */
  copies: string
  /** The worktree that was being merged. */
  source: string
}

/** Those of `paths` that are files or links in a folder. */
export async function filesAmong(host: Host, top: string, paths: string[]): Promise<string[]> {
  const within = await withinTree(host, top, paths)
  const stats = await pLimit(FILES_AT_ONCE).map(within, (path) => statOf(host, top, path))
  return within.filter((_, at) => stats[at]?.isFile() || stats[at]?.isSymbolicLink())
}

/** Gives the merge's paths, and those of them that someone else has written since, which are left as they are. */
export async function restoreFiles(git: Git, merge: CutShortMerge): Promise<{ paths: string[]; left: string[] }> {
  const { host } = git
  const { top, commit, tree, edited, copies, source } = merge
  const planned = await changesBetween(git, top, commit, tree)
  // What git really wrote, if the user's options have made that differ.
  const real = await answerOf(git, top, ['rev-parse', '--verify', '--quiet', 'AUTO_MERGE'])
  const blobs = new Map(planned.map((change) => [change.path, [...change.blobs]]))
  const paths = [...blobs.keys()]
  for (const change of real ? await changesBetween(git, top, commit, real) : [])
    blobs.get(change.path)?.push(change.blobs[1])
  const committed = await runOnPaths(git, top, ['ls-tree', '-z', commit], edited)
  for (const [, blob = '', path = ''] of committed.matchAll(/\w+ blob (\w+)\t([^\0]+)\0/g)) blobs.set(path, [blob])

  const all = [...new Set([...paths, ...edited])]
  const [present, copied] = await Promise.all([filesAmong(host, top, all), filesAmong(host, copies, all)])
  const changed: string[] = []
  for (const path of present) if (!(await isSame(host, top, copies, path))) changed.push(path)
  const ids = await blobIdsOf(git, top, changed, commit.length)
  const byGit = new Set<string>()
  for (const path of changed) {
    const isKnown = ids.get(path)?.some((id) => blobs.get(path)?.includes(id))
    if (isKnown || (await isCutShort(host, top, path, [source, copies]))) byGit.add(path)
  }
  await deleteFiles(host, top, [...byGit])
  await copyFiles(host, copies, top, await withinTree(host, top, copied))
  const isPlanned = new Set(paths)
  return { paths, left: changed.filter((path) => !byGit.has(path) && isPlanned.has(path)) }
}

/** A file's bytes, or a link's target. Null for anything else. */
async function contentOf(host: Host, folder: string, path: string): Promise<{ bytes: Buffer; mode: number } | null> {
  const [stat, file] = [await statOf(host, folder, path), outsidePathOf(host, folder, path)]
  if (stat?.isSymbolicLink()) return { bytes: await readlink(file, 'buffer'), mode: 0 }
  return stat?.isFile() ? { bytes: await readFile(file), mode: stat.mode } : null
}

async function isSame(host: Host, top: string, copies: string, path: string): Promise<boolean> {
  const [now, copy] = await Promise.all([contentOf(host, top, path), contentOf(host, copies, path)])
  return now !== null && now.mode === copy?.mode && now.bytes.equals(copy.bytes)
}

/** Whether a file holds only the beginning of the one at its path in one of `folders`. */
async function isCutShort(host: Host, top: string, path: string, folders: string[]): Promise<boolean> {
  const bytes = (await contentOf(host, top, path))?.bytes
  if (!bytes || bytes.length % BLOCK_BYTES !== 0) return false
  const wholes = await Promise.all(folders.map((folder) => contentOf(host, folder, path)))
  return wholes.some((whole) => whole?.bytes.subarray(0, bytes.length).equals(bytes))
}

/** The blobs that each file may have been checked out from: as it is, and through its filter and line ends. */
async function blobIdsOf(git: Git, top: string, paths: string[], idLength: number): Promise<Map<string, string[]>> {
  const ids = new Map<string, string[]>()
  const plain: string[] = []
  for (const path of paths) {
    const { bytes = Buffer.of(), mode } = (await contentOf(git.host, top, path)) ?? {}
    const hash = createHash(idLength === 40 ? 'sha1' : 'sha256').update(`blob ${bytes.length}\0`)
    ids.set(path, [hash.update(bytes).digest('hex')])
    if (mode) plain.push(path)
  }
  // The filter may be what made the merge fail.
  const filtered = await runOnPaths(git, top, ['hash-object'], plain).catch(() => '')
  for (const [at, id] of filtered.split('\n').entries()) ids.get(plain[at] ?? '')?.push(id)
  return ids
}
