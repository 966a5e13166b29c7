import { fieldsOf, type Git } from '../git.ts'
import { statOf } from './files.ts'

/** At the top of a repository, in the syntax of .gitignore. */
const LIST = '.worktreeinclude'

/** The files of a working tree that are ignored and that a list names. `listsIn` are the folders whose lists count. */
export async function includedFiles(git: Git, top: string, listsIn = [top]): Promise<string[]> {
  const named = new Set<string>()
  for (const list of listsIn.map((folder) => git.host.path.join(folder, LIST))) {
    if (!(await statOf(git.host, list))) continue
    const matching = await git.output(top, ['ls-files', '-z', '--others', '--ignored', `--exclude-from=${list}`])
    // A name that ends in a slash is another repository.
    for (const path of fieldsOf(matching)) if (!path.endsWith('/')) named.add(path)
  }
  if (named.size === 0) return []
  // With `./` in front, no name is read as a pattern of git's.
  const input = [...named].map((path) => `./${path}\0`).join('')
  const { code, stdout, stderr } = await git.attempt(top, ['check-ignore', '-z', '--stdin'], { input })
  if (code !== 0 && code !== 1) throw new Error(stderr.trim())
  return fieldsOf(stdout).map((path) => path.slice('./'.length))
}
