// The tracked files that a checkout gives back byte for byte, which therefore need not be kept.
import { posix } from 'node:path'
import pLimit from 'p-limit'
import { fieldsOf, type Git } from '../git/git.ts'
import { AT_ONCE, statOf } from './files.ts'
import type { IndexEntry, StatusEntry } from './status.ts'

/** The settings of that checkout, which overrule the user's. Most of a worktree's text files decide between them. */
export const LINE_END_OPTIONS = {
  lf: ['-c', 'core.autocrlf=false', '-c', 'core.eol=lf'],
  crlf: ['-c', 'core.autocrlf=true'],
}

export type LineEnds = keyof typeof LINE_END_OPTIONS

/** Any of these attributes can change more than line ends. A filter may drop part of a file, as nbstripout does. */
const UNFILTERED = ':(attr:!filter !ident !working-tree-encoding !crlf)'

/** Git LFS drops nothing. */
const IN_LFS = ':(attr:filter=lfs)'

const EOL_ENTRY = /^i\/(\S*) +w\/(\S*) +attr\/([^\t]*)\t(.*)$/s

interface TextFile {
  name: string
  /** The line ends in the index and on disk, in git's words: `lf`, `crlf`, `mixed`, `none` or `-text`. */
  stored: string
  onDisk: string
  attributes: string[]
}

/** `present` are the entries of the index that are on disk. */
export async function reproducibleFiles(
  git: Git,
  path: string,
  present: IndexEntry[],
  status: StatusEntry[],
): Promise<{ names: string[]; lineEnds: LineEnds }> {
  const { host } = git
  // A checkout follows the attributes in the index, and all that is asked here follows those on disk.
  const overlooked = present.filter(({ isOverlooked }) => isOverlooked)
  const unlikeIndex = [...status.filter(({ code }) => code !== '!!'), ...overlooked].map(({ name }) => name)
  const isAttributes = (name: string): boolean => posix.basename(name) === '.gitattributes'
  if ([...status, ...overlooked].some(({ name }) => isAttributes(name))) return { names: [], lineEnds: 'lf' }

  const list = async (...args: string[]): Promise<string[]> =>
    fieldsOf(await git.run(path, ['ls-files', '-z', ...args]))
  const files = (await list('--eol', '--', UNFILTERED)).map((entry): TextFile => {
    const [, stored = '', onDisk = '', attributes = '', name = ''] = EOL_ENTRY.exec(entry) ?? []
    return { name, stored, onDisk, attributes: attributes.trim().split(' ') }
  })
  const withLf = files.filter((file) => checksOutUnchanged(file, 'lf'))
  const withCrlf = files.filter((file) => checksOutUnchanged(file, 'crlf'))
  const lineEnds = withCrlf.length > withLf.length ? 'crlf' : 'lf'
  const same = new Set([
    ...(lineEnds === 'lf' ? withLf : withCrlf).map(({ name }) => name),
    ...(await list('--', IN_LFS)),
  ])
  for (const name of unlikeIndex) same.delete(name)

  // Git made this file too, so it has the mode that a checkout gives.
  const plain = ((await statOf(host, path, '.git'))?.mode ?? 0) & 0o777
  const modes: Record<string, number | undefined> = { '100644': plain, '100755': plain | ((plain & 0o444) >> 2) }
  const names = await pLimit(AT_ONCE).map(
    present.filter(({ name }) => same.has(name)),
    async ({ name, mode }) => {
      const stat = await statOf(host, path, name)
      return stat?.isFile() && (stat.mode & 0o777) === modes[mode] ? [name] : []
    },
  )
  return { names: names.flat(), lineEnds }
}

function checksOutUnchanged({ stored, onDisk, attributes }: TextFile, lineEnds: LineEnds): boolean {
  const has = (attribute: string): boolean => attributes.includes(attribute)
  const converts = !has('-text') && (has('eol=crlf') || (lineEnds === 'crlf' && !has('eol=lf')))
  if (stored === 'lf') return onDisk === (converts ? 'crlf' : 'lf')
  if (stored !== onDisk) return false
  // `text` converts even a file that looks binary. Two files with mixed line ends can differ in where they are.
  return stored === 'none' || (!has('text') && (stored === 'crlf' || stored === '-text'))
}
