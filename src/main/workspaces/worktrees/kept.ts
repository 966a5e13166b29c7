// What is kept of a removed worktree: a ref under `refs/tender/removed/` holds its commits and its staged work against
// `git gc`, and a folder under `.git/tender/removed/` its files. Those never become git objects, so no push can send them.
import { copyFile, mkdir, stat } from 'node:fs/promises'
import * as z from 'zod'
import { KEPT_DAYS, type RemovedWorktree } from '../../../shared/removal.ts'
import type { Worktree } from '../../../shared/workspace.ts'
import type { Host } from '../../hosts/host.ts'
import { randomId } from '../../process/identity.ts'
import { namesIn } from '../../storage/folders.ts'
import { readStored, writeStored } from '../../storage/stored-file.ts'
import type { Git } from '../git.ts'
import type { Contents } from './contents.ts'
import { copyFiles, deleteTree, statOf } from './files.ts'
import { branchOf, tipOf } from './make.ts'

const KEPT_MS = KEPT_DAYS * 86_400_000

/** A worktree's own settings, among git's files for it. Without them, a sparse checkout would come back hiding edits. */
const SETTINGS = ['config.worktree', 'info/sparse-checkout']

const AUTHOR = {
  GIT_AUTHOR_NAME: 'Tender',
  GIT_AUTHOR_EMAIL: '',
  GIT_COMMITTER_NAME: 'Tender',
  GIT_COMMITTER_EMAIL: '',
}

const RECORD = {
  schema: z.object({
    path: z.string(),
    /** The branch that the worktree was made for, and the commit that this was at. */
    branch: z.string(),
    tip: z.string().nullable(),
    base: z.string().optional(),
    /** The branch that was checked out. Null if HEAD was detached. */
    checkedOut: z.string().nullable(),
    head: z.string(),
    port: z.number(),
    removedAt: z.number(),
    files: z.array(z.string()),
    missing: z.array(z.string()),
    uncommitted: z.number(),
  }),
}

export type Kept = z.infer<typeof RECORD.schema> & { id: string; repository: string; folder: string }

/** Copies all that is to be kept. The record is written last, so a copy without one is incomplete. */
export async function keep(
  git: Git,
  place: { path: string; port: number; worktree: Worktree },
  contents: Contents,
): Promise<Kept> {
  const { host } = git
  const { path, port, worktree } = place
  const { repository, branch, base } = worktree
  const id = randomId()
  const folder = host.path.join(await storeOf(git, repository), id)
  const inFolder = (name: string): string => host.path.join(folder, name)
  try {
    await mkdir(host.outsidePath(folder), { recursive: true, mode: 0o700 })
    await copyFile(host.outsidePath(host.path.join(contents.gitFolder, 'index')), host.outsidePath(inFolder('index')))
    await copySettings(host, contents.gitFolder, folder)
    const env = { ...AUTHOR, GIT_INDEX_FILE: inFolder('index') }
    await git.output(path, ['update-index', '--no-split-index'], { env })
    const [staged, head, tip, checkedOut] = await Promise.all([
      git.output(path, ['write-tree'], { env }),
      git.output(path, ['rev-parse', '--verify', 'HEAD']),
      tipOf(git, path, branch),
      branchOf(git, path),
    ])
    const parents = [...new Set([head, tip ?? head])].flatMap((parent) => ['-p', parent])
    const commit = await git.output(
      path,
      ['commit-tree', '--no-gpg-sign', ...parents, '-m', `Staged in ${branch}`, staged],
      { env },
    )
    await git.output(repository, ['update-ref', refOf(id), commit])
    const { files, missing, preview } = contents
    await copyFiles(host, path, inFolder('files'), files)
    const record = {
      path,
      branch,
      tip,
      base,
      checkedOut,
      head,
      port,
      files,
      missing,
      removedAt: Date.now(),
      uncommitted: preview.work.count,
    }
    await writeStored(host.outsidePath(inFolder('record.json')), RECORD, record)
    return { ...record, id, repository, folder }
  } catch (error) {
    await forget(git, { id, repository, folder }).catch(() => {})
    throw error
  }
}

export async function copySettings(host: Host, from: string, to: string): Promise<void> {
  for (const name of SETTINGS) {
    // A new worktree begins with the settings of the main one.
    await deleteTree(host, host.path.join(to, name))
    if (await statOf(host, host.path.join(from, name))) await copyFiles(host, from, to, [name])
  }
}

/** What is kept in a repository, latest first. It deletes what has been kept long enough. */
export async function keptIn(git: Git, repository: string): Promise<Kept[]> {
  const { host } = git
  const store = await storeOf(git, repository)
  const all: Kept[] = []
  for (const id of (await namesIn(host.outsidePath(store))).filter((name) => /^[0-9a-f]{32}$/.test(name))) {
    const folder = host.path.join(store, id)
    const stored = await readStored(host.outsidePath(host.path.join(folder, 'record.json')), RECORD)
    if (stored.kind !== 'found' && stored.kind !== 'missing') continue
    const since =
      stored.kind === 'found'
        ? stored.value.removedAt
        : await stat(host.outsidePath(folder)).then(({ mtimeMs }) => mtimeMs, Date.now)
    if (Date.now() - since > KEPT_MS) await forget(git, { id, repository, folder })
    else if (stored.kind === 'found') all.push({ ...stored.value, id, repository, folder })
  }
  return all.sort((a, b) => b.removedAt - a.removedAt)
}

export async function forget(
  git: Git,
  { id, repository, folder }: Pick<Kept, 'id' | 'repository' | 'folder'>,
): Promise<void> {
  // The record goes first, so that half of a copy is never offered.
  await deleteTree(git.host, git.host.path.join(folder, 'record.json'))
  await git.output(repository, ['update-ref', '-d', refOf(id)])
  await deleteTree(git.host, folder)
}

/** Where a worktree's folder lies between its removal and the end of its deletion. */
export function trashOf({ host }: Git, { path, id }: Kept): string {
  return host.path.join(host.path.dirname(path), `.removed-${id}`)
}

export function summaryOf({ host }: Git, { id, repository, branch, removedAt, uncommitted }: Kept): RemovedWorktree {
  return { id, hostId: host.id, repository, branch, removedAt, files: uncommitted }
}

function refOf(id: string): string {
  return `refs/tender/removed/${id}`
}

async function storeOf(git: Git, repository: string): Promise<string> {
  const common = await git.output(repository, ['rev-parse', '--git-common-dir'])
  return git.host.path.resolve(repository, common, 'tender', 'removed')
}
