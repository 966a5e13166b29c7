// How the files that git tracks differ from a tree. It uses only git's plumbing, since `git diff` rewrites the index.
import pLimit from 'p-limit'
import type { ChangedFile } from '../../../shared/changes.ts'
import { FILES_AT_ONCE } from '../../hosts/answering.ts'
import { attributesOf, fieldsOf, type Git, runOnPaths, settingsIn, SUBMODULE_MODE } from '../git/git.ts'
import { type Comparisons, unchangedFiles } from '../git/unchanged-files.ts'
import { type UnfilteredGit, withoutFilters } from '../git/without-filters.ts'
import { statOf, withinTree } from '../worktrees/files.ts'

/** A larger file is listed, and neither counted nor shown. */
export const HUGE_BYTES = 8_000_000

/** Git would look into a submodule with that one's own config, and so run its filters. */
const DIFF_INDEX = ['diff-index', '--ignore-submodules=dirty', '--no-ext-diff', '--no-textconv']

const COUNTING = [...DIFF_INDEX, '-z', '--raw', '--numstat']

const STATUSES: Record<string, ChangedFile['status'] | undefined> = { A: 'added', D: 'deleted', R: 'renamed' }

/** Why a file has no count and no diff, where its own bytes do not tell. */
export type Uncounted = Map<string, 'filtered' | 'notFetched'>

export interface Entry {
  file: ChangedFile
  /** The ids of its blobs in the tree and now. The second is all zeros for a file that differs from the index. */
  blobs: [before: string, after: string]
  /** Git's modes, such as `100644`. A side that lacks the file has zeros. */
  modes: [before: string, after: string]
}

export interface TrackedChanges {
  files: ChangedFile[]
  /** By path. */
  entries: Map<string, Entry>
  uncounted: Uncounted
  /** The untracked files that were compared too. */
  entered?: Set<string>
}

/** `env` may name another index. */
export async function trackedChanges(
  unfiltered: UnfilteredGit,
  top: string,
  against: string,
  compared: Comparisons,
  env?: { GIT_INDEX_FILE: string },
): Promise<TrackedChanges> {
  const git = unfiltered.with({ env, options: ['-c', `core.bigFileThreshold=${HUGE_BYTES}`] })
  // Git's plumbing does not read this setting.
  const algorithm = unfiltered.settings.get('diff.algorithm')
  const counting = [...COUNTING, ...(algorithm ? [`--diff-algorithm=${algorithm}`] : [])]
  const uncounted: Uncounted = new Map()
  const [entries, submodules] = await Promise.all([
    git.run(top, [...counting, '-M', against, '--']).then(countedIn, async (error: unknown) => {
      const { lacking, rest } = await inPartialClone(git, top, against, error)
      for (const { file } of lacking) uncounted.set(file.path, 'notFetched')
      return [...lacking, ...rest]
    }),
    submodulesWithChanges(unfiltered, top, compared),
  ])
  for (const path of await filteredAmong(git, top, pathsOf(entries), unfiltered.filters))
    uncounted.set(path, 'filtered')
  for (const { file } of entries) if (uncounted.has(file.path)) file.lines = null

  // Git drops a file that was only touched when it counts the lines. These it could not count.
  const doubted = entries.filter(
    ({ file, modes, blobs }) =>
      file.status === 'modified' && !file.lines && modes[0] === modes[1] && isUnread(blobs[1]),
  )
  const atBase = new Map(doubted.map(({ file, blobs }) => [file.path, blobs[0]]))
  const unchanged = await unchangedFiles(git, top, pathsOf(doubted), compared, atBase)
  const files = entries.filter((entry) => !unchanged.has(entry.file.path) && !isSame(entry)).map(({ file }) => file)
  const listed = new Set(files.map(({ path }) => path))
  for (const path of submodules)
    if (!listed.has(path)) files.push({ path, from: null, status: 'modified', lines: null })
  return { files, entries: new Map(entries.map((entry) => [entry.file.path, entry])), uncounted }
}

/** Git counts no line of a file that differs only in line ends which it converts, and some versions still list it. */
function isSame({ file: { status, lines }, modes }: Entry): boolean {
  return status === 'modified' && modes[0] === modes[1] && lines?.added === 0 && lines.removed === 0
}

function pathsOf(entries: Entry[]): string[] {
  return entries.map(({ file }) => file.path)
}

function isUnread(blob: string): boolean {
  return /^0+$/.test(blob)
}

/** The raw entries come first and give each status. A text file that was only touched has one, but no count. */
function parseListing(listing: string): { all: Entry[]; counted: Entry[] } {
  const fields = fieldsOf(listing)
  const all = new Map<string, Entry>()
  const counted: Entry[] = []
  for (let at = 0; at < fields.length;) {
    const field = fields[at++] ?? ''
    if (field.startsWith(':')) {
      const [modeBefore = '', modeAfter = '', before = '', after = '', [letter = ''] = ''] = field.slice(1).split(' ')
      const from = letter === 'R' ? (fields[at++] ?? '') : null
      const file = { path: fields[at++] ?? '', from, status: STATUSES[letter] ?? 'modified', lines: null }
      all.set(file.path, { file, blobs: [before, after], modes: [modeBefore, modeAfter] })
      continue
    }
    const [added = '', removed = '', ...name] = field.split('\t')
    // A rename has its two paths in fields of their own.
    const entry = all.get(name.join('\t') || (fields[(at += 2) - 1] ?? ''))
    if (!entry) continue
    if (added !== '-') entry.file.lines = { added: Number(added), removed: Number(removed) }
    counted.push(entry)
  }
  return { all: [...all.values()], counted }
}

function countedIn(listing: string): Entry[] {
  return parseListing(listing).counted
}

/** Counts around the blobs that a partial clone has not fetched. Rejects with `failure` if those were not its cause. */
async function inPartialClone(
  git: Git,
  top: string,
  against: string,
  failure: unknown,
): Promise<{ lacking: Entry[]; rest: Entry[] }> {
  const search = ['rev-list', '--objects', '--quiet', '--no-walk', '--missing=print', '--ignore-missing']
  const missing = new Set((await git.run(top, [...search, against, 'HEAD', '--']).catch(() => '')).match(/\w+/g))
  if (missing.size === 0) throw failure
  const { all } = parseListing(await git.run(top, [...DIFF_INDEX, '-z', '--raw', against, '--']))
  const isLacking = ({ blobs }: Entry): boolean => blobs.some((blob) => missing.has(blob))
  const others = pathsOf(all.filter((entry) => !isLacking(entry)))
  return {
    lacking: all.filter(isLacking),
    rest: countedIn(await runOnPaths(git, top, [...COUNTING, against], others)),
  }
}

/** The paths that git would pass through a filter. */
async function filteredAmong(git: Git, top: string, paths: string[], filters: string[]): Promise<string[]> {
  if (filters.length === 0) return []
  const attributes = await attributesOf(git, top, ['filter'], paths)
  return attributes.filter(({ value }) => filters.includes(value)).map(({ path }) => path)
}

/** The submodules with uncommitted changes to tracked files, less those that the config says to overlook. */
async function submodulesWithChanges(git: Git, top: string, compared: Comparisons): Promise<string[]> {
  const { host } = git
  if (!(await statOf(host, top, '.gitmodules'))?.isFile()) return []
  // Git fails if no key matches. The repository's own config comes last, and so overrules `.gitmodules`.
  const read = (...source: string[]): Promise<[string, string][]> =>
    git.run(top, ['config', '-z', ...source, '--get-regexp', '^submodule\\.']).then(settingsIn, () => [])
  const settings = new Map((await Promise.all([read('--file', '.gitmodules'), read()])).flat())
  const named = [...settings]
    .filter(
      ([key]) => key.endsWith('.path') && !/^(dirty|all)$/.test(settings.get(key.replace(/path$/, 'ignore')) ?? ''),
    )
    .map(([, path]) => path)
  // Only the index says that a path is a submodule's. Git refuses one that leads out of the working tree.
  const paths = fieldsOf(await runOnPaths(git, top, ['ls-files', '--stage', '-z'], named).catch(() => ''))
    .filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
  const markers = await withinTree(host, top, [...new Set(paths.map((path) => `${path}/.git`))])
  const changed = await pLimit(FILES_AT_ONCE).map(markers, async (marker) => {
    if (!(await statOf(host, top, marker))) return []
    const path = marker.slice(0, -'/.git'.length)
    const inner = host.path.join(top, path)
    const { files } = await trackedChanges(await withoutFilters(git, inner), inner, 'HEAD', compared)
    return files.length > 0 ? [path] : []
  })
  return changed.flat()
}
