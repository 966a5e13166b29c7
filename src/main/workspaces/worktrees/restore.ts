import { mkdir, readdir, writeFile } from 'node:fs/promises'
import { RESTORE_WORDS } from '../../../shared/words/removal.ts'
import type { Host } from '../../hosts/host.ts'
import type { Run } from '../../process/run.ts'
import { namesIn } from '../../storage/folders.ts'
import { answerOf, fieldsOf, type Git, worktreesOf } from '../git/git.ts'
import { allOrNothing, type MadeWorktree, type Making, type Options } from './all-or-nothing.ts'
import { copyFiles, deleteFiles, deleteTree, moveIfOnOneDisk, outsidePathOf, statOf, withinTree } from './files.ts'
import { pathIn } from './folder-tree.ts'
import { unlistGoneFolder } from './gone-folder.ts'
import { CACHE_PREFIX, type StoredWorktree, RECORD_NAME, refOf, stagedCommitOf } from './removed-record.ts'
import { freePath, gitFolderOf, inRepository, removeParentIfEmpty, tipOf, WORKTREES_SUFFIX } from './repository.ts'
import { LINE_END_OPTIONS } from './reproducible-files.ts'

/**
 * Those of git's own files for a worktree that come back: its index, its submodules, and its settings, without which a
 * sparse checkout would hide edits.
 */
const OWN_FILES = ['index', 'config.worktree', 'info/sparse-checkout', 'modules']

/** What is kept, as paths to rename into the worktree, and the folders to make there first. */
interface Moves {
  folders: string[]
  names: string[]
}

/**
 * Makes a removed worktree again, all or nothing. It takes nothing over: where its folder is taken it gets another, and
 * where its branch has moved on, a new one.
 */
export async function restoreWorktree(
  run: Run,
  anyGit: Git,
  removed: StoredWorktree,
  options: Omit<Options, 'repository'> = {},
): Promise<MadeWorktree> {
  const { id, repository, folder, filesFolder, base, tip, head } = removed
  const git = await inRepository(anyGit, repository)
  const { host } = git
  const record = host.path.join(folder, RECORD_NAME)
  if (removed.unfinished) throw new Error(RESTORE_WORDS.unfinished(removed.branch, removed.unfinished))
  const restored = await allOrNothing(run, git, { ...options, repository }, async (making) => {
    // A restore that was killed may have been finished just now.
    if (!(await statOf(host, record))) throw new Error(RESTORE_WORDS.none(removed.branch))
    if (removed.wasMoved && !(await statOf(host, filesFolder)))
      throw new Error(RESTORE_WORDS.filesGone(removed.branch, host.outsidePath(filesFolder)))
    const tree = await stagedCommitOf(git, removed)
    const [path, moves] = await Promise.all([pathFor(git, removed), movesOf(git, removed, tree)])
    const checkOut = removed.checkedOut && (await branchAt(git, making, removed, removed.checkedOut, head))
    const isGone = removed.checkedOut !== removed.branch && tip && !(await tipOf(git, repository, removed.branch))
    if (isGone) await branchAt(git, making, removed, removed.branch, tip)
    const branch = checkOut && removed.checkedOut === removed.branch ? checkOut : removed.branch
    const wanted = {
      path,
      worktree: { repository, branch, base, attemptGroup: removed.attemptGroup },
      commit: head,
      checkOut,
      empty: true,
    }
    const sources = { tree, copiesFrom: filesFolder, movesFrom: { folder: filesFolder, names: moves.names } }
    const made = await making.worktree({ ...wanted, ...sources }, () => fill(git, removed, path, moves, options.signal))
    making.deleteOnceWhole({ paths: [record, filesFolder, folder], refs: [refOf(id)] })
    return made
  })
  await removeParentIfEmpty(host, filesFolder)
  return restored
}

/** Where the worktree was, unless that is taken or the repository has moved away from it. */
async function pathFor(git: Git, { repository, path, branch }: StoredWorktree): Promise<string> {
  const { host } = git
  const free = await freePath(git, repository, branch, path)
  const [parent, home] = [host.path.dirname(path), host.path.dirname(free)]
  const isInPlace = parent.endsWith(WORKTREES_SUFFIX)
    ? parent === (await host.realPath(home).catch(() => home))
    : (await statOf(host, parent)) !== null
  const wanted = isInPlace ? path : host.path.join(home, host.path.basename(path))
  // After a kill, git may still list the folder that has gone.
  return !(await statOf(host, wanted)) && (await unlistGoneFolder(git, repository, wanted)) ? wanted : free
}

/** A folder that git checks files out into is entered, and anything else moves whole. */
async function movesOf(git: Git, { id, repository, filesFolder }: StoredWorktree, tree: string): Promise<Moves> {
  const { host } = git
  const trees = fieldsOf(await git.run(repository, ['ls-tree', '-r', '-d', '-z', tree]))
  const tracked = new Set(trees.flatMap((entry) => /^040000 [^\t]*\t(.*)/s.exec(entry)?.[1] ?? []))
  const outside = (name: string): string => outsidePathOf(host, filesFolder, name)
  const moves: Moves = { folders: (await statOf(host, filesFolder)) ? ['.'] : [], names: [] }
  for (const folder of moves.folders)
    for (const entry of await readdir(outside(folder), { withFileTypes: true })) {
      const name = pathIn(folder, entry.name)
      if (name === '.git' || entry.name.startsWith(`${CACHE_PREFIX}${id}`)) continue
      // A removal lets a name that is not UTF-8 pass only if git has that file as it is.
      if (name.includes('\ufffd') && !(await statOf(host, filesFolder, name))) continue
      const isEntered = entry.isDirectory() && (tracked.has(name) || (await namesIn(outside(name))).length === 0)
      moves[isEntered ? 'folders' : 'names'].push(name)
    }
  return moves
}

async function fill(
  anyGit: Git,
  removed: StoredWorktree,
  path: string,
  { folders, names }: Moves,
  signal?: AbortSignal,
): Promise<void> {
  const git = anyGit.with({ runsPrograms: true, signal })
  const { host } = git
  const { folder, filesFolder, lineEnds } = removed
  const gitFolder = await gitFolderOf(git, path)
  await copyOwnFiles(host, folder, gitFolder)
  // An entry of `git add -N` names the empty file, which no tree holds against `git gc`.
  await git.run(path, ['hash-object', '-w', '--stdin'], { input: '' })
  // Git takes a file of another size than the index notes for changed. The kept index has the sizes that come back.
  const checkOut = ['checkout-index', '--all', ...(lineEnds ? [] : ['--index'])]
  await git.run(path, checkOut, { options: lineEnds && LINE_END_OPTIONS[lineEnds] })
  await deleteFiles(host, path, await withinTree(host, path, removed.missing))
  for (const name of folders) await mkdir(outsidePathOf(host, path, name), { recursive: true })
  for (const name of names) {
    signal?.throwIfAborted()
    const target = host.path.join(path, name)
    await deleteTree(host, target)
    if (!(await moveIfOnOneDisk(host, host.path.join(filesFolder, name), target)))
      await copyFiles(host, filesFolder, path, [name])
  }
  for (const submodule of removed.submodules)
    await connect(git, host.path.join(path, submodule.path), host.path.join(gitFolder, submodule.gitFolder))
  // Or each look at the changes would read every file, since a look never writes the index.
  await answerOf(git, path, ['update-index', '-q', '--ignore-submodules', '--refresh'])
}

async function copyOwnFiles(host: Host, from: string, to: string): Promise<void> {
  const shared = (await namesIn(host.outsidePath(from))).filter((name) => name.startsWith('sharedindex.'))
  for (const name of [...OWN_FILES, ...shared]) {
    // A new worktree begins with the settings of the main one.
    await deleteTree(host, to, name)
    if (await statOf(host, from, name)) await copyFiles(host, from, to, [name])
  }
}

/** A submodule's folder and its repository name each other, and either may have another path now. */
async function connect(git: Git, folder: string, gitFolder: string): Promise<void> {
  const { host } = git
  const [real = '', own = ''] = await Promise.all([folder, gitFolder].map((path) => host.realPath(path)))
  const between = (from: string, to: string): string => host.path.relative(from, to).replaceAll(host.path.sep, '/')
  // Git for Windows hides this file, and a hidden one cannot be written over.
  await deleteTree(host, real, '.git')
  await writeFile(outsidePathOf(host, real, '.git'), `gitdir: ${between(real, own)}\n`)
  const setting = ['config', '--file', host.path.join(own, 'config'), 'core.worktree', between(own, real)]
  await git.run(host.path.parse(own).root, setting)
}

/** Gives a branch that is at this commit and free to be checked out: the named one if it can be, or else a new one. */
async function branchAt(
  git: Git,
  making: Making,
  removed: StoredWorktree,
  wanted: string,
  commit: string,
): Promise<string> {
  const { repository } = removed
  const inUse = (await worktreesOf(git, repository)).map(({ branch }) => branch)
  for (let number = 0; ; number++) {
    const name = number === 0 ? wanted : `${wanted}-restored${number > 1 ? `-${number}` : ''}`
    const tip = await tipOf(git, repository, name)
    if (inUse.includes(name) || (tip ?? commit) !== commit) continue
    if (tip !== null) return name
    await making.branch(name, commit)
    if (name === removed.branch) await restoreSettings(git, removed)
    return name
  }
}

async function restoreSettings(git: Git, { repository, branch, branchSettings }: StoredWorktree): Promise<void> {
  const seen = new Set<string>()
  for (const [key, value] of branchSettings) {
    // A key can have several values.
    const how = seen.has(key) ? '--add' : '--replace-all'
    await git.run(repository, ['config', '--local', how, `branch.${branch}.${key}`, value], { runsPrograms: true })
    seen.add(key)
  }
}
