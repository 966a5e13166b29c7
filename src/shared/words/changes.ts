import type { ChangeSummary } from '../changes.ts'
import { counted, size } from './figures.ts'

export const DIFF_REMARKS = {
  binary: (bytes: number) => `A binary file of ${size(bytes)}.`,
  huge: (bytes: number) => `At ${size(bytes)}, this file is too large to show.`,
  filtered: 'Git stores this file through a filter, such as Git LFS. Tender runs no filter, so it shows no diff.',
  notFetched: 'This partial clone has not fetched both versions of the file. Run git diff to fetch them.',
  repository: 'This is another repository. Its own changes are not shown.',
  same: 'Its lines are the same. Only its name or its mode has changed.',
  oddName: 'Its name is not UTF-8, so Tender cannot read it.',
  empty: 'An empty file.',
  gone: 'This file no longer differs from the base.',
}

export const ODD_FILTER_NAME =
  "This repository's git config has a filter whose name is not UTF-8. Tender cannot keep git from running it, so it does not look at the files. Check .git/config before you run git here."

export const NO_EDITOR = 'Tender found no editor on your PATH. Name one under Editor in Settings.'

/** A base that is a commit is shortened. */
export function baseName(base: string): string {
  return /^[0-9a-f]{40,}$/.test(base) ? base.slice(0, 8) : base
}

export function changesText({ files, base }: Pick<ChangeSummary, 'files' | 'base'>): string {
  const against = base === 'HEAD' ? 'the last commit' : baseName(base)
  return `${files === 0 ? 'No changes' : `${counted(files, 'file')} changed`} against ${against}`
}

const KINDS_BY_MODE: Record<string, string | undefined> = { '100': 'a file', '120': 'a link', '160': 'a submodule' }

/** Says what git's modes before and after tell, which no line shows. */
export function modeText(before: string, after: string): string {
  const [was, is] = [KINDS_BY_MODE[before.slice(0, 3)], KINDS_BY_MODE[after.slice(0, 3)]]
  if (was && is && was !== is) return `It was ${was}, and is now ${is}.`
  if ((is ?? was) === 'a link') return 'It is a link, and this is where it leads.'
  return was && is && before !== after ? `It is ${after === '100755' ? 'now' : 'no longer'} executable.` : ''
}

/** Says how a file's line ends have changed, which its diff does not show. Empty if they have not. */
export function lineEndsText(before: string, after: string): string {
  if (before === '' || after === '') return ''
  const endsOf = (text: string): string =>
    [text.includes('\r\n') && 'CRLF', /(?<!\r)\n/.test(text) && 'LF'].filter(Boolean).join(' or ')
  const isOnlyChange = before !== after && before.replaceAll('\r\n', '\n') === after.replaceAll('\r\n', '\n')
  const [wasEnded, isEnded] = [before.endsWith('\n'), after.endsWith('\n')]
  return [
    endsOf(before) && endsOf(after) && endsOf(before) !== endsOf(after)
      ? `Its lines now end in ${endsOf(after)}.`
      : isOnlyChange && 'Only the ends of its lines have changed, between CRLF and LF.',
    wasEnded !== isEnded && `It ${isEnded ? 'now' : 'no longer'} ends in a line break.`,
  ]
    .filter(Boolean)
    .join(' ')
}
