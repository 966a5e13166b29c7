import { copyFile, rm } from 'node:fs/promises'
import { CANNOT_KEEP } from '../../../shared/words/removal.ts'
import { randomId } from '../../process/identity.ts'
import { TooMuchOutputError } from '../../process/run-child.ts'
import { fieldsOf, type Git } from '../git/git.ts'
import { unchangedFiles } from '../git/unchanged-files.ts'
import { withoutPrograms } from '../git/without-programs.ts'
import { statOf } from './files.ts'

/** Some two million paths, and half of what a string can hold. */
const LISTING_BYTES = 256 * 2 ** 20

export const SUBMODULE_MODE = '160000'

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

/** A git that can list every file of a very large worktree. */
export function withLongListings(git: Git, outputLimitBytes = LISTING_BYTES): Git {
  return {
    ...git,
    output: (cwd, args, purpose) =>
      git.output(cwd, args, { ...purpose, outputLimitBytes }).catch((error: unknown) => {
        throw error instanceof TooMuchOutputError ? new Error(CANNOT_KEEP.tooManyFiles) : error
      }),
  }
}

export async function indexOf(git: Git, path: string): Promise<IndexEntry[]> {
  return fieldsOf(await git.output(path, ['ls-files', '--stage', '-v', '-z'])).map((entry) => {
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
  const guarded = withoutPrograms(git)
  const fields = fieldsOf(
    await guarded.output(path, ['status', ...options, `--ignore-submodules=${submodules}`], { env }),
  )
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
  const stats = await Promise.all(flagged.map(({ name }) => statOf(host, host.path.join(path, name))))
  // A file that a sparse checkout leaves out has not been deleted.
  const hiding = flagged.filter(({ isSkipped }, at) => stats[at] || !isSkipped).map(({ name }) => name)
  if (hiding.length === 0) return plainStatusOf(git, path, 'dirty')

  const env = { GIT_INDEX_FILE: host.path.join(gitFolder, `index-${randomId()}`) }
  const takeFlagsOff = async (): Promise<boolean> => {
    await copyFile(host.outsidePath(host.path.join(gitFolder, 'index')), host.outsidePath(env.GIT_INDEX_FILE))
    for (const flag of ['--no-assume-unchanged', '--no-skip-worktree'])
      await withoutPrograms(git).output(path, ['update-index', flag, '-z', '--stdin'], {
        env,
        input: `${hiding.join('\0')}\0`,
      })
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
export function unreferenced(...starts: string[]): string[] {
  return ['rev-list', '--count', '--ignore-missing', ...starts, '--not', '--branches', '--tags', '--remotes']
}
