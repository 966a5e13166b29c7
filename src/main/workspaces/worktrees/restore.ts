import { copyFile } from 'node:fs/promises'
import { type Git, worktreesOf } from '../git.ts'
import { copyFiles, deleteTree, statOf, withinTree } from './files.ts'
import { unlistGoneFolder } from './gone-folder.ts'
import { copySettings, forget, type Kept, trashOf } from './kept.ts'
import { freePath, type MadeWorktree, tipOf } from './make.ts'
import { gitFolderOf, writeMark } from './mark.ts'

/**
 * Makes a removed worktree again, with its index and its files. It takes nothing over: where its folder is taken it
 * gets another, and where its branch has moved on, a new one. What was kept goes only once all of it is back.
 */
export async function restoreWorktree(git: Git, kept: Kept): Promise<MadeWorktree> {
  const { host } = git
  const { repository, folder, base, tip, head } = kept
  await deleteTree(host, trashOf(git, kept)).catch(() => {})
  // After a kill, git may still list the folder that has gone.
  const isFree = !(await statOf(host, kept.path)) && (await unlistGoneFolder(git, repository, kept.path))
  const path = isFree ? kept.path : await freePath(git, repository, kept.branch)

  const checkedOut = kept.checkedOut && (await branchAt(git, repository, kept.checkedOut, head))
  const isGone = kept.checkedOut !== kept.branch && tip && !(await tipOf(git, repository, kept.branch))
  if (isGone) await branchAt(git, repository, kept.branch, tip)
  await git.output(repository, [
    'worktree',
    'add',
    '--quiet',
    '--no-checkout',
    ...(checkedOut ? [] : ['--detach']),
    '--',
    path,
    checkedOut ?? head,
  ])
  const gitFolder = await gitFolderOf(git, path)
  await copyFile(
    host.outsidePath(host.path.join(folder, 'index')),
    host.outsidePath(host.path.join(gitFolder, 'index')),
  )
  await copySettings(host, folder, gitFolder)
  // An entry of `git add -N` names the empty file, which no tree holds against `git gc`.
  await git.output(path, ['hash-object', '-w', '--stdin'], { input: '' })
  await git.output(path, ['checkout-index', '--all', '--index'])
  // A tracked file can have become a folder, or a folder a file, so every path is cleared before any is filled.
  for (const name of await withinTree(host, path, [...kept.missing, ...kept.files]))
    await deleteTree(host, host.path.join(path, name))
  await copyFiles(host, host.path.join(folder, 'files'), path, kept.files)
  const branch = checkedOut && kept.checkedOut === kept.branch ? checkedOut : kept.branch
  await writeMark(git, path, { repository, branch, base })
  await forget(git, kept)
  return { path: await host.realPath(path), worktree: { repository, branch, base } }
}

/** Gives a branch that is at this commit and free to be checked out: the named one if it can be, or else a new one. */
async function branchAt(git: Git, repository: string, wanted: string, commit: string): Promise<string> {
  const inUse = (await worktreesOf(git, repository)).map(({ branch }) => branch)
  for (let number = 0; ; number++) {
    const name = number === 0 ? wanted : `${wanted}-restored${number > 1 ? `-${number}` : ''}`
    const tip = await tipOf(git, repository, name)
    if (tip === null) await git.output(repository, ['branch', '--no-track', '--', name, commit])
    if ((tip ?? commit) === commit && !inUse.includes(name)) return name
  }
}
