// Reads how a working tree differs from its base. It runs nothing that the repository names, and stores nothing.
import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import pLimit from 'p-limit'
import type { ChangedFile } from '../../../shared/changes.ts'
import { FILES_AT_ONCE } from '../../hosts/answering.ts'
import { QUERY_TIMEOUT_MS } from '../../hosts/query.ts'
import { answerOf, fieldsOf, type Git, runOnPaths } from '../git/git.ts'
import type { Comparisons } from '../git/unchanged-files.ts'
import { type UnfilteredGit, withoutFilters } from '../git/without-filters.ts'
import { statOf } from '../worktrees/files.ts'
import { branchOf, mainFolderOf } from '../worktrees/repository.ts'
import { baseOf, type BaseTip } from './base.ts'
import { changesAsIfStaged } from './staged-copy.ts'
import { type Entry, HUGE_BYTES, type Uncounted } from './tracked-changes.ts'

/** Past this many changed files, an untracked one is listed and its lines are not counted. */
const FILES_COUNTED = 20_000

export interface Checkout {
  git: Git
  top: string
  /** The folder that was opened, from `top`: empty, or ending in `/`. Untracked files outside it are not looked for. */
  prefix: string
  gitFolder: string
  /** The git folder that all of the repository's worktrees share. */
  commonFolder: string
  /** The folder of the main worktree. */
  repository: string
  /** The line counts of untracked files, by path and stamp. */
  counted: Map<string, ChangedFile['lines']>
  compared: Comparisons
}

export interface TreeChanges {
  /** With the config as it was at this look. */
  git: UnfilteredGit
  branch: string | null
  head: string | null
  base: string
  tips: BaseTip[]
  /** The tree that is compared with. */
  against: string
  files: ChangedFile[]
  /** What git says of each file that it has compared, by path. */
  entries: Map<string, Entry>
  uncounted: Uncounted
  /** `files` may list an untracked one as renamed or modified, or not at all. */
  hasUntracked: boolean
  totals: { files: number; added: number; removed: number }
  revision: string
}

/** Null for a folder that is in no working tree. */
export async function checkoutOf(anyGit: Git, folder: string): Promise<Checkout | null> {
  const git = anyGit.with({ unrecorded: true, timeoutMs: QUERY_TIMEOUT_MS })
  const { host } = git
  const questions = [
    '--is-inside-work-tree',
    '--show-prefix',
    '--show-toplevel',
    '--absolute-git-dir',
    '--git-common-dir',
  ]
  const answers = await git.run(folder, ['rev-parse', ...questions]).catch(() => '')
  const [isInside, prefix = '', ...paths] = answers.split('\n')
  const [top, gitFolder, common] = paths.map((path) => path && host.path.resolve(folder, path))
  // With `core.worktree`, a repository can name any other folder as its working tree.
  if (isInside !== 'true' || !top || !gitFolder || !common) return null
  const main = common === gitFolder ? top : mainFolderOf(host, common)
  return {
    git,
    top,
    prefix,
    gitFolder,
    commonFolder: common,
    repository: await host.realPath(main),
    counted: new Map(),
    compared: new Map(),
  }
}

/** `chosen` is the base that the worktree was made from, if Tender made it. */
export async function readChanges(checkout: Checkout, chosen: string | undefined): Promise<TreeChanges> {
  const { top } = checkout
  const [git, { branch, head }, { name: base, tips, against }] = await Promise.all([
    withoutFilters(checkout.git, top),
    headOf(checkout),
    baseOf(checkout.git, top, checkout.repository, chosen),
  ])
  const listing = untrackedFiles(git, checkout)
  const [{ files, entries, uncounted, entered }, untracked] = await Promise.all([
    changesAsIfStaged({ ...checkout, git, against }, listing),
    listing,
  ])
  const unknown = new Set(untracked.filter((path) => !entered?.has(path)))
  for (const file of files) if (file.status === 'added' && entered?.has(file.path)) file.status = 'untracked'
  for (const path of unknown) entries.delete(path)
  const all = [
    ...files.filter(({ path }) => !unknown.has(path)),
    ...[...unknown].map((path): ChangedFile => ({ path, from: null, status: 'untracked', lines: null })),
  ].sort((a, b) => (a.path < b.path ? -1 : 1))
  const stamps = await stampAndCount(checkout, all.slice(0, FILES_COUNTED), unknown)
  const revision = createHash('sha256')
    .update(JSON.stringify([against, all, stamps]))
    .digest('hex')
  const sum = (side: 'added' | 'removed'): number => all.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0)
  const totals = { files: all.length, added: sum('added'), removed: sum('removed') }
  return {
    git,
    totals,
    branch,
    head,
    base,
    tips,
    against,
    files: all,
    entries,
    uncounted,
    hasUntracked: untracked.length > 0,
    revision,
  }
}

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0)
}

async function headOf({ git, top }: Checkout): Promise<Pick<TreeChanges, 'branch' | 'head'>> {
  const answer = await answerOf(git, top, ['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--'])
  const [head = null, ref = ''] = answer?.split('\n') ?? []
  // Git names no branch here before the first commit, or if a tag is called HEAD.
  return { head, branch: /^refs\/heads\/(.*)/.exec(ref)?.[1] ?? (await branchOf(git, top)) }
}

/** None in a home that is a repository of dotfiles, where they are all of the user's other files. */
async function untrackedFiles(git: UnfilteredGit, { top, prefix }: Checkout): Promise<string[]> {
  const { host } = git
  const areHidden = /^(no|false|off|0)$/i.test(git.settings.get('status.showuntrackedfiles') ?? '')
  if (areHidden && prefix === '' && top === (await host.realPath(await host.userHome()).catch(() => null))) return []
  return fieldsOf(await runOnPaths(git, top, ['ls-files', '-z', '--others', '--exclude-standard'], [prefix || '.']))
}

/** Gives a stamp of each file, and fills in the lines of those that git does not know. Only a changed one is read again. */
async function stampAndCount(checkout: Checkout, files: ChangedFile[], unknown: Set<string>): Promise<string[]> {
  const { git, top, counted: earlier } = checkout
  const counted: Checkout['counted'] = new Map()
  const stamps = await pLimit(FILES_AT_ONCE).map(files, async (file) => {
    const path = git.host.path.join(top, file.path)
    const stat = await statOf(git.host, path).catch(() => null)
    const stamp = `${file.path}\0${stat?.size} ${stat?.mtimeMs} ${stat?.ctimeMs}`
    if (!unknown.has(file.path) || !stat) return stamp
    if (stat.isSymbolicLink()) file.lines = { added: 1, removed: 0 }
    else if (earlier.has(stamp)) file.lines = earlier.get(stamp) ?? null
    else if (stat.isFile() && stat.size <= HUGE_BYTES)
      file.lines = await readFile(git.host.outsidePath(path)).then(linesOf, () => null)
    counted.set(stamp, file.lines)
    return stamp
  })
  checkout.counted = counted
  return stamps
}

function linesOf(bytes: Buffer): ChangedFile['lines'] {
  if (isBinary(bytes)) return null
  let added = bytes.length > 0 && bytes.at(-1) !== 10 ? 1 : 0
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) added++
  return { added, removed: 0 }
}
