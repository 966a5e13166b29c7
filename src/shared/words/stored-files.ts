/** Enough to act on. A file that is wrong throughout must not fill the window. */
const PROBLEMS_SHOWN = 5

export function listed(headline: string, problems: string[]): string {
  const more = problems.length > PROBLEMS_SHOWN ? [`And ${problems.length - PROBLEMS_SHOWN} more.`] : []
  return [headline, ...problems.slice(0, PROBLEMS_SHOWN), ...more].join('\n')
}

export const storedFileWords = {
  setAside: (cause: string, path: string): string => `${cause}\nTender started without it, and kept it as ${path}.`,
  leftAlone: (cause: string): string =>
    `${cause}. Tender leaves the file as it is, so changes to it in this run are not saved.`,
  notSaved: (path: string, cause: string): string =>
    `Tender could not save ${path}. It tries again every few seconds, and when you quit. ${cause}`,

  inPart: (path: string, problems: string[]): string =>
    listed(
      `Tender could not use part of ${path}. It uses the rest, and keeps a copy before it changes the file.`,
      problems,
    ),
  notReread: (path: string, cause: string): string =>
    `Tender cannot use the change to ${path}, and goes on as before it.\n${cause}`,

  /** `reason` is null for a value that is missing. The value itself may be a secret, and these words are logged. */
  badValue(key: string, line: number | undefined, reason: string | null): string {
    const fault = reason === null ? 'is missing.' : `is not valid. ${reason.replace(/\.?$/, '.')}`
    return `${line === undefined ? '' : `Line ${line}: `}${key || 'The file'} ${fault}`
  },

  /** `code` is the parser's, such as `CommaExpected`. */
  syntaxError: (line: number, code: string): string =>
    `Line ${line}: ${code.replace(/\B[A-Z]/g, ' $&').toLowerCase()}.`,
}
