import { copyFile, rm } from 'node:fs/promises'
import { randomId } from '../../process/identity.ts'
import { fieldsOf, type Git } from '../git.ts'
import { statOf } from './files.ts'

/**
 * git's status of each file, with the edits that `assume-unchanged` and `skip-worktree` hide from it. Files with those
 * flags are `overlooked`: git would not check them all out again.
 */
export async function statusOf(
  git: Git,
  path: string,
  gitFolder: string,
): Promise<{ status: { code: string; name: string }[]; overlooked: string[] }> {
  const { host } = git
  const flagged = fieldsOf(await git.output(path, ['ls-files', '-v', '-z'])).filter((entry) => /^[a-zS] /.test(entry))
  const names = flagged.map((entry) => entry.slice('h '.length))
  const stats = await Promise.all(names.map((name) => statOf(host, host.path.join(path, name))))
  // A file that a sparse checkout leaves out has not been deleted.
  const hiding = names.filter((_, at) => stats[at] || !/^s/i.test(flagged[at] ?? ''))
  const copy = host.path.join(gitFolder, `index-${randomId()}`)
  const env = hiding.length > 0 ? { GIT_INDEX_FILE: copy } : undefined
  try {
    if (env) await copyFile(host.outsidePath(host.path.join(gitFolder, 'index')), host.outsidePath(copy))
    for (const flag of env ? ['--no-assume-unchanged', '--no-skip-worktree'] : [])
      await git.output(path, ['update-index', flag, '-z', '--stdin'], { env, input: `${hiding.join('\0')}\0` })
    // The options overrule settings that hide changes.
    const options = ['--porcelain', '-z', '--no-renames', '-uall', '--ignored=matching', '--ignore-submodules=none']
    const entries = fieldsOf(await git.output(path, ['status', ...options], { env }))
    return {
      status: entries.map((entry) => ({ code: entry.slice(0, 2), name: entry.slice('XY '.length) })),
      overlooked: hiding,
    }
  } finally {
    await rm(host.outsidePath(copy), { force: true })
  }
}

/** Counts the commits that only HEAD holds. */
export const UNREFERENCED = [
  'rev-list',
  '--count',
  '--ignore-missing',
  'HEAD',
  '--not',
  '--branches',
  '--tags',
  '--remotes',
]

/** Tracked files that pass through a filter, which may drop part of them, as nbstripout does. Git LFS drops nothing. */
export async function filteredFiles(git: Git, path: string): Promise<string[]> {
  const pathspecs = ['.', ':(exclude,attr:!filter)', ':(exclude,attr:filter=lfs)']
  return fieldsOf(await git.output(path, ['ls-files', '-z', '--', ...pathspecs]))
}
