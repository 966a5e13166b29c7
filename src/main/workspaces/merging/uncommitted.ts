// The work that a commit would take, and the staging of exactly that.
import { createHash } from 'node:crypto'
import pLimit from 'p-limit'
import { MAKING_ERRORS } from '../../../shared/words/making.ts'
import { MERGE_ERRORS } from '../../../shared/words/merging.ts'
import { FILES_AT_ONCE } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'
import { type Checkout, checkoutOf } from '../changes/read-changes.ts'
import { answerOf, type Git } from '../git/git.ts'
import { outsidePathOf, statOf } from '../worktrees/files.ts'
import { operationInProgress } from '../worktrees/in-progress.ts'
import { branchOf } from '../worktrees/repository.ts'
import { plainStatusOf, type StatusEntry } from '../worktrees/status.ts'

export interface Work extends Pick<Checkout, 'top' | 'gitFolder' | 'commonFolder' | 'repository'> {
  branch: string
  head: string
  entries: StatusEntry[]
  /** Differs once the branch, its commit or any of those files does. */
  stamp: string
}

/** Rejects if nothing can be committed there now. It runs nothing that the repository names. */
export async function workIn(git: Git, folder: string): Promise<Work> {
  const { host } = git
  const checkout = await checkoutOf(git, folder)
  if (!checkout) throw new Error(MAKING_ERRORS.noRepository(folder, ''))
  const { top, prefix, gitFolder, commonFolder, repository } = checkout
  if (top === (await host.realPath(await host.userHome()).catch(() => null))) throw new Error(MERGE_ERRORS.home)
  const [branch, head, status] = await Promise.all([
    branchOf(git, top),
    answerOf(git, top, ['rev-parse', '--verify', '--quiet', 'HEAD']),
    plainStatusOf(git, top, 'dirty'),
  ])
  await requireAtRest(git, top, gitFolder, status)
  if (branch === null) throw new Error(MERGE_ERRORS.detached)
  if (head === null) throw new Error(MERGE_ERRORS.noCommit)
  // Git lists a repository inside this one as a folder, and would commit only a pointer to it.
  const entries = status.filter(
    ({ code, name }) => code !== '!!' && (code !== '??' || (name.startsWith(prefix) && !name.endsWith('/'))),
  )
  const stamps = await pLimit(FILES_AT_ONCE).map(entries, async ({ code, name }) => {
    const stat = await statOf(host, top, name)
    if (!stat && name.includes('\ufffd')) throw new Error(MERGE_ERRORS.oddName(name))
    return [code, name, stat?.size, stat?.mtimeMs, stat?.ctimeMs]
  })
  const stamp = createHash('sha256')
    .update(JSON.stringify([branch, head, stamps]))
    .digest('hex')
  return { top, gitFolder, commonFolder, repository, branch, head, entries, stamp }
}

export function pathsOf({ entries }: Work): string[] {
  return [...new Set(entries.map(({ name }) => name))]
}

/** Rejects if git is in the middle of something in a working tree. */
export async function requireAtRest(git: Git, top: string, gitFolder: string, status: StatusEntry[]): Promise<void> {
  const folder = git.host.outsidePath(top)
  const operation = await operationInProgress(git, top, gitFolder)
  if (operation) throw new Error(MERGE_ERRORS.inProgress(operation, folder))
  if (status.some(({ code }) => /U|AA|DD/.test(code))) throw new Error(MERGE_ERRORS.unresolved(folder))
}

export async function requireUnlocked(host: Host, gitFolder: string): Promise<void> {
  if (await statOf(host, gitFolder, 'index.lock'))
    throw new Error(MERGE_ERRORS.locked(outsidePathOf(host, gitFolder, 'index.lock')))
}

/** Stages the work in the index that `git` is set to, and gives its tree. */
export async function stage(git: Git, { top, entries }: Work): Promise<string> {
  const update = async (wanted: (code: string) => boolean, ...options: string[]): Promise<void> => {
    const input = entries.flatMap(({ code, name }) => (wanted(code) ? `${name}\0` : [])).join('')
    if (input !== '') await git.run(top, ['update-index', ...options, '-z', '--stdin'], { input })
  }
  await update((code) => code[1] === 'D', '--force-remove')
  await update((code) => code[1] !== 'D' && code[1] !== ' ', '--add', '--remove', '--replace')
  return git.run(top, ['write-tree'])
}
