// Merges in memory, with no working tree and no index.
import { mkdir, writeFile } from 'node:fs/promises'
import { MERGE_ERRORS } from '../../../shared/words/merging.ts'
import { randomId } from '../../process/identity.ts'
import { asGitError, attributesOf, fieldsOf, type Git, USAGE_ERROR } from '../git/git.ts'
import { againstSetting, type UnfilteredGit } from '../git/without-filters.ts'
import { copyFiles, deleteTree, outsidePathOf } from '../worktrees/files.ts'
import { gitFolderOf } from '../worktrees/repository.ts'

/** Git's own merge of text, which stands in for each driver that the config names. */
const TEXT_DRIVER = 'git merge-file --quiet %A %O %B'

const ANY_AUTHOR = ['-c', 'user.name=Tender', '-c', 'user.email=tender@localhost']

export interface MergedTree {
  tree: string
  /** Null if the merge is clean. */
  conflicts: string[] | null
}

/** The working tree whose commits are merged. */
export interface TrialSource {
  git: UnfilteredGit
  top: string
  commonFolder: string
}

/** A place to try merges in. */
export interface Trial {
  /** Runs nothing that the repository names. Its index and the objects that it writes are thrown away. */
  git: Git
  merge(ours: string, theirs: string): Promise<MergedTree>
  /** Whether one of the user's own drivers, which has not been run, would merge each of these files. */
  haveOwnDrivers(paths: string[]): Promise<boolean>
}

export async function mergeTree(git: Git, cwd: string, ours: string, theirs: string): Promise<MergedTree> {
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ours, theirs]
  try {
    // Only a command on record gives its output when it fails.
    return { tree: fieldsOf(await git.run(cwd, args, { unrecorded: false }))[0] ?? '', conflicts: null }
  } catch (error) {
    const { status, stdout } = asGitError(error)
    if (status === USAGE_ERROR) throw new Error(MERGE_ERRORS.oldGit, { cause: error })
    const [tree, ...conflicts] = fieldsOf(stdout)
    if (status !== 1 || !tree) throw error
    return { tree, conflicts: conflicts.filter(Boolean) }
  }
}

/** A commit on no branch, which only lets a tree be merged. */
export function draftCommit(git: Git, cwd: string, tree: string, ...parents: string[]): Promise<string> {
  const onto = parents.flatMap((parent) => ['-p', parent])
  return git.run(cwd, ['commit-tree', '--no-gpg-sign', ...onto, '-m', 'Draft', tree], { options: ANY_AUTHOR })
}

export async function withTrial<T>(source: TrialSource, work: (trial: Trial) => Promise<T>): Promise<T> {
  const { git: unfiltered, top, commonFolder } = source
  const { host, settings } = unfiltered
  const drivers = [...settings.keys()].flatMap((key) => /^merge\.(.*)\.driver$/s.exec(key)?.[1] ?? [])
  if (drivers.some((name) => name.includes('\ufffd'))) throw new Error(MERGE_ERRORS.oddDriver)
  const folder = host.path.join(await unfiltered.scratchFolder(), `tender-trial-${randomId()}`)
  const inside = (name: string): string => host.path.join(folder, name)
  try {
    await mkdir(outsidePathOf(host, folder, 'objects', 'info'), { recursive: true, mode: 0o700 })
    await writeFile(
      outsidePathOf(host, folder, 'objects', 'info', 'alternates'),
      host.path.join(commonFolder, 'objects'),
    )
    const git = unfiltered.with({
      options: drivers.flatMap((name) => againstSetting(`merge.${name}.driver`, 'TENDER_DRIVER')),
      env: { GIT_OBJECT_DIRECTORY: inside('objects'), GIT_INDEX_FILE: inside('index'), TENDER_DRIVER: TEXT_DRIVER },
    })
    let merge: Trial['merge'] = (ours, theirs) => mergeTree(git, top, ours, theirs)
    if (drivers.length > 0) {
      // Git writes a driver's files into the working tree, so it is given another that has only the attributes.
      const tree = inside('tree')
      await mkdir(host.outsidePath(tree))
      const attributes = fieldsOf(await unfiltered.run(top, ['ls-files', '-z', '--', ':(glob)**/.gitattributes']))
      await copyFiles(host, top, tree, attributes)
      const apart = git.with({ env: { GIT_DIR: await gitFolderOf(unfiltered, top), GIT_WORK_TREE: tree } })
      merge = (ours, theirs) => mergeTree(apart, tree, ours, theirs)
    }
    const haveOwnDrivers = async (paths: string[]): Promise<boolean> => {
      if (drivers.length === 0 || paths.length === 0) return false
      const hasDefault = settings.has('merge.default')
      const attributes = await attributesOf(git, top, ['merge'], paths)
      return attributes.every(({ value }) => drivers.includes(value) || (hasDefault && value === 'unspecified'))
    }
    return await work({ git, merge, haveOwnDrivers })
  } finally {
    await deleteTree(host, folder)
  }
}

/** The paths that differ between two trees or commits. A renamed file has both. */
export async function pathsBetween(git: Git, cwd: string, from: string, to: string): Promise<string[]> {
  return fieldsOf(await git.run(cwd, ['diff-tree', '-r', '-z', '--name-only', '--ignore-submodules=none', from, to]))
}
