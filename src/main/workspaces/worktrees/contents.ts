// What a worktree holds that a fresh checkout would not.
import { createHash } from 'node:crypto'
import { access, constants, readdir } from 'node:fs/promises'
import { codeOf } from '../../../shared/errors.ts'
import type { RemovalPreview } from '../../../shared/removal.ts'
import { CANNOT_KEEP, GIT_ERRORS } from '../../../shared/words/removal.ts'
import type { Worktree } from '../../../shared/workspace.ts'
import type { Host } from '../../hosts/host.ts'
import { type Git, worktreesOf } from '../git.ts'
import { folderExists, foldersAround } from '../seal.ts'
import { statOf, withinTree } from './files.ts'
import { includedFiles } from './included.ts'
import { innerRepositories } from './inner-repositories.ts'
import { gitFolderOf, MARK } from './mark.ts'
import { filteredFiles, statusOf, UNREFERENCED } from './status.ts'

const PATHS_SHOWN = 1000
const MOST = { files: 100_000, gigabytes: 10 }

/** What git leaves among a worktree's own files while each of these is unfinished. */
const IN_PROGRESS: Record<string, string | undefined> = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  sequencer: 'cherry-pick or revert',
  BISECT_LOG: 'bisection',
}

export interface Contents {
  gitFolder: string
  /** The files and links to keep. */
  files: string[]
  /** Tracked paths at which there is no file now. */
  missing: string[]
  /** Every path that the preview counts. */
  counted: Set<string>
  /** Differs once a file to keep, the index or a commit has changed. */
  stamp: string
  preview: RemovalPreview
}

/** Rejects if the folder is not one that Tender may delete, or if it holds something that cannot be kept. */
export async function contentsOf(git: Git, path: string, worktree: Worktree): Promise<Contents> {
  const { host } = git
  const gitFolder = await checkDeletable(git, path, worktree.repository)
  const [inner, { status, overlooked }, filtered, included, commits, merge, tips] = await Promise.all([
    innerRepositories(git, path, gitFolder),
    statusOf(git, path, gitFolder),
    filteredFiles(git, path),
    includedFiles(git, path, [path, worktree.repository]),
    git.output(path, UNREFERENCED),
    mergeOf(git, worktree),
    git.output(path, ['rev-list', '--no-walk', '--ignore-missing', 'HEAD', `refs/heads/${worktree.branch}`, '--']),
  ])
  if (status.some(({ code }) => /U|AA|DD/.test(code))) throw new Error(CANNOT_KEEP.conflicts)
  const changed = [
    ...new Set(status.filter(({ code, name }) => code !== '!!' && !name.endsWith('/')).map(({ name }) => name)),
  ]
  const wanted = [...changed, ...included, ...overlooked, ...filtered]
  if (wanted.length > MOST.files) throw new Error(CANNOT_KEEP.tooMuch(MOST.files, MOST.gigabytes))

  const reachable = await withinTree(host, path, wanted)
  const stats = await Promise.all(reachable.map((name) => statOf(host, host.path.join(path, name))))
  const files = new Set(reachable.filter((_, at) => stats[at]?.isFile() || stats[at]?.isSymbolicLink()))
  const odd = wanted.find((name) => name.includes('\ufffd') && !files.has(name))
  if (odd) throw new Error(CANNOT_KEEP.oddName(odd))
  const bytes = stats.reduce((sum, stat) => sum + (stat?.size ?? 0), 0)
  if (bytes > MOST.gigabytes * 1e9) throw new Error(CANNOT_KEEP.tooMuch(MOST.files, MOST.gigabytes))
  await Promise.all(reachable.filter((_, at) => stats[at]?.isFile()).map((name) => checkReadable(host, path, name)))

  const ignored = status.filter(({ code, name }) => code === '!!' && !files.has(name)).map(({ name }) => name)
  const notKept = [...new Set([...ignored, ...inner.map((name) => `${name}/`)])].sort()
  const consent = digestOf([changed, notKept, commits, merge?.isMerged])
  const written = stats.map((stat) => [stat?.size, stat?.mtimeMs, stat?.mode])
  const listed = (paths: string[]): RemovalPreview['work'] => ({
    paths: paths.slice(0, PATHS_SHOWN),
    count: paths.length,
  })
  return {
    gitFolder,
    files: [...files],
    missing: changed.filter((name) => !files.has(name) && !inner.includes(name)),
    stamp: digestOf([consent, status, tips, reachable, written]),
    counted: new Set([...changed, ...notKept]),
    preview: { consent, work: listed(changed), commits: Number(commits), notKept: listed(notKept), merge },
  }
}

function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex')
}

/** A container often leaves files that belong to root. */
function checkReadable(host: Host, path: string, name: string): Promise<void> {
  return access(host.outsidePath(host.path.join(path, name)), constants.R_OK).catch((error: unknown) => {
    if (codeOf(error) === 'EACCES') throw new Error(CANNOT_KEEP.unreadable(name))
  })
}

/** Gives the folder of git's own files for the worktree. */
async function checkDeletable(git: Git, path: string, repository: string): Promise<string> {
  const { host } = git
  const [, ...linked] = await worktreesOf(git, repository)
  const listed = linked.find((one) => one.path === path)
  if (!listed || (await host.realPath(path)) !== path) throw new Error(GIT_ERRORS.notOurs(path))
  const gitFolder = await gitFolderOf(git, path)
  const names = await readdir(host.outsidePath(gitFolder))
  if (!names.includes(MARK)) throw new Error(GIT_ERRORS.notOurs(path))
  if (listed.isLocked) throw new Error(CANNOT_KEEP.locked(path))
  const inner = linked.find((other) => other !== listed && foldersAround(host, other.path).includes(path))
  if (inner && (await folderExists(host, inner.path))) throw new Error(GIT_ERRORS.holdsWorktree(inner.path))
  const unfinished = Object.keys(IN_PROGRESS).find((name) => names.includes(name))
  if (unfinished) throw new Error(CANNOT_KEEP.inProgress(IN_PROGRESS[unfinished] ?? unfinished))
  return gitFolder
}

async function mergeOf(git: Git, { repository, branch, base }: Worktree): Promise<RemovalPreview['merge']> {
  const into = base ?? (await worktreesOf(git, repository))[0]?.branch
  if (!into || into === branch) return null
  const { code } = await git.attempt(repository, ['merge-base', '--is-ancestor', `refs/heads/${branch}`, into])
  return code === 0 || code === 1 ? { base: into, isMerged: code === 0 } : null
}
