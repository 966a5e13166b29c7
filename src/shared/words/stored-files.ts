/** Enough to act on. A file that is wrong throughout must not fill the window. */
const PROBLEMS_SHOWN = 5

/** A longer value may be a command or a secret, and these words are logged. */
const VALUE_CHARACTERS = 40

export const storedFileWords = {
  setAside: (cause: string, path: string): string => `${cause}\nTender started without it, and kept it as ${path}.`,
  leftAlone: (cause: string): string =>
    `${cause}. Tender leaves the file as it is, so changes to it in this run are not saved.`,
  notSaved: (path: string, cause: string): string =>
    `Tender could not save ${path}. It tries again every few seconds, and when you quit. ${cause}`,

  inPart(path: string, problems: string[]): string {
    const more = problems.length > PROBLEMS_SHOWN ? [`And ${problems.length - PROBLEMS_SHOWN} more.`] : []
    const headline = `Tender could not use part of ${path}. It uses the rest, and keeps a copy before it changes the file.`
    return [headline, ...problems.slice(0, PROBLEMS_SHOWN), ...more].join('\n')
  },

  badValue(key: string, value: unknown, reason: string): string {
    if (value === undefined) return `${key} is missing.`
    const text = JSON.stringify(value)
    const shown = text.length <= VALUE_CHARACTERS ? `is ${text}` : 'is not valid'
    return `${key} ${shown}. ${reason.replace(/\.?$/, '.')}`
  },

  /** `code` is the parser's, such as `CommaExpected`. */
  slip: (line: number, code: string): string => `Line ${line}: ${code.replace(/\B[A-Z]/g, ' $&').toLowerCase()}.`,
}
