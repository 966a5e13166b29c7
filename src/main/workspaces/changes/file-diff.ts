import { readFile, readlink } from 'node:fs/promises'
import type { ChangedFile, FileDiff, Hunk } from '../../../shared/changes.ts'
import { DIFF_REMARKS } from '../../../shared/words/changes.ts'
import { runOnPaths } from '../git/git.ts'
import { withoutFilters } from '../git/without-filters.ts'
import { statOf, withinTree } from '../worktrees/files.ts'
import { type Checkout, isBinary, type TreeChanges } from './read-changes.ts'
import { DIFF_INDEX, HUGE_BYTES } from './tracked-changes.ts'

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm

/** A changed file as it was at the base and as it is now, with the lines in which git finds them to differ. */
export async function diffOf(
  { git, top }: Checkout,
  { against, uncounted }: TreeChanges,
  file: ChangedFile,
): Promise<FileDiff> {
  const { host } = git
  const remark = (text: string): FileDiff => ({ kind: 'remark', remark: text })
  const path = host.path.join(top, file.path)
  const isThere = file.status !== 'deleted' && (await withinTree(host, top, [file.path])).length > 0
  const stat = isThere ? await statOf(host, path) : null
  if (stat && !stat.isFile() && !stat.isSymbolicLink()) return remark(DIFF_REMARKS.repository)
  const reason = uncounted.get(file.path)
  if (reason) return remark(DIFF_REMARKS[reason])
  const old = file.status === 'added' || file.status === 'untracked' ? null : `${against}:${file.from ?? file.path}`
  // The base has no object for a submodule.
  const oldBytes = old === null ? 0 : await git.run(top, ['cat-file', '-s', old]).then(Number, () => null)
  if (oldBytes === null) return remark(DIFF_REMARKS.repository)
  const bytes = Math.max(oldBytes, stat?.size ?? 0)
  if (bytes > HUGE_BYTES) return remark(DIFF_REMARKS.huge(bytes))

  const read = stat?.isSymbolicLink()
    ? readlink(host.outsidePath(path), 'buffer')
    : stat && readFile(host.outsidePath(path))
  const after = (await read) ?? Buffer.alloc(0)
  if (isBinary(after) || (file.status !== 'untracked' && file.lines === null)) return remark(DIFF_REMARKS.binary(bytes))
  if (file.lines?.added === 0 && file.lines.removed === 0)
    return remark(old === null ? DIFF_REMARKS.empty : DIFF_REMARKS.same)
  const paths = [...(file.from === null ? [] : [file.from]), file.path]
  if (old === null) return { kind: 'text', before: '', after: after.toString(), hunks: [] }
  const unfiltered = await withoutFilters(git, top)
  const [before, patch] = await Promise.all([
    git.run(top, ['cat-file', 'blob', old], { raw: true }),
    runOnPaths(unfiltered, top, [...DIFF_INDEX, '-M', '-U0', against], paths),
  ])
  return { kind: 'text', before, after: after.toString(), hunks: hunksIn(patch) }
}

/** For a side with no lines, git gives the line before the gap. */
function hunksIn(patch: string): Hunk[] {
  const range = (start = '0', count = '1'): [number, number] => {
    const from = Number(start) - (count === '0' ? 0 : 1)
    return [from, from + Number(count)]
  }
  return Array.from(patch.matchAll(HUNK), ([, a, b, c, d]) => [...range(a, b), ...range(c, d)])
}
