// Without its filter, git takes a filtered file for changed as soon as it distrusts the file's times. This finds the
// ones that are not.
import { createHash } from 'node:crypto'
import { createReadStream, type Stats } from 'node:fs'
import pLimit from 'p-limit'
import { FILES_AT_ONCE } from '../../hosts/answering.ts'
import { statOf } from '../worktrees/files.ts'
import { fieldsOf, type Git, runOnPaths } from './git.ts'

/** A pointer of Git LFS has about 130 bytes. */
const POINTER_BYTES = 150

const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([0-9a-f]{64})\nsize (\d+)\n$/

/** An entry of `ls-files --debug -z`: the path, and the time and the size that the file had when git last read it. */
const INDEX_ENTRY = /([^\0]+)\0 +ctime: .*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+).*\n/g

/** The answers of earlier calls, by path, so that a large file is read only once for each change. */
export type Comparisons = Map<string, { stamp: string; isSame: boolean }>

interface DoubtedFile {
  path: string
  /** The blob that it is compared with. */
  blob: string
  /** That is the one that the index has. */
  isIndexed: boolean
  stat: Stats
}

/**
 * Of `paths`, those that git doubts but that match the index, or their blob in `wanted`, each with its blob's id. `git`
 * is without filters.
 */
export async function unchangedFiles(
  git: Git,
  top: string,
  paths: string[],
  known: Comparisons = new Map(),
  wanted: Map<string, string> = new Map(),
): Promise<Map<string, string>> {
  const doubted = await doubtedAmong(git, top, paths, wanted)
  const keyOf = ({ path }: DoubtedFile): string => git.host.path.join(top, path)
  const stampOf = ({ blob, stat }: DoubtedFile): string => `${blob} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}`
  const fresh = doubted.filter((one) => known.get(keyOf(one))?.stamp !== stampOf(one))
  const [blobs, untouched] = await Promise.all([blobsOf(git, top, fresh), untouchedAmong(git, top, fresh)])
  await pLimit(FILES_AT_ONCE).map(fresh, async (one) => {
    const file = git.host.outsidePath(keyOf(one))
    const { size, text = '' } = blobs.get(one.blob) ?? {}
    const [, content, contentSize] = POINTER.exec(text) ?? []
    let isSame = false
    if (size === one.stat.size)
      isSame = (await digestOf(file, one.blob.length === 40 ? 'sha1' : 'sha256', `blob ${size}\0`)) === one.blob
    if (!content) isSame ||= one.isIndexed && untouched.has(one.path)
    else if (Number(contentSize) === one.stat.size) isSame ||= (await digestOf(file, 'sha256')) === content
    known.set(keyOf(one), { stamp: stampOf(one), isSame })
  })
  return new Map(doubted.filter((one) => known.get(keyOf(one))?.isSame).map(({ path, blob }) => [path, blob]))
}

/** The plain files whose mode is as the index has it, and whose content git would have to compare. */
async function doubtedAmong(
  git: Git,
  top: string,
  paths: string[],
  wanted: Map<string, string>,
): Promise<DoubtedFile[]> {
  const fields = fieldsOf(await runOnPaths(git, top, ['diff-files', '--raw', '-z', '--ignore-submodules=all'], paths))
  const doubted = fields.map(async (field, at) => {
    if (at % 2 === 1) return []
    const indexed = /^:(100\d+) \1 (\w+) \w+ M$/.exec(field)?.[2]
    const path = fields[at + 1] ?? ''
    const blob = wanted.get(path) ?? indexed
    const stat = blob && (await statOf(git.host, top, path))
    return blob && stat && stat.isFile() ? [{ path, blob, stat, isIndexed: blob === indexed }] : []
  })
  return (await Promise.all(doubted)).flat()
}

/**
 * The files that have the very time and size that the index has. Git compares whole seconds, and so doubts all that a
 * checkout wrote in its last second. On a disk that keeps only whole seconds, that doubt stands.
 */
async function untouchedAmong(git: Git, top: string, doubted: DoubtedFile[]): Promise<Set<string>> {
  const stats = new Map(doubted.map(({ path, stat }) => [path, stat]))
  const listing = await runOnPaths(git, top, ['ls-files', '--debug', '-z'], [...stats.keys()])
  const untouched = new Set<string>()
  for (const [, path = '', seconds, nanoseconds, size] of listing.matchAll(INDEX_ENTRY)) {
    const stat = stats.get(path)
    const mtimeMs = Number(seconds) * 1e3 + Number(nanoseconds) / 1e6
    if (nanoseconds !== '0' && stat?.size === Number(size) && Math.abs(stat.mtimeMs - mtimeMs) < 0.001)
      untouched.add(path)
  }
  return untouched
}

/** The size of each blob, and the text of those that may be pointers. None if git fails, as when a partial clone lacks one. */
async function blobsOf(
  git: Git,
  top: string,
  files: DoubtedFile[],
): Promise<Map<string, { size: number; text?: string }>> {
  const ask = async (option: string, ids: string[]): Promise<string> =>
    ids.length === 0
      ? ''
      : git.run(top, ['cat-file', option], { input: `${ids.join('\n')}\n`, raw: true }).catch(() => '')
  const blobs = new Map<string, { size: number; text?: string }>()
  const sizes = await ask('--batch-check', [...new Set(files.map(({ blob }) => blob))])
  for (const [, id = '', size] of sizes.matchAll(/^(\w+) blob (\d+)$/gm)) blobs.set(id, { size: Number(size) })
  const small = [...blobs].filter(([, { size }]) => size <= POINTER_BYTES).map(([id]) => id)
  const texts = await ask('--batch', small)
  for (const [, id = '', text = ''] of texts.matchAll(/^(\w+) blob \d+\n(version .*\noid .*\nsize .*\n)/gm))
    if (blobs.get(id)?.size === text.length) blobs.set(id, { size: text.length, text })
  return blobs
}

/** Null if the file cannot be read. */
async function digestOf(file: string, algorithm: string, header = ''): Promise<string | null> {
  const hash = createHash(algorithm).update(header)
  try {
    for await (const chunk of createReadStream(file)) hash.update(chunk)
  } catch {
    return null
  }
  return hash.digest('hex')
}
