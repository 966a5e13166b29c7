import { rm } from 'node:fs/promises'
import { randomId } from '../../process/identity.ts'
import { fieldsOf, type Git } from '../git/git.ts'
import { unchangedFiles } from '../git/unchanged-files.ts'
import { withoutFilters } from '../git/without-filters.ts'
import { copyIndex, statOf } from './files.ts'

export interface IndexEntry {
  name: string
  mode: string
  object: string
  /** Set for `assume-unchanged` and `skip-worktree`, which hide its edits from git. */
  isOverlooked: boolean
  isSkipped: boolean
}

export interface StatusEntry {
  code: string
  name: string
}

export async function indexOf(git: Git, path: string): Promise<IndexEntry[]> {
  return fieldsOf(await git.run(path, ['ls-files', '--stage', '-v', '-z'])).map((entry) => {
    const [tag = '', mode = '', object = ''] = entry.split(' ', 3)
    const name = entry.slice(entry.indexOf('\t') + 1)
    return { name, mode, object, isOverlooked: /[a-zS]/.test(tag), isSkipped: /s/i.test(tag) }
  })
}

/** git's status of each file. `submodules` says which of their changes to ignore. */
export async function plainStatusOf(
  git: Git,
  path: string,
  submodules: 'dirty' | 'all',
  env?: { GIT_INDEX_FILE: string },
): Promise<StatusEntry[]> {
  // The options overrule settings that hide changes.
  const options = ['--porcelain', '-z', '--no-renames', '-uall', '--ignored=matching']
  const guarded = await withoutFilters(git, path)
  const fields = fieldsOf(await guarded.run(path, ['status', ...options, `--ignore-submodules=${submodules}`], { env }))
  const entries = fields.map((entry) => ({ code: entry.slice(0, 2), name: entry.slice('XY '.length) }))
  const doubted = entries.filter(({ code }) => code[1] === 'M').map(({ name }) => name)
  const same = await unchangedFiles(guarded, path, doubted)
  return entries
    .map(({ code, name }) => ({ code: same.has(name) ? `${code[0]} ` : code, name }))
    .filter(({ code }) => code !== '  ')
}

/** The same with the edits that git has been told to overlook, and without the files inside submodules. */
export async function statusOf(git: Git, path: string, gitFolder: string, index: IndexEntry[]): Promise<StatusEntry[]> {
  const { host } = git
  const flagged = index.filter(({ isOverlooked }) => isOverlooked)
  const stats = await Promise.all(flagged.map(({ name }) => statOf(host, path, name)))
  // A file that a sparse checkout leaves out has not been deleted.
  const hiding = flagged.filter(({ isSkipped }, at) => stats[at] || !isSkipped).map(({ name }) => name)
  if (hiding.length === 0) return plainStatusOf(git, path, 'dirty')

  const env = { GIT_INDEX_FILE: host.path.join(gitFolder, `index-${randomId()}`) }
  const takeFlagsOff = async (): Promise<boolean> => {
    await copyIndex(host, gitFolder, env.GIT_INDEX_FILE)
    const [unfiltered, input] = [await withoutFilters(git, path), `${hiding.join('\0')}\0`]
    for (const flag of ['--no-assume-unchanged', '--no-skip-worktree'])
      await unfiltered.run(path, ['update-index', flag, '-z', '--stdin'], { env, input })
    return true
  }
  try {
    if (await takeFlagsOff().catch(() => false)) return await plainStatusOf(git, path, 'dirty', env)
    // A full disk has no room for the copy of the index, so each of those files counts as edited.
    return [...(await plainStatusOf(git, path, 'dirty')), ...hiding.map((name) => ({ code: ' M', name }))]
  } finally {
    await rm(host.outsidePath(env.GIT_INDEX_FILE), { force: true })
  }
}

/** Counts the commits that only `starts` hold. */
export function countUnreferencedArgs(...starts: string[]): string[] {
  return ['rev-list', '--count', '--ignore-missing', ...starts, '--not', '--branches', '--tags', '--remotes']
}
