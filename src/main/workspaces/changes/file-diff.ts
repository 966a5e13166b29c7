import { readFile, readlink } from 'node:fs/promises'
import type { ChangedFile, FileDiff, Hunk } from '../../../shared/changes.ts'
import { DIFF_REMARKS, lineEndsText, modeText } from '../../../shared/words/changes.ts'
import { runOnPaths, SUBMODULE_MODE } from '../git/git.ts'
import { withoutFilters } from '../git/without-filters.ts'
import { statOf, withinTree } from '../worktrees/files.ts'
import { type Checkout, isBinary, type TreeChanges } from './read-changes.ts'
import { HUGE_BYTES } from './tracked-changes.ts'

/**
 * Compares a blob with a working file, and needs no index. The context holds the whole file, so both texts are those
 * that git compared, after its changes to line ends and encodings, even if the file is being written.
 */
const WHOLE_DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--text', `-U${HUGE_BYTES}`]

const PLAIN_PATCH = {
  options: ['-c', 'diff.autoRefreshIndex=false', '-c', 'diff.suppressBlankEmpty=false'],
  env: { GIT_DIFF_OPTS: '' },
}

type Texts = { before: string; after: string; hunks: Hunk[] }

/** A changed file as it was at the base and as it is now, with the lines in which git finds them to differ. */
export async function diffOf(checkout: Checkout, look: TreeChanges, file: ChangedFile): Promise<FileDiff> {
  const { git, top } = checkout
  const entry = look.entries.get(file.path)
  const modeNote = entry ? modeText(...entry.modes) : ''
  const remark = (text: string): FileDiff => ({ kind: 'remark', remark: `${text} ${modeNote}`.trim() })
  const isThere = file.status !== 'deleted' && (await withinTree(git.host, top, [file.path])).length > 0
  const stat = isThere ? await statOf(git.host, top, file.path) : null
  if (entry?.modes.includes(SUBMODULE_MODE) || (stat && !stat.isFile() && !stat.isSymbolicLink()))
    return remark(DIFF_REMARKS.repository)
  const reason = look.uncounted.get(file.path)
  if (reason) return remark(DIFF_REMARKS[reason])
  if (!stat && file.status !== 'deleted') return remark(DIFF_REMARKS[file.path.includes('\ufffd') ? 'oddName' : 'gone'])
  const blob = file.status === 'added' || file.status === 'untracked' ? undefined : entry?.blobs[0]
  const bytes = Math.max(blob ? Number(await git.run(top, ['cat-file', '-s', blob])) : 0, stat?.size ?? 0)
  if (bytes > HUGE_BYTES) return remark(DIFF_REMARKS.huge(bytes))
  if (entry && file.lines === null) return remark(DIFF_REMARKS.binary(bytes))
  if (file.lines?.added === 0 && file.lines.removed === 0)
    return remark(blob && stat ? DIFF_REMARKS.same : DIFF_REMARKS.empty)

  let texts: Texts | null
  if (!blob) {
    const after = (await workingBytesOf(checkout, file.path)) ?? Buffer.alloc(0)
    if (!entry && isBinary(after)) return remark(DIFF_REMARKS.binary(bytes))
    texts = allChanged('', after.toString())
  } else if (!stat) texts = allChanged(await git.run(top, ['cat-file', 'blob', blob], { raw: true }), '')
  else {
    const unfiltered = await withoutFilters(git.with(PLAIN_PATCH), top)
    texts = textsIn(await runOnPaths(unfiltered, top, [...WHOLE_DIFF, blob], [file.path]))
  }
  if (!texts) return remark(DIFF_REMARKS.gone)
  return { kind: 'text', ...texts, note: `${modeNote} ${lineEndsText(texts.before, texts.after)}`.trim() }
}

/** What a file holds, or where a link leads. Null for anything else, and for a huge file. */
export async function workingBytesOf({ git: { host }, top }: Checkout, path: string): Promise<Buffer | null> {
  const stat = (await withinTree(host, top, [path])).length > 0 ? await statOf(host, top, path) : null
  const outside = host.outsidePath(host.path.join(top, path))
  if (stat?.isSymbolicLink()) return readlink(outside, 'buffer')
  return stat?.isFile() && stat.size <= HUGE_BYTES ? readFile(outside) : null
}

function allChanged(before: string, after: string): Texts {
  const count = (text: string): number => text.split('\n').length - (text === '' || text.endsWith('\n') ? 1 : 0)
  return { before, after, hunks: [[0, count(before), 0, count(after)]] }
}

/** Reads a patch whose one hunk holds the whole file. Null if it is empty. */
function textsIn(patch: string): Texts | null {
  const lines = patch.split('\n')
  const header = lines.findIndex((line) => line.startsWith('@@ '))
  if (header < 0) return null
  const before: string[] = []
  const after: string[] = []
  const hunks: Hunk[] = []
  let hunk: Hunk | null = null
  for (let at = header + 1; at < lines.length; at++) {
    const [sign, line] = [lines[at]?.[0], lines[at]?.slice(1) ?? '']
    if (sign !== ' ' && sign !== '+' && sign !== '-') continue
    if (sign === ' ') hunk = null
    else if (!hunk) hunks.push((hunk = [before.length, before.length, after.length, after.length]))
    // A backslash begins git's remark that the line before it has no end.
    const whole = lines[at + 1]?.startsWith('\\') ? line : `${line}\n`
    if (sign !== '+') before.push(whole)
    if (sign !== '-') after.push(whole)
    if (hunk) [hunk[1], hunk[3]] = [before.length, after.length]
  }
  return { before: before.join(''), after: after.join(''), hunks }
}
