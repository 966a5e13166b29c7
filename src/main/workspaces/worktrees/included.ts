import { mkdir, readlink, symlink } from 'node:fs/promises'
import { isFolder } from '../../hosts/answering.ts'
import type { Host } from '../../hosts/host.ts'
import { asGitError, fieldsOf, type Git } from '../git/git.ts'
import { copyFiles, statOf, withinTree } from './files.ts'

/** At the top of a repository, in the syntax of .gitignore. */
const LIST = '.worktreeinclude'

/** A cancel is noticed after so many files. */
const FILES_A_BATCH = 256

/** The files of a working tree that are ignored and that a list names. `listsIn` are the folders whose lists count. */
export async function includedFiles(git: Git, top: string, listsIn = [top]): Promise<string[]> {
  const named = new Set<string>()
  for (const list of listsIn.map((folder) => git.host.path.join(folder, LIST))) {
    if (!(await statOf(git.host, list))) continue
    const matching = await git.run(top, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${list}`])
    // A name that ends in a slash is another repository.
    for (const path of fieldsOf(matching)) if (!path.endsWith('/')) named.add(path)
  }
  if (named.size === 0) return []
  // With `./` in front, no name is read as a pattern of git's.
  const input = [...named].map((path) => `./${path}\0`).join('')
  const ignored = await git
    .run(top, ['check-ignore', '-z', '--stdin'], { input })
    .catch((error: unknown) => (asGitError(error).status === 1 ? '' : Promise.reject(error)))
  return fieldsOf(ignored).map((path) => path.slice('./'.length))
}

/** Copies included files into a new worktree. Nothing is overwritten, and one that fails does not keep back the rest. */
export async function copyIncluded(
  host: Host,
  from: string,
  to: string,
  names: string[],
  signal?: AbortSignal,
): Promise<void> {
  const wanted = await withinTree(host, to, names)
  const links = new Set<string>()
  const failures: unknown[] = []
  const note = (error: unknown): void => void failures.push(error)
  for (let start = 0; start < wanted.length; start += FILES_A_BATCH) {
    signal?.throwIfAborted()
    const batch = wanted.slice(start, start + FILES_A_BATCH)
    const stats = await Promise.all(batch.map((name) => statOf(host, from, name)))
    for (const [at, name] of batch.entries()) if (stats[at]?.isSymbolicLink()) links.add(name)
    const files = batch.filter((name) => !links.has(name))
    await copyFiles(host, from, to, files).catch(note)
  }
  // Links come last, when it is known which of their targets the worktree has.
  for (const name of links) {
    signal?.throwIfAborted()
    await copyLink(host, { from, to }, name, links).catch(note)
  }
  if (failures.length > 0) throw failures[0]
}

/** A relative link leads to the worktree's own file if it has one, and otherwise to the same file as the original. */
async function copyLink(host: Host, { from, to }: { from: string; to: string }, name: string, links: Set<string>) {
  const { path } = host
  const [source, copy] = [path.join(from, name), path.join(to, name)]
  if (await statOf(host, copy)) return
  const isLocal = host.id === 'local'
  let target = isLocal ? await readlink(source) : (await host.exec('/bin/readlink', ['--', source])).slice(0, -1)
  if (!path.isAbsolute(target)) {
    const original = path.resolve(path.dirname(source), target)
    const inTree = path.relative(from, original)
    const own = path.join(to, inTree)
    // What the original lacks as well is for the set-up to make.
    const isOwn =
      inTree.split(path.sep)[0] !== '..' &&
      (links.has(inTree.replaceAll(path.sep, '/')) || (await statOf(host, own)) || !(await statOf(host, original)))
    target = isOwn ? path.relative(path.dirname(copy), own) || '.' : original
  }
  await mkdir(host.outsidePath(path.dirname(copy)), { recursive: true })
  // On Windows a junction, as npm and pnpm make, is the one kind of link that needs no privilege.
  const isJunction = path.sep === '\\' && (await isFolder(source))
  await (isLocal
    ? symlink(target, copy, isJunction ? 'junction' : null)
    : host.exec('/bin/ln', ['-s', '--', target, copy]))
}
